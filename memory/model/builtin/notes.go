package builtin

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// mostNotes bounds one answer, as its token limit bounds a real model's.
const mostNotes = 40

// takeNotes adds each new statement to the note of everything that it names. A name is a run of words that have
// capitals, or would have from a careful writer. What the user says of themselves goes under policy.UserEntity.
func takeNotes(r memory.WriteRequest) string {
	var statements []statement
	for _, m := range policy.NotesContext(r) {
		statements = appendMessage(statements, m, policy.PartNotes)
	}
	old := len(statements)
	for _, m := range r.Read() {
		statements = appendMessage(statements, m, policy.PartNotes)
	}

	known := memory.NotesIn(r.Previous)
	var names []string
	about := map[string][]statement{}
	for _, st := range statements[old:] {
		if st.asks || st.echo || st.worth() == 0 {
			continue
		}
		for _, name := range st.subjects(known) {
			if about[name] == nil && len(names) == mostNotes {
				continue
			}
			if about[name] == nil {
				names = append(names, name)
				about[name] = knownStatements(known, name)
			}
			about[name] = addStatement(about[name], st.unattributed())
		}
	}

	var notes []memory.Note
	for _, name := range names {
		text := withinCap(summaryLinesOf(about[name]), r.Settings.Encoding, r.Limit)
		notes = append(notes, memory.Note{Name: name, Text: strings.ReplaceAll(text, "\n", " ")})
	}
	return cmp.Or(memory.NoteLines(notes), "NONE")
}

// subjects returns the entities that a statement is about, under the names that they are known by.
func (st statement) subjects(known []memory.Note) (names []string) {
	for _, s := range []*sentence{st.context, st.sentence} {
		if s == nil {
			continue
		}
		if st.speaker == conversation.User && s.firstPerson {
			names = append(names, policy.UserEntity)
		}
		for i, n := range s.names {
			name := n.text
			if s == st.context && i > 0 {
				break // "she" is whoever that sentence was about, not the town that it mentions
			}
			if at := slices.IndexFunc(known, func(n memory.Note) bool { return strings.HasPrefix(n.Name+" ", name+" ") }); at >= 0 {
				name = known[at].Name
			}
			names = append(names, name)
		}
		for _, n := range known {
			// A change also reaches the user's note, if that speaks of the same person or thing.
			if n.Name == policy.UserEntity && s.traits.has(changes) && len(s.names) > 0 &&
				prose.HasPhrase(n.Text, s.firstName()) {
				names = append(names, n.Name)
			}
			if n.Name != policy.UserEntity && (s == st.sentence || len(s.names) == 0) &&
				prose.HasPhrase(s.text, n.Name) {
				names = append(names, n.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unattributed is st as a note holds it: in whole sentences, and with no speaker.
func (st statement) unattributed() statement {
	s := *st.sentence
	s.text = withFullStop(s.text)
	st.sentence, st.speaker = &s, ""
	return st
}

func knownStatements(known []memory.Note, name string) []statement {
	if i := slices.IndexFunc(known, func(n memory.Note) bool { return n.Name == name }); i >= 0 {
		return appendText(nil, known[i].Text, statement{part: policy.PartNotes})
	}
	return nil
}

// appendNotes reads the notes of a prompt. A sentence that does not name its entity depends on the name.
func appendNotes(statements []statement, notes []memory.Note) []statement {
	// Notes are not in time order, so those that announce a change are put last.
	var changed []statement
	for _, note := range notes {
		template := statement{part: policy.PartNotes}
		if note.Name == policy.UserEntity {
			template.speaker = conversation.User
		}
		for _, st := range appendText(nil, note.Text, template) {
			if template.speaker == "" && st.context == nil &&
				!strings.Contains(prose.Fold(st.text), prose.Fold(strings.Fields(note.Name)[0])) {
				st.context = analyse(note.Name)
			}
			if st.traits.has(changes) {
				changed = append(changed, st)
			} else {
				statements = append(statements, st)
			}
		}
	}
	return append(statements, changed...)
}
