package memory

import (
	"slices"
	"strconv"
	"strings"

	"memplay/memory/prose"
)

// Label names valid settings by what shapes their memory, as in "Token window · 2,000".
func (s *Settings) Label() string {
	strategy := StrategyNamed(s.Strategy)
	words := []string{strategy.Label}
	add := func(applies bool, text string) {
		if applies {
			words = append(words, text)
		}
	}
	add(strategy.Knob() == "limit", prose.Number(s.Limit))
	add(strategy.Knob() == "k", "k = "+prose.Number(s.K))
	add(strategy.Summarizes, "cap "+prose.Number(s.SummaryLimit))
	add(slices.Contains(strategy.Settings, "prune_to") && s.PruneTo < 100, "pruned to "+strconv.Itoa(s.PruneTo)+"%")
	words = append(words, s.layerLabels()...)
	add(s.ResetEvery > 0, "reset every "+prose.Number(s.ResetEvery))
	add(s.Agent, "agent")
	return strings.Join(words, " · ")
}
