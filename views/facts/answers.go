package facts

import (
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/inspection"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// Answers sets a model's answers after a turn beside where its prompt held each fact.
type Answers struct {
	inspection.Subject
	Turn int
	// Where has an entry for each fact, and Given for the first so many.
	Where []lab.Whereabouts
	Given []lab.Answer
}

func (s Answers) buttonLabel() string {
	if len(s.Given) > 0 && len(s.Given) == len(s.Facts) {
		return "Ask " + prose.Count(len(s.Facts), "question") + " again"
	}
	return "Ask " + prose.Count(len(s.Facts), "question")
}

func (s Answers) callsToAsk(m memory.Memory) int { return policy.RealCallsToAsk(m) * len(s.Facts) }

func (s Answers) costOfAsking(m memory.Memory) string {
	calls := s.callsToAsk(m)
	switch {
	case policy.AsksFreely(m):
		return ""
	case calls == 0:
		return "the agent may search"
	}
	return "up to " + prose.Count(calls, "call") + " to a real model" + ui.PriceTag(s.Prices, model.ExpectedToAsk(m, len(s.Facts)))
}
