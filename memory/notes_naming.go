package memory

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory/prose"
)

// indexedNote is a note with the folded forms by which a message can name it.
type indexedNote struct {
	Note
	whole, first string // first is empty unless the first word can stand for the name
}

func indexed(note Note) indexedNote {
	n := indexedNote{Note: note, whole: prose.Fold(note.Name)}
	if first, _, more := strings.Cut(n.whole, " "); more && len(first) > 2 && !prose.IsFunctionWord(first) {
		n.first = first
	}
	return n
}

// current returns the newest note on each entity, the one that changed last last.
func (n *Notes) current() []indexedNote {
	if n == nil {
		return nil
	}
	if cached := n.latest.Load(); cached != nil {
		return *cached
	}
	var notes []indexedNote
	for _, e := range slices.Backward(n.Entities()) {
		notes = append(notes, indexed(Note{e.Name, e.Versions[0].Text}))
	}
	n.latest.Store(&notes)
	return notes
}

func withChanges(notes []indexedNote, changes []Note) []indexedNote {
	if len(changes) > 0 {
		notes = slices.Clone(notes)
	}
	for _, change := range changes {
		notes = append(slices.DeleteFunc(notes, func(n indexedNote) bool { return n.Name == change.Name }), indexed(change))
	}
	return notes
}

var firstPerson = strings.Fields("i im me my mine myself we our us 我 私")

// namedIn returns the notes on whatever the messages name, in the order of current.
func (n *Notes) namedIn(messages []*Message) (notes []Note) {
	for _, note := range n.current() {
		if slices.ContainsFunc(messages, note.namedBy) {
			notes = append(notes, note.Note)
		}
	}
	return notes
}

func (n indexedNote) namedBy(m *Message) bool {
	says := func(phrase string) bool { return prose.ContainsPhrase(m.Folded(), phrase) }
	return says(cmp.Or(n.first, n.whole)) || n.Name == UserEntity && m.Role == User && slices.ContainsFunc(firstPerson, says)
}

func foldedText(messages []*Message) string {
	var text strings.Builder
	for _, m := range messages {
		text.WriteString(m.Folded() + "\n")
	}
	return text.String()
}

// Beyond k and this many exchanges, a window is not searched for names.
const namingExchanges = 10

// namedNotes returns the notes on what the newest messages of the window, or the new one, name.
func (m Memory) namedNotes(input *Message) []Note {
	if m.Notes == nil {
		return nil
	}
	window := m.Window()
	recent := slices.Clip(window[max(0, len(window)-2*max(m.Settings.K, namingExchanges)):])
	if input != nil {
		recent = append(recent, input)
	}
	return m.Notes.namedIn(recent)
}
