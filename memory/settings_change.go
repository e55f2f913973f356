package memory

import (
	"slices"
	"strings"
)

// Given returns the text that a change has for a setting, if it names that setting.
type Given func(name string) (text string, named bool)

// Change sets every setting that is given, after whatever those imply.
func (s *Settings) Change(given Given) error {
	s.imply(given)
	for _, field := range Fields {
		text, named := given(field.Name)
		if !named || field.Name == "strategy" && PresetNamed(text) != nil {
			continue
		}
		if err := field.Set(s, text); err != nil {
			return err
		}
	}
	if s.IsRecorded() {
		*s = s.Recorded()
	}
	return nil
}

// imply makes the changes that follow from those that are given, so that the given ones can then be set on top.
// A preset sets its row, another strategy leaves the preset, and a number for clearing turns clearing on.
// A menu offers presets among the strategies, so the strategy may be the name of one.
func (s *Settings) imply(given Given) {
	preset, presetNamed := given("preset")
	strategy, strategyNamed := given("strategy")
	switch {
	case presetNamed && PresetNamed(preset) != nil:
		*s = s.With(PresetNamed(preset))
	case strategyNamed && strategy != s.MenuChoice():
		*s = s.WithChoice(strategy)
	case presetNamed:
		*s = s.WithoutPreset()
	}
	isNamed := func(f Field) bool {
		_, named := given(f.Name)
		return named
	}
	_, clearNamed := given("clear")
	if !s.Clears() && !clearNamed && slices.ContainsFunc(clearingFields, isNamed) {
		s.Clear = ClearToPlaceholder
	}
}

// MenuChoice is the name of the preset, or else of the strategy.
func (s Settings) MenuChoice() string {
	if s.Preset != "" {
		return s.Preset
	}
	return s.Strategy
}

// WithChoice returns s with the preset or the strategy of that name.
func (s Settings) WithChoice(name string) Settings {
	if name == s.MenuChoice() {
		return s
	}
	if p := PresetNamed(name); p != nil {
		return s.With(p)
	}
	if name == AsRecorded {
		return s.Recorded()
	}
	s = s.WithoutPreset()
	s.Strategy = name
	return s
}

// Knob is the name of the setting to reach for first, or empty if there is none.
func (s *Settings) Knob() string {
	if s.FollowsPreset() {
		return PresetNamed(s.Preset).Knob
	}
	strategy := StrategyNamed(s.Strategy)
	if strategy.ByRules && s.KeepsByNumber() {
		return "keep"
	}
	return strategy.Knob()
}

// Ignores reports whether a setting has no effect, given the others.
func (s Settings) Ignores(name string) bool {
	chosen := StrategyNamed(s.Strategy)
	shapesWindow := func(strategy *Strategy) bool { return slices.Contains(strategy.Settings, name) }
	// A strategy that has such a layer built in gives it the token limit as its budget.
	isReplacedBudget := func(l *Layer) bool {
		return l.Switch.Name == name && l.Switch.Control == Whole && l.BuiltInto(chosen)
	}
	switch {
	case slices.ContainsFunc(Strategies, shapesWindow) && !shapesWindow(chosen):
		return true
	case strings.HasPrefix(name, "clear_"):
		return !s.Clears()
	case strings.HasPrefix(name, "limit") && chosen.ByRules:
		return s.KeepsByNumber()
	case name == "keep":
		return !s.KeepsByNumber()
	case name == "flush":
		return s.KeepBy != KeepFlush
	}
	return slices.ContainsFunc(Layers, isReplacedBudget)
}
