package memory

import "memplay/memory/text/prose"

var window = Strategy{
	Name:        "window",
	Label:       "Last k exchanges",
	Explanation: "Keeps the last k exchanges, however long they are, and forgets the rest.",
	Settings:    []string{"k"},
	windowStart: func(m Memory) int { return max(m.WindowStart, m.Transcript.startOfLast(m.Settings.K)) },
	reason: func(m Memory) string {
		capacity := "The window has room for " + prose.Count(m.Settings.K, "exchange")
		if m.Left > 0 {
			return capacity + " and this turn made one more"
		}
		return capacity + " and holds " + prose.Number(m.WindowTurns())
	},
}
