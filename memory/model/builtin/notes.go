package builtin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

// mostNotes bounds one answer, as its token limit bounds a real model's.
const mostNotes = 40

// Extract adds each new statement to the note of everything that it names. A name is a run of words that have
// capitals, or would have from a careful writer. What the user says of themselves goes under memory.UserEntity.
func (Model) Extract(_ context.Context, r memory.NotesRequest) (memory.Completion, error) {
	var facts []fact
	for _, m := range r.Context() {
		facts = appendMessage(facts, m, memory.PartNotes)
	}
	old := len(facts)
	for _, m := range r.New() {
		facts = appendMessage(facts, m, memory.PartNotes)
	}

	known := r.Known()
	var names []string
	about := map[string][]fact{}
	for _, f := range facts[old:] {
		if f.asks || f.echo || f.worth() == 0 {
			continue
		}
		for _, name := range f.subjects(known) {
			if about[name] == nil && len(names) == mostNotes {
				continue
			}
			if about[name] == nil {
				names = append(names, name)
				about[name] = knownFacts(known, name)
			}
			about[name] = absorb(about[name], f.unattributed())
		}
	}

	var notes []memory.Note
	for _, name := range names {
		text := withinCap(entriesOf(about[name]), r.Settings.Encoding, r.Settings.NoteLimit)
		notes = append(notes, memory.Note{Name: name, Text: strings.ReplaceAll(text, "\n", " ")})
	}
	return memory.Completion{Text: cmp.Or(memory.NoteLines(notes), "NONE")}, nil
}

// subjects returns the entities that a fact is about, under the names that they are known by.
func (f fact) subjects(known []memory.Note) (names []string) {
	for _, s := range []*sentence{f.context, f.sentence} {
		if s == nil {
			continue
		}
		if f.speaker == memory.User && s.firstPerson {
			names = append(names, memory.UserEntity)
		}
		for i, n := range s.names {
			name := n.text
			if s == f.context && i > 0 {
				break // "she" is whoever that sentence was about, not the town that it mentions
			}
			if at := slices.IndexFunc(known, func(n memory.Note) bool { return strings.HasPrefix(n.Name+" ", name+" ") }); at >= 0 {
				name = known[at].Name
			}
			names = append(names, name)
		}
		for _, n := range known {
			// A change also reaches the user's note, if that speaks of the same person or thing.
			if n.Name == memory.UserEntity && s.traits.has(changes) && len(s.names) > 0 &&
				prose.ContainsPhrase(prose.Fold(n.Text), prose.Fold(s.firstName())) {
				names = append(names, n.Name)
			}
			if n.Name != memory.UserEntity && (s == f.sentence || len(s.names) == 0) &&
				prose.ContainsPhrase(prose.Fold(s.text), prose.Fold(n.Name)) {
				names = append(names, n.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unattributed is f as a note holds it: in whole sentences, and with no speaker.
func (f fact) unattributed() fact {
	s := *f.sentence
	s.text = withFullStop(s.text)
	f.sentence, f.speaker = &s, ""
	return f
}

func knownFacts(known []memory.Note, name string) []fact {
	if i := slices.IndexFunc(known, func(n memory.Note) bool { return n.Name == name }); i >= 0 {
		return appendText(nil, known[i].Text, fact{part: memory.PartNotes})
	}
	return nil
}

// appendNotes reads the notes of a prompt. A sentence that does not name its entity leans on the name.
func appendNotes(facts []fact, notes []memory.Note) []fact {
	// Notes are not in time order, so those that announce a change are put last.
	var changed []fact
	for _, note := range notes {
		like := fact{part: memory.PartNotes}
		if note.Name == memory.UserEntity {
			like.speaker = memory.User
		}
		for _, f := range appendText(nil, note.Text, like) {
			if like.speaker == "" && f.context == nil && !strings.Contains(prose.Fold(f.text), prose.Fold(strings.Fields(note.Name)[0])) {
				f.context = analyse(note.Name)
			}
			if f.traits.has(changes) {
				changed = append(changed, f)
			} else {
				facts = append(facts, f)
			}
		}
	}
	return append(facts, changed...)
}
