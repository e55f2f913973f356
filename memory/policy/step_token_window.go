package policy

import (
	"fmt"
	"strconv"

	"memplay/memory"
	"memplay/memory/text/prose"
)

var tokenWindow = Step{
	Step:    memory.Step{Name: "token-window", AfterTurn: keepWithinLimit},
	Options: []*Field{Limit, Evict, pruneTo},
	Words: func(s *memory.Settings) []string {
		return []string{onlyIf(s.PruneTo < 100, "pruned to "+strconv.Itoa(s.PruneTo)+"%")}
	},
	Reason: limitReason,
}

// Limit is the size of a window.
var Limit = whole(Field{
	Name: "limit", Label: "Token limit", Help: "The most tokens that the recent window may hold, or that the vector strategy recalls",
	Default: "180", Max: 1_000_000, Unit: Tokens, Group: InToolbar, Affects: OnWindow | OnLayers, Plural: "limits",
}, func(s *memory.Settings) *int { return &s.Limit })

// Evict is what leaves a token window at a time.
var Evict = oneOf(Field{
	Name: "evict", Label: "Evict", Help: "What leaves a full window at a time", Group: WindowGroup, Affects: OnWindow,
	Choices: []Choice{{Value: string(memory.EvictMessage), Label: "Single messages"}, {Value: string(memory.EvictExchange), Label: "Whole exchanges"}},
}, func(s *memory.Settings) *memory.Evict { return &s.Evict })

var pruneTo = whole(Field{
	Name: "prune_to", Label: "Prune to (%)", Help: "How far a full window shrinks, as a percentage of the limit",
	Default: "100", Min: 1, Max: 100, Unit: Percent, Group: WindowGroup, Affects: OnWindow,
	Plural: "prune_tos", TryWithTools: []string{"100", "50"},
}, func(s *memory.Settings) *int { return &s.PruneTo })

func keepWithinLimit(m memory.Memory) memory.Memory {
	if m.WindowTokens() <= m.Settings.Limit {
		return m
	}
	start := firstThatFits(m, pruneTarget(m.Settings))
	if m.Settings.Evict == memory.EvictExchange {
		return m.CutAt(m.Transcript.NextInput(start), 0)
	}
	return m.CutAt(m.Transcript.PastResults(start), 0)
}

// firstThatFits is the first index from which the window would have at most so many tokens.
func firstThatFits(m memory.Memory, limit int) int {
	start := m.WindowStart
	for m.SizeFrom(start) > limit {
		start++
	}
	return start
}

func pruneTarget(s *memory.Settings) int { return s.Limit * s.PruneTo / 100 }

func limitReason(m memory.Memory) string {
	s := m.Settings
	limit := "its limit of " + prose.Number(s.Limit)
	reached := "This turn took the window to " + prose.Count(m.SizeFrom(m.WindowStart-m.Left), "token")
	if m.Left == 0 {
		return reached + ", within " + limit
	}
	if s.PruneTo < 100 {
		limit += fmt.Sprintf(" (pruning goes down to %s)", prose.Number(pruneTarget(s)))
	}
	if len(m.Window()) > 0 {
		return reached + ", over " + limit
	}
	newest, from := "reply", len(m.Transcript)-1
	if s.Evict == memory.EvictExchange {
		newest, from = "exchange", m.Transcript.StartOfLast(1)
	}
	return fmt.Sprintf("The window is empty: the last %s alone would take it to %s against %s",
		newest, prose.Count(m.SizeFrom(from), "token"), limit)
}
