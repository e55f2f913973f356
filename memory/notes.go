package memory

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"memplay/memory/prose"
)

// UserEntity is the name under which notes on the user are kept. "I", "me" and "my" name it.
const UserEntity = "User"

// Note is what is known of one entity.
type Note struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// NoteUpdate is one call that read the messages [From, To) and rewrote some notes.
type NoteUpdate struct {
	From    int    `json:"from"`
	To      int    `json:"to"`
	Known   []Note `json:"known,omitempty"` // the notes that the call was given
	Output  string `json:"output,omitempty"`
	Changes []Note `json:"changes,omitempty"`
	Call    Call   `json:"call"`
}

// Notes is every update since the last reset, as a list that shares its past. Nil is no notes.
type Notes struct {
	Last    NoteUpdate
	Earlier *Notes
	depth   int
	digest  [sha256.Size]byte
}

// With returns n and one more update. A failed update changes nothing.
func (n *Notes) With(u NoteUpdate) *Notes {
	if u.Call.Failure != "" {
		return n
	}
	return &Notes{Last: u, Earlier: n, depth: n.Len() + 1, digest: sha256.Sum256(fmt.Appendf(nil, "%x %d %d %q", n.Digest(), u.From, u.To, u.Changes))}
}

// Len is the number of updates.
func (n *Notes) Len() int {
	if n == nil {
		return 0
	}
	return n.depth
}

// Digest identifies the notes and their history in constant time.
func (n *Notes) Digest() (digest [sha256.Size]byte) {
	if n == nil {
		return digest
	}
	return n.digest
}

// Entity is a name with the versions of its note, the newest first.
type Entity struct {
	Name     string
	Versions []NoteVersion
}

// NoteVersion is a note as it stood after a turn.
type NoteVersion struct {
	Turn int
	Text string
}

// Entities returns every entity, the one that changed last first.
func (n *Notes) Entities() (entities []Entity) {
	position := map[string]int{}
	for ; n != nil; n = n.Earlier {
		for _, note := range slices.Backward(n.Last.Changes) {
			if _, seen := position[note.Name]; !seen {
				position[note.Name], entities = len(entities), append(entities, Entity{Name: note.Name})
			}
			e := &entities[position[note.Name]]
			e.Versions = append(e.Versions, NoteVersion{n.Last.To / 2, note.Text})
		}
	}
	return entities
}

var firstPerson = regexp.MustCompile(`\b(?:i|im|me|my|mine|myself|we|our|us)\b|我|私`)

// namedIn returns the notes on whatever the messages name, the one that changed last last.
// A person's first name is enough.
func (n *Notes) namedIn(messages []*Message) (notes []Note) {
	if n == nil {
		return nil
	}
	var all strings.Builder
	namesUser := false
	for _, m := range messages {
		text := prose.Fold(m.Content)
		all.WriteString(text + "\n")
		namesUser = namesUser || m.Role == User && firstPerson.MatchString(text)
	}
	for _, e := range slices.Backward(n.Entities()) {
		name := prose.Fold(e.Name)
		first, _, _ := strings.Cut(name, " ")
		if e.Name == UserEntity && namesUser || prose.ContainsPhrase(all.String(), name) || len(first) > 2 && !prose.IsFunctionWord(first) && prose.ContainsPhrase(all.String(), first) {
			notes = append(notes, Note{e.Name, e.Versions[0].Text})
		}
	}
	return notes
}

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

// TakeNotes makes one call that reads the messages up to index to. It returns the attempt,
// or nil if no call was made. After a failure the same messages are read again next time.
func (m Memory) TakeNotes(ctx context.Context, model Extractor, to int) (Memory, *NoteUpdate) {
	if to <= m.NotedTo() {
		return m, nil
	}
	request := NotesRequest{Settings: m.Settings, Notes: m.Notes, History: m.Transcript[:to], From: m.NotedTo(), context: max(m.lastReset(), m.NotedTo()-2)}
	started := time.Now()
	answer, err := model.Extract(ctx, request)
	if errors.Is(err, ErrNotCached) {
		return m, nil
	}
	u := &NoteUpdate{From: request.From, To: to, Known: request.Known(), Output: strings.TrimSpace(answer.Text)}
	answered := err == nil || answer != (Completion{})
	if err == nil && u.Output == "" {
		err = ModelError("the model answered with nothing")
	}
	if u.Call = newCall(ForEntities, m.Settings.Summarizer, started, answer, err); answered {
		u.Call.InputTokens, u.Call.OutputTokens = m.Settings.oneMessage(m.NotesText(u)), m.Settings.Encoding.CountLines(u.Output)
	}
	if err == nil {
		u.Changes = request.parse(u.Output)
	}
	m.Notes = m.Notes.With(*u)
	return m, u
}

// RebuildNotes gives m those of notes that its transcript still supports, and takes the rest turn by turn.
func (m Memory) RebuildNotes(ctx context.Context, notes *Notes, model Extractor) Memory {
	for notes != nil && notes.Last.To > len(m.Transcript) {
		notes = notes.Earlier
	}
	if m.Notes = notes; notes != nil && (notes.Last.To <= m.lastReset() || !m.TakesNotes()) {
		m.Notes = nil
	}
	for to := m.NotedTo() + 2; to <= len(m.Transcript); to += 2 {
		m, _ = m.TakeNotes(ctx, model, to)
	}
	return m
}

// SameNotes reports whether m and other take their notes in the same way.
func (m Memory) SameNotes(other Memory) bool {
	a, b := m.Settings, other.Settings
	return m.TakesNotes() == other.TakesNotes() && a.Summarizer == b.Summarizer && a.NoteLimit == b.NoteLimit && a.ResetEvery == b.ResetEvery &&
		a.Encoding == b.Encoding && a.SummaryTemperature == b.SummaryTemperature && a.SummaryTopP == b.SummaryTopP && a.SummaryTopK == b.SummaryTopK
}
