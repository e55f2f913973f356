package model

import (
	"slices"

	"memplay/memory"
	"memplay/memory/policy"
)

// Expected is some calls to real models that have not been made yet. Each answer is taken to be as long as it may be.
type Expected struct {
	// Calls is the most that there can be.
	Calls  int
	Tokens []ExpectedTokens
}

// ExpectedTokens are those of one model.
type ExpectedTokens struct {
	Spec          string
	Input, Output int
}

// Plus returns the calls of both.
func (e Expected) Plus(more Expected) Expected {
	sum := Expected{Calls: e.Calls + more.Calls, Tokens: slices.Clone(e.Tokens)}
	for _, t := range more.Tokens {
		if i := slices.IndexFunc(sum.Tokens, func(known ExpectedTokens) bool { return known.Spec == t.Spec }); i >= 0 {
			sum.Tokens[i].Input += t.Input
			sum.Tokens[i].Output += t.Output
		} else {
			sum.Tokens = append(sum.Tokens, t)
		}
	}
	return sum
}

// ScaledTo returns so many calls of the same average size.
func (e Expected) ScaledTo(calls int) Expected {
	scaled := Expected{Calls: calls}
	if e.Calls == 0 {
		return scaled
	}
	for _, t := range e.Tokens {
		scaled.Tokens = append(scaled.Tokens, ExpectedTokens{Spec: t.Spec, Input: t.Input * calls / e.Calls, Output: t.Output * calls / e.Calls})
	}
	return scaled
}

// OneCall expects a single call.
func OneCall(spec string, input, output int) Expected {
	return Expected{Calls: 1, Tokens: []ExpectedTokens{{Spec: spec, Input: input, Output: output}}}
}

// ExpectedToAsk is for so many questions, each put to memory by itself.
func ExpectedToAsk(m memory.Memory, questions int) Expected {
	var each Expected
	if s := m.Settings; s.Model != memory.Builtin {
		each = OneCall(s.Model, m.Preview().Parts.Total(), s.MaxReply).ScaledTo(s.CallsPerReply())
	}
	each.Calls = policy.RealCallsToAsk(m)
	return each.ScaledTo(each.Calls * questions)
}

// ExpectedForTurns is for memory's calls in so many turns, each taken to read a full summary and a window like the present one.
func ExpectedForTurns(m memory.Memory, turns int) Expected {
	s := m.Settings
	input := s.Encoding.CountLines(s.SummaryPrompt) + s.SummaryLimit + m.SizeFrom(m.PendingStart)
	return OneCall(s.Summarizer, input, s.SummaryLimit).ScaledTo(policy.RealCallsPerTurn(m) * turns)
}
