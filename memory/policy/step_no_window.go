package policy

import "memplay/memory"

var noWindow = Step{
	Step: memory.Step{Name: "no-window", AfterTurn: func(m memory.Memory) memory.Memory { return m.CutAt(len(m.Transcript), 0) }},
	Reason: func(m memory.Memory) string {
		switch {
		case m.Summarizes():
			return "This strategy keeps no message word for word"
		case m.Settings.Strategy == recallStrategy:
			return "This strategy keeps no window"
		}
		return "This strategy keeps nothing"
	},
}
