package chat

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/model/recall"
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

// SummaryCharge returns the charge for the call that wrote a version of m's summary.
func SummaryCharge(m memory.Memory, s *memory.Summary, occasion Occasion) Charge {
	charge := Charge{Call: s.Call, Occasion: occasion, Turn: m.Transcript.Turns(), Output: s.Text, Dropped: s.Dropped}
	if !s.Call.Recorded() {
		charge.Request = func() string { return m.Request(s).Messages()[0].Content }
	}
	return charge
}

func notesCharge(m memory.Memory, u *memory.NoteUpdate, occasion Occasion) Charge {
	return Charge{
		Call:     u.Call,
		Occasion: occasion,
		Turn:     m.Transcript.Turns(),
		Output:   u.Output,
		Request:  func() string { return m.NotesText(u) },
	}
}

// embeddingCharge takes the query, if the call had one, from m's last turn.
func embeddingCharge(m memory.Memory, e *memory.Embedding, occasion Occasion) Charge {
	return Charge{Call: e.Call, Occasion: occasion, Turn: m.Transcript.Turns(), Request: func() string {
		var texts []string
		for _, turn := range e.Turns {
			texts = append(texts, model.EmbeddedText(m.Settings, recall.Document(m.Transcript, turn-1)))
		}
		if e.Query {
			texts = append(texts, model.EmbeddedText(m.Settings, m.Transcript.Input(m.Transcript.Turns()).Content))
		}
		return strings.Join(texts, "\n\n———\n\n")
	}}
}

// StepCharge returns the charge for one of an agent's steps, counted from 0, or for the reply if step is past the last.
func StepCharge(t *memory.Turn, step int, occasion Occasion) Charge {
	c := Charge{Call: t.Call, Occasion: occasion, Turn: t.Number(), Output: cmp.Or(t.Raw, t.Reply().Readable()), Interrupted: t.Stopped}
	if step < len(t.Steps) {
		c.Call, c.Output, c.Interrupted = t.Steps[step].Call, t.Steps[step].Output, false
	}
	c.Request = func() string { return t.StepPrompt(step).Text() }
	return c
}

func requestCharge(t *memory.Turn, r memory.Request, occasion Occasion) Charge {
	return Charge{
		Call: r.Call, Occasion: occasion, Turn: t.Number(), Output: t.After.Transcript[r.Message].Readable(),
		Request: func() string { return t.RequestPrompt(r).Text() },
	}
}

// turnCharges is in the order of Turn.Calls.
func turnCharges(t *memory.Turn, occasion Occasion) (charges []Charge) {
	if t.Recall != nil && t.Recall.Embedding != nil {
		charges = append(charges, embeddingCharge(t.After, t.Recall.Embedding, occasion))
	}
	requests := t.Requests()
	for i, r := range requests {
		if r.Fold.MadeCall() {
			charges = append(charges, SummaryCharge(t.After, r.Fold, occasion))
		}
		if i < len(requests)-1 {
			charges = append(charges, requestCharge(t, r, occasion))
		} else {
			for step := range len(t.Steps) + 1 {
				charges = append(charges, StepCharge(t, step, occasion))
			}
		}
		if r.Call.Model == memory.Imported {
			charges[len(charges)-1].Usage = t.After.Transcript[r.Message].Usage
		}
		if len(requests) > 1 {
			charges[len(charges)-1].RequestNumber = i + 1
		}
	}
	if t.Fold.MadeCall() {
		charges = append(charges, SummaryCharge(t.After, t.Fold, occasion))
	}
	if t.Noted != nil {
		charges = append(charges, notesCharge(t.After, t.Noted, occasion))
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
	if t.Unanswered {
		return totals
	}
	for _, r := range t.EarlierRequests {
		totals.FullHistory += r.FullHistory - r.Parts.Total()
	}
	totals.FullHistory += (len(t.Steps) + 1) * (t.FullHistory - t.Parts.Total())
	if t.Before.AsksForSummary() {
		totals.FullHistory += t.ReplyTokens() - t.Call.OutputTokens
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
