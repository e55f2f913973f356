package cli

import (
	"memplay/memory"
	"memplay/memory/policy"
)

// settingFlag lets a setting be a flag.
type settingFlag struct {
	field    *policy.Field
	settings *memory.Settings
}

func (s settingFlag) Set(text string) error { return s.field.Set(s.settings, text) }

// String returns the default that the help shows. It is empty for a switch, and for a text, which would be too long.
func (s settingFlag) String() string {
	if s.field.Control == policy.Text || s.field.Control == policy.Switch {
		return ""
	}
	return s.field.Get(*s.settings)
}

func (s settingFlag) Type() string {
	switch s.field.Control {
	case policy.Whole, policy.Decimal:
		return "N"
	case policy.Switch:
		return "bool"
	case policy.OneOf:
		return "NAME"
	}
	return "TEXT"
}

func settingHelp(f *policy.Field) string {
	switch {
	case f.Control == policy.OneOf:
		return f.Help + ". One of " + f.ChoiceList()
	case f.WhenEmpty != "":
		return f.Help + "; empty is " + f.WhenEmpty
	case f.Optional:
		return f.Help + " (default: the provider's)"
	}
	return f.Help
}
