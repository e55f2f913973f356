package policy

import (
	"memplay/memory"
	"memplay/memory/text/prose"
)

var lastExchanges = Step{
	Step: memory.Step{
		Name:      "last-exchanges",
		AfterTurn: func(m memory.Memory) memory.Memory { return m.CutAt(m.Transcript.StartOfLast(m.Settings.K), 0) },
	},
	Options: []*Field{K},
	Reason: func(m memory.Memory) string {
		capacity := "The window has room for " + prose.Count(m.Settings.K, "exchange")
		if m.Left > 0 {
			return capacity + " and this turn made one more"
		}
		return capacity + " and holds " + prose.Number(m.WindowTurns())
	},
}

// K is the number of exchanges in a window.
var K = whole(Field{
	Name: "k", Label: "Exchanges (k)", Help: "How many exchanges the recent window holds, or come before an inline summary",
	Default: "3", Max: 10_000, Unit: Turns, Group: InToolbar, Affects: OnWindow, Plural: "ks", inLabel: "k = ",
}, func(s *memory.Settings) *int { return &s.K })
