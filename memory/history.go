package memory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

// History is every update of one step since the last reset, as a list that shares its past. Nil is none.
type History struct {
	Last    Update
	Earlier *History
	// Index is for the step, to keep what it has worked out from the updates.
	Index atomic.Value

	length int
	digest [sha256.Size]byte
}

// With returns h and one more update.
func (h *History) With(u Update) *History {
	digest := sha256.Sum256(fmt.Appendf(nil, "%x %d %d %q", h.Digest(), u.From, u.To, NotesIn(u.Text)))
	return &History{Last: u, Earlier: h, length: h.Len() + 1, digest: digest}
}

// Len is the number of updates.
func (h *History) Len() int {
	if h == nil {
		return 0
	}
	return h.length
}

// Text is that of the last update, or empty if there is none.
func (h *History) Text() string {
	if h == nil {
		return ""
	}
	return h.Last.Text
}

// Digest identifies the updates in constant time. It is in the keys of cached answers, so it must never change.
func (h *History) Digest() (digest [sha256.Size]byte) {
	if h == nil {
		return digest
	}
	return h.digest
}

// History returns that of a step, which may be nil.
func (m Memory) History(step string) *History {
	if i := slices.IndexFunc(m.Histories, func(h *History) bool { return h.Last.Step == step }); i >= 0 {
		return m.Histories[i]
	}
	return nil
}

// WithHistory returns memory with another history of a step, which may be nil.
func (m Memory) WithHistory(step string, h *History) Memory {
	m.Histories = slices.DeleteFunc(slices.Clone(m.Histories), func(old *History) bool { return old.Last.Step == step })
	if h != nil {
		m.Histories = append(m.Histories, h)
		slices.SortFunc(m.Histories, func(a, b *History) int { return cmp.Compare(a.Last.Step, b.Last.Step) })
	}
	return m
}

// Note is a line of an update's text: a name, a colon, and what is known under that name.
type Note struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// NoteLines writes a line for each note.
func NoteLines(notes []Note) string {
	lines := make([]string, 0, 4*len(notes))
	for _, n := range notes {
		lines = append(lines, n.Name, ": ", n.Text, "\n")
	}
	return strings.Join(lines, "")
}

// NotesIn undoes NoteLines. A line with no colon is all name.
func NotesIn(text string) (notes []Note) {
	for line := range strings.Lines(text) {
		name, known, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		notes = append(notes, Note{Name: name, Text: known})
	}
	return notes
}
