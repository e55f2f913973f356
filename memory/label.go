package memory

import (
	"slices"
	"strconv"
	"strings"

	"memplay/memory/text/prose"
)

// Label names valid settings by what shapes their memory, as in "Token window · 2,000".
func (s *Settings) Label() string {
	strategy := StrategyNamed(s.Strategy)
	words := []string{s.Title()}
	add := func(applies bool, text string) {
		if applies {
			words = append(words, text)
		}
	}
	knob := s.Knob()
	add(knob != "" && knob != "clear_keep", s.describeNumber(knob))
	if strategy.ByRules {
		add(knob == "trigger" && s.Keep.Set, s.describeNumber("keep"))
		add(knob != "trigger" && s.Trigger != always, s.describeNumber("trigger"))
		add(s.KeepBy == KeepFlush, "flush "+prose.Number(s.FlushSize()))
	}
	add(s.Clears(), "clears all but the last "+prose.Count(s.ClearKeep, strings.TrimSuffix(string(s.ClearBy), "s")))
	add(s.Clear == ClearToPreview && !s.FollowsPreset(), "to a preview")
	add(s.Clears() && s.ClearTrigger > 0 && knob != "clear_trigger", s.describeNumber("clear_trigger"))
	add(s.Clears() && s.ClearOver != s.usualClearOver(), s.describeNumber("clear_over"))
	add(strategy.Summarizes, "cap "+prose.Number(s.SummaryLimit))
	add(slices.Contains(strategy.Settings, "prune_to") && s.PruneTo < 100, "pruned to "+strconv.Itoa(s.PruneTo)+"%")
	words = append(words, s.layerLabels()...)
	add(s.ResetEvery > 0, "reset every "+prose.Number(s.ResetEvery))
	add(s.Agent, "agent")
	return strings.Join(words, " · ")
}

func (s *Settings) usualClearOver() int {
	if p := PresetNamed(s.Preset); p != nil {
		return p.clearing.ClearOver
	}
	return 0
}

// Title is the label of the preset, or else of the strategy.
func (s *Settings) Title() string {
	switch p := PresetNamed(s.Preset); {
	case p == nil:
		return StrategyNamed(s.Strategy).Label
	case s.FollowsPreset():
		return p.Label
	default:
		return p.Label + " (varied)"
	}
}

// describeNumber words a setting that is a number, as in "k = 3" or "no trigger". It is empty if there is no such setting.
func (s *Settings) describeNumber(name string) string {
	field, found := FieldNamed(name)
	if !found {
		return ""
	}
	n, err := strconv.Atoi(field.Get(*s))
	switch {
	case err != nil && name == "keep":
		return "keep all"
	case err != nil:
		return "no " + name
	case name == "limit":
		return prose.Number(n)
	case name == "k":
		return "k = " + prose.Number(n)
	}
	return strings.ToLower(field.Label) + " " + prose.Number(n)
}
