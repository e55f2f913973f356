package cli

import (
	"strings"

	"memplay/memory"
)

// settingFlag lets a setting be a flag.
type settingFlag struct {
	field    memory.Field
	settings *memory.Settings
}

func (s settingFlag) Set(text string) error { return s.field.Set(s.settings, text) }

// String returns the default that the help shows. It is empty for a switch, and for a text, which would be too long.
func (s settingFlag) String() string {
	if s.field.Control == memory.Text || s.field.Control == memory.Switch {
		return ""
	}
	return s.field.Get(*s.settings)
}

func (s settingFlag) Type() string {
	switch s.field.Control {
	case memory.Whole, memory.Decimal:
		return "N"
	case memory.Switch:
		return "bool"
	case memory.OneOf:
		return "NAME"
	}
	return "TEXT"
}

func settingHelp(f memory.Field) string {
	switch {
	case f.Control == memory.OneOf:
		return f.Help + ". One of " + f.ChoiceList()
	case f.WhenEmpty != "":
		return f.Help + "; empty is " + f.WhenEmpty
	case f.Optional:
		return f.Help + " (default: the provider's)"
	}
	return f.Help
}

func flagName(f memory.Field) string { return strings.ReplaceAll(f.Name, "_", "-") }
