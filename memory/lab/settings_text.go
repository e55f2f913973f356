package lab

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Flags returns the command-line flags for those settings of s that a sweep varies.
func Flags(s memory.Settings) string {
	text := "--strategy " + s.Strategy
	if s.Preset != "" {
		text = "--preset " + s.Preset
	}
	for _, f := range Varied(s) {
		text += " --" + f.Flag()
		if f.Control == policy.Switch {
			text += "=" + f.Get(s)
		} else {
			text += " " + strings.Join(split(f.Get(s)), ",")
		}
	}
	return text
}

// Varied lists the main setting and the summary's cap of s, and any other that is in use and shapes memory otherwise than by default.
func Varied(s memory.Settings) (fields []*policy.Field) {
	usual, knob := policy.WithChoice(policy.Defaults(), s.MenuChoice()), policy.Knob(s)
	if knob != nil && knob.Get(s) != "" {
		fields = append(fields, knob)
	}
	for _, f := range append(slices.Clip(Sweepable), policy.ClearSpare) {
		isUnusual := f.Get(s) != "" && f.Get(s) != f.Get(usual) && (f.ShapesPolicy() || f == policy.CacheLife)
		if f != knob && f.InUse(s) && (isUnusual || f == policy.SummaryLimit) {
			fields = append(fields, f)
		}
	}
	return fields
}

// ParseSettings reads settings as a person types them in one line: as flags, or as in "langchain-trim limit=3000".
// Whatever has a list of its own in a sweep and is not named has its default, and the rest is as in base.
func ParseSettings(text string, base memory.Settings) (memory.Settings, error) {
	words := split(thousandsComma.ReplaceAllString(strings.ToLower(strings.ReplaceAll(text, "=", " ")), "$1$2"))
	given := map[string]string{}
	for len(words) > 0 {
		name := strings.ReplaceAll(strings.TrimLeft(words[0], "-"), "-", "_")
		field := policy.FieldNamed(name)
		switch {
		case isChoice(words[0]):
			given["strategy"], words = words[0], words[1:]
		case field == nil || field.Control == policy.ModelSpec:
			const message = "%q is no strategy, preset or setting; write the current settings as in: langchain-trim limit=3000"
			return base, memory.Invalid(message, prose.Excerpt(words[0], 40))
		case field.Control == policy.Switch && (len(words) == 1 || !slices.Contains([]string{"true", "false"}, words[1])):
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
	s := policy.FullHistory(base)
	for _, f := range Sweepable {
		if f.Plural != "" {
			_ = f.Set(&s, f.Default) // a default is valid
		}
	}
	err := policy.Change(&s, func(name string) (text string, named bool) {
		text, named = given[name]
		return text, named
	})
	return s, err
}

var thousandsComma = regexp.MustCompile(`(\d),(\d{3})\b`)

func isChoice(word string) bool {
	return policy.PresetNamed(word) != nil || policy.StrategyNamed(word) != nil
}
