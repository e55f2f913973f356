package views

import "memplay/memory"

// exampleCost says what playing the example would ask of real models, or is empty.
func (p Playground) exampleCost() string {
	m, questions := p.Chat.Memory, len(p.Example.Probes)
	calls := m.RealCallsPerTurn() * (p.Example.Transcript.Turns() + questions)
	if m.Settings.Model != memory.Builtin {
		calls += questions * m.Settings.CallsPerReply()
	}
	if calls == 0 {
		return ""
	}
	return "It makes up to " + count(calls, "call") + " to a real model."
}
