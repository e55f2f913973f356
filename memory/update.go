package memory

import "cmp"

// Update is one thing that a step did, with the call that it took, if it took one. Its JSON is part of the stored format.
type Update struct {
	Step string `json:"step,omitempty"`
	// Text is what memory keeps, and Dropped the rest if that had to be cut to a cap.
	Text    string `json:"text"`
	Dropped string `json:"dropped,omitempty"`
	// Output is what the model wrote, if that is not just Text and Dropped.
	Output string `json:"output,omitempty"`
	// Previous is what the model was given of earlier updates, with the messages [From, To).
	Previous string `json:"previous,omitempty"`
	From     int    `json:"from"`
	To       int    `json:"to"`
	Call     Call   `json:"call,omitzero"`
	Edited   bool   `json:"edited,omitempty"` // by hand, so with no call
	Inline   bool   `json:"inline,omitempty"` // written with a reply, whose call this is
	// WrittenAt is how many messages the transcript had then.
	WrittenAt int `json:"written_at,omitempty"`
	// Details is nil unless the step keeps more than these texts.
	Details Details `json:"-"`
}

// Details is a pointer to a value that only its step reads. It is never written to, and is stored as JSON.
type Details interface {
	// Step is the name of that step.
	Step() string
}

// Failed reports whether the call gave nothing usable.
func (u *Update) Failed() bool { return u.Call.Failure != "" }

// MadeCall reports whether a model was asked. u may be nil.
func (u *Update) MadeCall() bool { return u != nil && u.Call != Call{} }

// Written is all that the model wrote.
func (u *Update) Written() string { return cmp.Or(u.Output, u.Text+u.Dropped) }

// UpdateBy returns the last of some updates that a step made, or nil.
func UpdateBy(step string, updates []Update) *Update {
	for i := len(updates) - 1; i >= 0; i-- {
		if updates[i].Step == step {
			return &updates[i]
		}
	}
	return nil
}

// With returns memory with what a step has written. A failed update changes nothing.
func (m Memory) With(u Update) Memory {
	switch {
	case u.Failed(), u.Step == AsCommand:
	case u.Step == SummaryStep:
		m.Summary, m.PendingStart = u, u.To
	default:
		m = m.WithHistory(u.Step, m.History(u.Step).With(u))
	}
	return m
}
