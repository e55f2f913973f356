package chat

import (
	"cmp"
	"encoding/json"
	"slices"

	"memplay/memory"
	"memplay/memory/formats/recording"
	"memplay/memory/policy"
	"memplay/memory/text/textdelta"
)

// stateChange is a state of memory, less what it shares with the one before.
type stateChange struct {
	memory.Bounds
	Summary   *loggedUpdate   `json:"summary,omitempty"`
	Histories []historyChange `json:"histories,omitempty"`
	// Sent is nil unless the state has a command's prompt. A watched one is in its recording.
	Sent textdelta.Delta `json:"sent,omitempty"`
	olderState
}

// historyChange says that a step's history is the first Kept of its old updates, and then Added.
type historyChange struct {
	Step  string         `json:"step"`
	Kept  int            `json:"kept,omitempty"`
	Added []loggedUpdate `json:"added,omitempty"`
}

func changeFrom(old, m memory.Memory) stateChange {
	c := stateChange{Bounds: m.Bounds}
	if m.Summary != old.Summary {
		c.Summary = new(logUpdate(old.Summary.Text, m.Summary))
	}
	if m.Sent != nil && m.Settings.IsCommand() {
		c.Sent = recording.ChangeOfPrompt(old.Sent, m.Sent)
	}
	for _, history := range m.Histories {
		change := historyChange{Step: history.Last.Step}
		shared := old.History(change.Step)
		for history.Digest() != shared.Digest() {
			if history.Len() >= shared.Len() {
				change.Added = append(change.Added, logUpdate(history.Earlier.Text(), history.Last))
				history = history.Earlier
			} else {
				shared = shared.Earlier
			}
		}
		slices.Reverse(change.Added)
		change.Kept = shared.Len()
		c.Histories = append(c.Histories, change)
	}
	return c
}

// loggedUpdate is an update whose texts may be deltas.
type loggedUpdate struct {
	memory.Update
	// PreviousDelta changes the text that the step had before, and TextDelta changes the result of that.
	PreviousDelta textdelta.Delta `json:"previous_delta,omitempty"`
	TextDelta     textdelta.Delta `json:"text_delta,omitempty"`
	DetailsJSON   json.RawMessage `json:"details,omitempty"`
}

func logUpdate(before string, u memory.Update) loggedUpdate {
	logged := loggedUpdate{Update: u, PreviousDelta: textdelta.Make(before, u.Previous), TextDelta: textdelta.Make(u.Previous, u.Text)}
	logged.Previous, logged.Text = "", ""
	if u.Details != nil {
		logged.DetailsJSON, _ = json.Marshal(u.Details) // steps keep only what encodes
	}
	return logged
}

// logUpdates takes at most one of each step.
func logUpdates(old memory.Memory, updates []memory.Update) (logged []loggedUpdate) {
	for _, u := range updates {
		logged = append(logged, logUpdate(latestText(old, u.Step), u))
	}
	return logged
}

func latestText(m memory.Memory, step string) string {
	if step == memory.SummaryStep {
		return m.Summary.Text
	}
	return m.History(step).Text()
}

// decoding undoes the functions above, and keeps the first error.
type decoding struct{ err error }

// state takes a change that may be nil.
func (d *decoding) state(m memory.Memory, c *stateChange) memory.Memory {
	if c == nil {
		return m
	}
	old := m
	m.Bounds, m.Histories, m.Sent = c.Bounds, nil, nil
	if c.Sent != nil {
		var err error
		m.Sent, err = recording.ChangedPrompt(old.Sent, c.Sent)
		d.err = cmp.Or(d.err, err)
	}
	if c.Summary != nil {
		m.Summary = d.update(old.Summary.Text, *c.Summary)
	}
	for _, change := range c.Histories {
		history := old.History(change.Step)
		for history.Len() > change.Kept {
			history = history.Earlier
		}
		for _, added := range change.Added {
			history = history.With(d.update(history.Text(), added))
		}
		m = m.WithHistory(change.Step, history)
	}
	return m
}

func (d *decoding) updates(old memory.Memory, logged []loggedUpdate) (updates []memory.Update) {
	for _, u := range logged {
		updates = append(updates, d.update(latestText(old, u.Step), u))
	}
	return updates
}

func (d *decoding) update(before string, logged loggedUpdate) memory.Update {
	u := logged.Update
	var previousErr, textErr, detailsErr error
	if logged.PreviousDelta != nil {
		u.Previous, previousErr = logged.PreviousDelta.Apply(before)
	}
	if logged.TextDelta != nil {
		u.Text, textErr = logged.TextDelta.Apply(u.Previous)
	}
	if step := policy.StepNamed(u.Step); u.Details == nil && logged.DetailsJSON != nil && step != nil {
		u.Details = step.NewDetails()
		detailsErr = json.Unmarshal(logged.DetailsJSON, u.Details)
	}
	d.err = cmp.Or(d.err, previousErr, textErr, detailsErr)
	return u
}
