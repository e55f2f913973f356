package chat

import (
	"memplay/memory"
	"memplay/memory/model"
)

// Occasion says why a call was made.
type Occasion string

// Only InTurn calls belong to the conversation as it stands.
const (
	InTurn      Occasion = "turn"
	Undone      Occasion = "undone"
	FailedReply Occasion = "failed"
	CaughtUp    Occasion = "rebuild"
	Previewed   Occasion = "preview"
)

// Charge is a model call that can be opened.
type Charge struct {
	memory.Call
	Occasion Occasion
	Turn     int
	// Request is nil for a failed reply, whose message was never stored.
	Request func() model.Request
	// Output is what the model wrote, and Dropped the rest of it if that was cut.
	Output, Dropped string
}

// SummaryCharge opens the call behind a version of m's summary.
func SummaryCharge(m memory.Memory, s *memory.Summary, occasion Occasion) Charge {
	return Charge{
		Call: s.Call, Occasion: occasion, Turn: m.Transcript.Turns(), Output: s.Text, Dropped: s.Dropped,
		Request: func() model.Request { return m.Request(s) },
	}
}

func turnCharges(t *memory.Turn, occasion Occasion) []Charge {
	charges := []Charge{{
		Call: t.Call, Occasion: occasion, Turn: t.Number(), Output: t.Reply().Content,
		Request: func() model.Request { return t.Prompt() },
	}}
	if t.Fold != nil {
		charges = append(charges, SummaryCharge(t.After, t.Fold, occasion))
	}
	return charges
}

// Bill lists every call: those of the turns in order, and then the rest in order.
func (c *Chat) Bill() (bill []Charge) {
	for _, t := range c.History {
		bill = append(bill, turnCharges(t, InTurn)...)
	}
	return append(bill, c.extras...)
}

// Totals are tokens in and out together. Calls answered from the cache cost nothing.
type Totals struct {
	Replies, Summaries int
	// Other is what calls outside the turns have cost.
	Other int
	// FullHistory is what the replies would have cost with every message in every prompt.
	FullHistory int
}

// Totals adds up the bill as far as the given turn.
func (c *Chat) Totals(turn int) (totals Totals) {
	for _, t := range c.History[:turn] {
		totals.Replies += t.Call.Tokens()
		totals.FullHistory += t.FullHistory + t.Call.OutputTokens
		if t.Fold != nil && !t.Fold.Call.Cached {
			totals.Summaries += t.Fold.Call.Tokens()
		}
	}
	for _, x := range c.extras {
		if !x.Cached && (x.Turn <= turn || turn == len(c.History)) {
			totals.Other += x.Tokens()
		}
	}
	return totals
}
