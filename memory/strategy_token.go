package memory

import (
	"fmt"

	"memplay/memory/text/prose"
)

var token = Strategy{
	Name:        "token",
	Label:       "Token window",
	Explanation: "Keeps the newest messages that fit the token limit, and forgets the rest.",
	Settings:    []string{"limit", "evict", "prune_to"},
	windowStart: keepWithinLimit,
	reason:      limitReason,
}

func keepWithinLimit(m Memory) int {
	start := m.WindowStart
	if m.SizeFrom(start) <= m.Settings.Limit {
		return start
	}
	for m.SizeFrom(start) > m.Settings.pruneTarget() {
		start++
	}
	if m.Settings.Evict == EvictExchange {
		return m.Transcript.nextInput(start)
	}
	return m.Transcript.pastResults(start)
}

func (s *Settings) pruneTarget() int { return s.Limit * s.PruneTo / 100 }

func limitReason(m Memory) string {
	s := m.Settings
	limit := "its limit of " + prose.Number(s.Limit)
	reached := "This turn took the window to " + prose.Count(m.SizeFrom(m.WindowStart-m.Left), "token")
	if m.Left == 0 {
		return reached + ", within " + limit
	}
	if s.PruneTo < 100 {
		limit += fmt.Sprintf(" (pruning goes down to %s)", prose.Number(s.pruneTarget()))
	}
	if len(m.Window()) > 0 {
		return reached + ", over " + limit
	}
	newest, from := "reply", len(m.Transcript)-1
	if s.Evict == EvictExchange {
		newest, from = "exchange", m.Transcript.startOfLast(1)
	}
	return fmt.Sprintf("The window is empty: the last %s alone would take it to %s against %s",
		newest, prose.Count(m.SizeFrom(from), "token"), limit)
}
