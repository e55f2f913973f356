package chat

import (
	"slices"

	"memplay/memory"
)

// stateChange is a state of memory, less what it shares with the one before.
type stateChange struct {
	memory.Bounds
	Summary *memory.Summary `json:"summary,omitempty"`
	// The notes are the first NotesKept updates of the old ones, and then NotesAdded.
	NotesKept  int                 `json:"notes_kept,omitempty"`
	NotesAdded []memory.NoteUpdate `json:"notes_added,omitempty"`
}

func changeFrom(old, m memory.Memory) stateChange {
	c := stateChange{Bounds: m.Bounds}
	if m.Summary != old.Summary {
		c.Summary = &m.Summary
	}
	notes, shared := m.Notes, old.Notes
	for notes.Digest() != shared.Digest() {
		if notes.Len() >= shared.Len() {
			c.NotesAdded, notes = append(c.NotesAdded, notes.Last), notes.Earlier
		} else {
			shared = shared.Earlier
		}
	}
	slices.Reverse(c.NotesAdded)
	c.NotesKept = shared.Len()
	return c
}

func (c stateChange) applyTo(m memory.Memory) memory.Memory {
	m.Bounds = c.Bounds
	if c.Summary != nil {
		m.Summary = *c.Summary
	}
	for m.Notes.Len() > c.NotesKept {
		m.Notes = m.Notes.Earlier
	}
	for _, update := range c.NotesAdded {
		m.Notes = m.Notes.With(update)
	}
	return m
}
