package memory

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

var notesLayer = Layer{
	Part:        PartNotes,
	Label:       "Entities",
	Explanation: notesHelp,
	PartLabel:   "Entity notes",
	ShortLabel:  "Notes",
	Source:      "the entity notes",

	Switch:  describe("entities", "Entities", OnLayers, notesHelp).onOff(func(s *Settings) *bool { return &s.Entities }),
	OnValue: "true",
	Options: []Field{
		describe("note_limit", "Note cap", OnNotes, "The most tokens in the note on one entity").
			whole(4, 10_000, func(s *Settings) *int { return &s.NoteLimit }),
	},
	On: Memory.TakesNotes,

	heading: "Notes on what has come up:\n",
	content: func(p Prompt) (c Content) {
		for _, note := range p.Notes {
			c.Lines = append(c.Lines, note.Name+": "+note.Text)
		}
		return c
	},
	model: func(s *Settings) string { return s.Summarizer },
	afterTurn: func(ctx context.Context, roles Roles, t Turn) Turn {
		t.After, t.Noted = t.After.TakeNotes(ctx, roles.Extractor, len(t.After.Transcript))
		return t
	},
	unread: func(m Memory) int { return len(m.Transcript) - m.NotedTo() },
}

const notesHelp = "Add notes on people, places and things to any strategy"

// TakesNotes reports whether notes on entities are kept.
func (m Memory) TakesNotes() bool { return m.Strategy().TakesNotes || m.Settings.Entities }

// NotedTo is the index of the first message that notes have yet to be taken from.
func (m Memory) NotedTo() int {
	switch {
	case !m.TakesNotes():
		return len(m.Transcript)
	case m.Notes == nil:
		return m.lastReset()
	}
	return m.Notes.Last.To
}

// Noted reports whether the notes that memory holds were taken with the message of this index in view.
func (m Memory) Noted(index int) bool {
	return m.TakesNotes() && index >= m.lastReset() && index < m.NotedTo()
}

// TakeNotes makes one call that reads the messages up to index to. It returns the attempt,
// or nil if no call was made. After a failure the same messages are read again next time.
func (m Memory) TakeNotes(ctx context.Context, model Extractor, to int) (Memory, *NoteUpdate) {
	if to <= m.NotedTo() {
		return m, nil
	}
	from := m.NotedTo()
	request := NotesRequest{
		Settings: m.Settings, Notes: m.Notes, History: m.Transcript[:to], From: from,
		context: max(m.lastReset(), m.Transcript[:from].startOfLast(1)),
	}
	started := time.Now()
	answer, err := model.Extract(ctx, request)
	if errors.Is(err, ErrNotCached) {
		return m, nil
	}
	u := &NoteUpdate{From: request.From, To: to, Known: request.Known(), Output: strings.TrimSpace(answer.Text)}
	if m.Transcript.UsesTools() {
		u.Turn = m.Transcript.TurnsBefore(to)
	}
	answered := err == nil || answer.reachedModel()
	if err == nil && u.Output == "" {
		err = ModelError("the model answered with nothing")
	}
	u.Call = newCall(ForEntities, m.Settings.Summarizer, started, answer, err).WithInput(m.Settings.oneMessage(m.NotesText(u)), answered)
	u.Call.OutputTokens = m.Settings.Encoding.CountLines(u.Output)
	if err == nil {
		u.Changes = request.parse(u.Output, answer.Truncated)
	}
	m.Notes = m.Notes.With(*u)
	return m, u
}

// RebuildNotes gives m those of notes that its transcript still supports, and takes the rest turn by turn.
func (m Memory) RebuildNotes(ctx context.Context, notes *Notes, model Extractor) Memory {
	for notes != nil && notes.Last.To > len(m.Transcript) {
		notes = notes.Earlier
	}
	m.Notes = notes
	if notes != nil && (notes.Last.To <= m.lastReset() || !m.TakesNotes()) {
		m.Notes = nil
	}
	for turn := m.Transcript.TurnOf(m.NotedTo()); turn <= m.Transcript.Turns(); turn++ {
		m, _ = m.TakeNotes(ctx, model, m.Transcript.End(turn))
	}
	return m
}

// Beyond k and this many exchanges, a window is not searched for names.
const namingExchanges = 10

// namedNotes returns the notes on what the newest messages of the window, or the new one, name.
func (m Memory) namedNotes(input *Message) []Note {
	if m.Notes == nil {
		return nil
	}
	from := max(m.WindowStart, m.Transcript.startOfLast(max(m.Settings.K, namingExchanges)))
	recent := slices.Clip(m.Transcript[from:])
	if input != nil {
		recent = append(recent, input)
	}
	return m.Notes.namedIn(recent)
}
