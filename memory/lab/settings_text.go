package lab

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// Flags returns the command-line flags for those settings of s that a sweep varies.
func Flags(s memory.Settings) string {
	text, usual := "--strategy "+s.Strategy, memory.DefaultSettings().WithChoice(s.MenuChoice())
	if s.Preset != "" {
		text = "--preset " + s.Preset
	}
	add := func(field memory.Field) {
		text += " --" + strings.ReplaceAll(field.Name, "_", "-") + " " + field.Get(s)
	}
	if knob, found := memory.FieldNamed(s.Knob()); found && knob.Get(s) != "" {
		add(knob)
	}
	if memory.StrategyNamed(s.Strategy).Summarizes {
		summaryLimit, _ := memory.FieldNamed("summary_limit")
		add(summaryLimit)
	}
	for _, list := range OtherLists {
		if value := list.valueIn(s); list.Setting != s.Knob() && value != "" && value != list.Field().Get(usual) {
			add(list.Field())
		}
	}
	return text
}

// ParseSettings reads settings as a person types them in one line: as flags, or as in "langchain-trim limit=3000".
// Whatever can be swept and is not named has its default, and the rest is as in base.
func ParseSettings(text string, base memory.Settings) (memory.Settings, error) {
	words := split(thousandsComma.ReplaceAllString(strings.ToLower(strings.ReplaceAll(text, "=", " ")), "$1$2"))
	given := map[string]string{}
	for len(words) > 0 {
		name := strings.ReplaceAll(strings.TrimLeft(words[0], "-"), "-", "_")
		field, isSetting := memory.FieldNamed(name)
		switch {
		case isChoice(words[0]):
			given["strategy"], words = words[0], words[1:]
		case !isSetting || field.Control == memory.ModelSpec:
			const message = "%q is no strategy, preset or setting; write the current settings as in: langchain-trim limit=3000"
			return base, memory.Invalid(message, prose.Excerpt(words[0], 40))
		case field.Control == memory.Switch && (len(words) == 1 || !slices.Contains([]string{"true", "false"}, words[1])):
			given[name], words = "true", words[1:]
		case len(words) == 1:
			return base, memory.Invalid("in the current settings, %s has no value", name)
		default:
			given[name], words = words[1], words[2:]
		}
	}
	if given["strategy"]+given["preset"] == "" {
		return base, memory.InputError("the current settings must name a strategy or a preset, as in: langchain-trim limit=3000")
	}
	s, usual := FullHistory(base), memory.DefaultSettings()
	for _, list := range Lists {
		_ = list.Field().Set(&s, list.Field().Get(usual)) // a default is valid
	}
	err := s.Change(func(name string) (text string, named bool) {
		text, named = given[name]
		return text, named
	})
	return s, err
}

var thousandsComma = regexp.MustCompile(`(\d),(\d{3})\b`)

func isChoice(word string) bool {
	return memory.PresetNamed(word) != nil || memory.StrategyNamed(word) != nil
}
