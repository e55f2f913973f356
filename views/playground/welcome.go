package playground

import (
	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// exampleCost says what playing the example would ask of real models, or is empty.
func (p Playground) exampleCost() string {
	m, questions := p.Chat.Memory, len(p.Example.Probes)
	calls := model.ExpectedForTurns(m, p.Example.Transcript.Turns()+questions)
	if m.Settings.Model != memory.Builtin {
		calls = calls.Plus(model.ExpectedToAsk(m, questions).ScaledTo(questions * m.Settings.CallsPerReply()))
	}
	if calls.Calls == 0 {
		return ""
	}
	return "It makes up to " + prose.Count(calls.Calls, "call") + " to a real model" + ui.PriceTag(p.Prices, calls) + "."
}
