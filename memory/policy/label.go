package policy

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// Label names valid settings by what shapes their memory, as in "Token window · 2,000".
func Label(s memory.Settings) string {
	words, knob := []string{Title(s)}, Knob(s)
	if knob != nil && knob != ClearKeep { // the step's own words have that
		words = append(words, knob.words(&s))
	}
	for _, step := range stepsInUse(&s) {
		for _, word := range step.words(&s) {
			if !slices.Contains(words, word) && !isImpliedByPreset(word, s) {
				words = append(words, word)
			}
		}
	}
	words = append(words, onlyIf(s.ResetEvery > 0, "reset every "+prose.Number(s.ResetEvery)), onlyIf(s.Agent, "agent"))
	words = append(words, onlyIf(s.CacheLife != "", string(s.CacheLife)+" cache"))
	return strings.Join(withoutEmpty(words), " · ")
}

func (step *Step) words(s *memory.Settings) []string {
	switch {
	case step.Words != nil:
		return step.Words(s)
	case step.Switch == nil || step.BuiltInto(s):
		return nil
	case step.Switch.Control == Whole:
		return []string{strings.ReplaceAll(step.Switch.Name, "_", " ") + " " + prose.Number(step.Switch.Number(s))}
	}
	return []string{step.Switch.Name}
}

// isImpliedByPreset reports whether some words only say how a preset's library always clears.
func isImpliedByPreset(word string, s memory.Settings) bool {
	p := PresetNamed(s.Preset)
	if p == nil {
		return false
	}
	return word == toPreview && FollowsPreset(s) || word == ClearOver.words(&s) && s.ClearOver == p.clearing.ClearOver
}

// Title is the label of the preset, or else of the strategy.
func Title(s memory.Settings) string {
	switch p := PresetNamed(s.Preset); {
	case p == nil:
		return StrategyOf(&s).Label
	case FollowsPreset(s):
		return p.Label
	default:
		return p.Label + " (varied)"
	}
}

func onlyIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func withoutEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
