package chat

import (
	"cmp"
	"slices"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/policy"
)

// Occasion says why a call was made.
type Occasion string

// Only InTurn calls belong to the conversation as it stands.
const (
	InTurn    Occasion = "turn"
	Undone    Occasion = "undone"
	Abandoned Occasion = "abandoned"
	CaughtUp  Occasion = "rebuild"
	Previewed Occasion = "preview"
	InLab     Occasion = "lab"
	// Erased is for a call from before something was forgotten or deleted. Its texts have gone.
	Erased Occasion = "erased"
	// Begun is for a call whose outcome is not known.
	Begun Occasion = "begun"
	// Replaced is for a watched application's request whose answer it went on without.
	Replaced Occasion = "replaced"
)

// Charge is a model call on the bill, with its request and output for display.
type Charge struct {
	memory.Call
	Occasion Occasion
	Turn     int
	// RequestNumber counts the requests of a turn that has several from 1. It is 0 for any other call.
	RequestNumber int
	// Repeated is true for an attempt that failed and was made again.
	Repeated bool
	// Interrupted is true for a reply that was stopped after some of its text.
	Interrupted bool
	// Request gives the text that was sent. It is nil if that was not stored, as for the lab's calls.
	Request func() string
	// Output is what the model wrote, and Dropped the rest of it if that was cut.
	Output, Dropped string
}

// UpdateCharge returns the charge for the call behind one of m's updates.
func UpdateCharge(m memory.Memory, u memory.Update, occasion Occasion) Charge {
	charge := Charge{Call: u.Call, Occasion: occasion, Turn: m.Transcript.Turns(), Output: cmp.Or(u.Output, u.Text), Dropped: u.Dropped}
	if !u.Call.Recorded() {
		charge.Request = func() string { return policy.RequestText(m, u) }
	}
	return charge
}

// turnCharge returns the charge for one of a turn's calls.
func turnCharge(t *memory.Turn, call memory.TurnCall, occasion Occasion) Charge {
	if call.Update != nil {
		return UpdateCharge(t.After, *call.Update, occasion)
	}
	charge, request := Charge{Call: call.Call, Occasion: occasion, Turn: t.Number(), Output: t.Output(call)}, t.Request(call.Request)
	if call.AgentStep < len(t.AgentSteps) {
		charge.Request = func() string { return t.AgentPrompt(call.AgentStep).Text() }
		return charge
	}
	charge.Request = func() string { return t.RequestPrompt(t.Request(call.Request)).Text() }
	charge.Interrupted = t.Stopped && call.Request == len(t.Requests)
	if call.Model == memory.Imported {
		charge.Usage = t.After.Transcript[request.Message].Usage
	}
	if len(t.Requests) > 1 {
		charge.RequestNumber = call.Request
	}
	return charge
}

// StepCharge returns the charge for one of an agent's steps, counted from 0, or for the reply if step is past the last.
func StepCharge(t *memory.Turn, step int) Charge {
	call := memory.TurnCall{Call: t.LastRequest().Call, Request: len(t.Requests), AgentStep: step}
	if step < len(t.AgentSteps) {
		call.Call = t.AgentSteps[step].Call
	}
	return turnCharge(t, call, InTurn)
}

func turnCharges(t *memory.Turn, occasion Occasion) (charges []Charge) {
	for _, call := range t.Calls() {
		charges = append(charges, turnCharge(t, call, occasion))
	}
	return charges
}

// BillOf is what some calls have cost, if they reached a real model, whether the playground made them or a watched application did.
func BillOf(charges []Charge) (bill cost.Bill) {
	for _, charge := range charges {
		if charge.Spent() {
			bill.AddCall(charge.Call)
		}
	}
	return bill
}

// Recorded is the conversation as a replay bills it.
func (c *Chat) Recorded() cost.Recording {
	r := cost.Recording{Transcript: c.Memory.Transcript, Instructions: c.Settings.Instructions, ToolSchemas: c.Settings.ToolSchemas}
	if c.Watched() {
		r.OtherCalls = c.Recording.OtherCalls()
	}
	return r
}

// Charges lists every attempt at a call: those of the turns in order, and then the rest in order.
func (c *Chat) Charges() (bill []Charge) {
	for _, call := range append(c.conversationCharges(), c.extraCharges()...) {
		attempts := call.Attempts()
		for _, failed := range attempts[:len(attempts)-1] {
			bill = append(bill, Charge{Call: failed, Occasion: call.Occasion, Turn: call.Turn, Repeated: true, Request: call.Request})
		}
		call.Call = attempts[len(attempts)-1]
		bill = append(bill, call)
	}
	return bill
}

// extraCharges are the playground's own calls that belong to no turn of the conversation.
func (c *Chat) extraCharges() []Charge {
	charges := slices.Clip(c.extras)
	for _, call := range c.begun {
		charges = append(charges, call.charge())
	}
	return charges
}

// conversationCharges are the calls of the turns or, in a watched chat, all that the application made.
func (c *Chat) conversationCharges() (charges []Charge) {
	if c.Watched() {
		for _, call := range c.Recording.Calls {
			charges = append(charges, c.watchedCharge(call))
		}
		return charges
	}
	for _, t := range c.History {
		charges = append(charges, turnCharges(t, InTurn)...)
	}
	return charges
}

// HasCalls reports whether the bill has any line.
func (c *Chat) HasCalls() bool { return len(c.History)+len(c.extras)+len(c.begun) > 0 }

// Totals are tokens in and out together, by our count. Calls answered from the cache cost nothing.
type Totals struct {
	// Replies includes an agent's steps, and Memory is summaries, notes and embeddings.
	Replies, Memory int
	// Other is what calls outside the turns, and attempts that were retried, have cost.
	Other int
	// FullHistory is what the replies would have cost with every message in every prompt.
	FullHistory int
}

// with adds a turn's calls.
func (totals Totals) with(t *memory.Turn) Totals {
	for _, call := range t.Calls() {
		totals.Other += call.RetriedTokens()
		switch {
		case !call.ForMemory():
			totals.Replies += call.Tokens()
			totals.FullHistory += call.Tokens()
		case !call.Cached:
			totals.Memory += call.Tokens()
		}
	}
	for _, r := range t.MadeRequests() {
		totals.FullHistory += (len(t.AgentSteps) + 1) * (r.FullHistory - r.Parts.Total())
	}
	if policy.AsksForSummary(t.Before) && !t.Unanswered {
		totals.FullHistory += t.ReplyTokens() - t.LastRequest().Call.OutputTokens
	}
	return totals
}

// Totals adds up the bill as far as the given turn.
func (c *Chat) Totals(turn int) (totals Totals) {
	if turn > 0 {
		totals = c.before[turn-1].with(c.History[turn-1])
	}
	for _, x := range c.chargesOutsideTurns() {
		if !x.Cached && (x.Turn <= turn || turn == len(c.History)) {
			totals.Other += x.Tokens() + x.RetriedTokens()
		}
	}
	return totals
}
