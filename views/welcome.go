package views

import "memplay/memory"

// exampleCost says what playing the example would ask of real models, or is empty.
func (p Playground) exampleCost() string {
	s, calls := p.Chat.Memory.Settings, 0
	if s.Model != memory.Builtin {
		calls += len(p.Example.Probes)
	}
	if s.Summarizer != memory.Builtin && p.Chat.Memory.Strategy().Summarizes {
		calls += p.Example.Transcript.Turns() + len(p.Example.Probes)
	}
	if calls == 0 {
		return ""
	}
	return "It makes up to " + count(calls, "call") + " to a real model."
}
