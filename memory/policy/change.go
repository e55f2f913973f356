package policy

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"memplay/memory"
)

// Given returns the text that a change has for a setting, if it names that setting.
type Given func(name string) (text string, named bool)

// Change sets every setting that is given, after whatever those imply.
func Change(s *memory.Settings, given Given) error {
	imply(s, given)
	for _, field := range Fields {
		text, named := given(field.Name)
		if !named || field == StrategyField && PresetNamed(text) != nil {
			continue
		}
		if err := field.Set(s, text); err != nil {
			return err
		}
	}
	if s.IsVerbatim() {
		*s = verbatim(*s, s.Strategy)
	}
	return nil
}

// ChangeByJSON is Change for a JSON object of settings. It checks no ranges, and returns the keys that name no setting.
func ChangeByJSON(s *memory.Settings, object []byte) (unknown []string, err error) {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(object, &values); err != nil {
		return nil, memory.DescribeJSON(err)
	}
	imply(s, func(name string) (text string, named bool) {
		value, named := values[name]
		_ = json.Unmarshal(value, &text) // only names of strategies and presets are read
		return text, named
	})
	unknown = slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(key string) bool { return FieldNamed(strings.ToLower(key)) != nil })
	return unknown, memory.DescribeJSON(json.Unmarshal(object, s))
}

// imply makes the changes that follow from those that are given, so that the given ones can then be set on top.
// A preset sets its row, and another strategy leaves the preset. A menu offers presets among the strategies,
// so the strategy may be the name of one.
func imply(s *memory.Settings, given Given) {
	preset, presetNamed := given(PresetField.Name)
	strategy, strategyNamed := given(StrategyField.Name)
	switch {
	case presetNamed && PresetNamed(preset) != nil:
		*s = withPreset(*s, PresetNamed(preset))
	case strategyNamed && strategy != s.MenuChoice():
		*s = WithChoice(*s, strategy)
	case presetNamed:
		*s = WithoutPreset(*s)
	}
	*s = WithImpliedSwitches(*s, func(f *Field) bool {
		_, named := given(f.Name)
		return named
	})
}

// WithImpliedSwitches turns on each step that an option implies, if one of those is given and its switch is not.
func WithImpliedSwitches(s memory.Settings, isGiven func(*Field) bool) memory.Settings {
	implies := func(f *Field) bool { return isGiven(f) && !f.impliesNoSwitch }
	for _, step := range Steps {
		on := step.Switch
		if on != nil && on.impliedValue != "" && !on.isOn(&s) && !isGiven(on) && slices.ContainsFunc(step.Options, implies) {
			_ = on.set(&s, on.impliedValue) // that is one of its choices
		}
	}
	return s
}

// WithChoice returns s with the preset or the strategy of that name.
func WithChoice(s memory.Settings, name string) memory.Settings {
	switch preset := PresetNamed(name); {
	case name == s.MenuChoice():
		return s
	case preset != nil:
		return withPreset(s, preset)
	case name == memory.AsRecorded, name == memory.AsCommand:
		return verbatim(s, name)
	}
	return withStrategy(WithoutPreset(s), name)
}

// withStrategy takes back what the old strategy started from, and sets what the new one starts from. Its name may be wrong.
func withStrategy(s memory.Settings, name string) memory.Settings {
	if old := StrategyOf(&s); old != nil {
		for f := range old.startsFrom {
			_ = f.set(&s, f.Default) // a default is valid
		}
	}
	s.Strategy = name
	if chosen := StrategyOf(&s); chosen != nil {
		for f, value := range chosen.startsFrom {
			_ = f.set(&s, value) // so are these
		}
	}
	return s
}

// FullHistory is s with every message in every prompt, and no other memory.
func FullHistory(s memory.Settings) memory.Settings {
	s = withStrategy(WithoutPreset(s), FullHistoryName)
	s.ResetEvery = 0
	for _, step := range Steps {
		if step.Switch != nil {
			step.Switch.turnOff(&s)
		}
	}
	return s
}

// Recorded returns s with the strategy AsRecorded, and with nothing that would change a prompt.
func Recorded(s memory.Settings) memory.Settings { return verbatim(s, memory.AsRecorded) }

func verbatim(s memory.Settings, strategy string) memory.Settings {
	s = FullHistory(s)
	s.Strategy, s.Format, s.Agent = strategy, memory.FormatChat, false
	return s
}

// WithoutRecording returns settings that suit any conversation: full history takes the place of AsRecorded.
func WithoutRecording(s memory.Settings) memory.Settings {
	if s.IsRecorded() {
		s.Strategy = FullHistoryName
	}
	return s
}
