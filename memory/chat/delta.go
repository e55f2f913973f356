package chat

import (
	"errors"
	"slices"

	"memplay/memory"
	"memplay/memory/text/textdelta"
)

// stateChange is a state of memory, less what it shares with the one before.
type stateChange struct {
	memory.Bounds
	Summary *summaryChange `json:"summary,omitempty"`
	// The notes are the first NotesKept updates of the old ones, and then NotesAdded.
	NotesKept  int                 `json:"notes_kept,omitempty"`
	NotesAdded []memory.NoteUpdate `json:"notes_added,omitempty"`
}

func changeFrom(old, m memory.Memory) stateChange {
	c := stateChange{Bounds: m.Bounds}
	if m.Summary != old.Summary {
		c.Summary = summaryChangeFrom(old, &m.Summary)
	}
	notes, shared := m.Notes, old.Notes
	for notes.Digest() != shared.Digest() {
		if notes.Len() >= shared.Len() {
			c.NotesAdded = append(c.NotesAdded, notes.Last)
			notes = notes.Earlier
		} else {
			shared = shared.Earlier
		}
	}
	slices.Reverse(c.NotesAdded)
	c.NotesKept = shared.Len()
	return c
}

func (c stateChange) applyTo(m memory.Memory) (memory.Memory, error) {
	summary, err := c.Summary.applyTo(m)
	if summary != nil {
		m.Summary = *summary
	}
	m.Bounds = c.Bounds
	for m.Notes.Len() > c.NotesKept {
		m.Notes = m.Notes.Earlier
	}
	for _, update := range c.NotesAdded {
		m.Notes = m.Notes.With(update)
	}
	return m, err
}

// summaryChange is a version of the summary whose two texts are deltas. In format 1 they are spelt out instead.
type summaryChange struct {
	memory.Summary
	// PreviousDelta changes the summary of the state before, and TextDelta changes the result of that.
	PreviousDelta textdelta.Delta `json:"previous_delta,omitempty"`
	TextDelta     textdelta.Delta `json:"text_delta,omitempty"`
}

// summaryChangeFrom returns nil if s is nil.
func summaryChangeFrom(old memory.Memory, s *memory.Summary) *summaryChange {
	if s == nil {
		return nil
	}
	c := &summaryChange{
		Summary:       *s,
		PreviousDelta: textdelta.Make(old.Summary.Text, s.Previous),
		TextDelta:     textdelta.Make(s.Previous, s.Text),
	}
	c.Previous, c.Text = "", ""
	return c
}

// applyTo returns nil if c is nil.
func (c *summaryChange) applyTo(old memory.Memory) (*memory.Summary, error) {
	if c == nil {
		return nil, nil
	}
	s := c.Summary
	var previousErr, textErr error
	if c.PreviousDelta != nil {
		s.Previous, previousErr = c.PreviousDelta.Apply(old.Summary.Text)
	}
	if c.TextDelta != nil {
		s.Text, textErr = c.TextDelta.Apply(s.Previous)
	}
	return &s, errors.Join(previousErr, textErr)
}
