package memory

import "memplay/memory/text/prose"

var inlineSummary = Strategy{
	Name:        "inline-summary",
	Label:       "Summary in the reply",
	Explanation: "After k exchanges, one call a turn returns both the answer and the new summary.",
	Settings:    []string{"k"},
	Summarizes:  true,
	Niche:       true,
	inline:      true,
	windowStart: func(m Memory) int {
		if m.turnsSinceReset() < m.Settings.K {
			return m.WindowStart
		}
		return len(m.Transcript)
	},
	reason: func(m Memory) string {
		switch {
		case m.turnsSinceReset() < m.Settings.K:
			return "The summary starts after " + prose.Count(m.Settings.K, "exchange")
		case m.Left == 0:
			return "The reply brought no summary"
		case m.Summary.Inline:
			return "The reply brought a new summary with it"
		}
		return "From " + prose.Count(m.Settings.K, "exchange") + " on, only a summary is kept"
	},
}
