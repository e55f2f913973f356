package playground

import (
	"slices"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

type entityCard struct {
	policy.Entity
	// sent is the text of the note in the prompt on show, or is empty. A turn rewrites its notes after its prompt has gone.
	sent string
}

func (c entityCard) sentAsShown() bool { return c.sent == c.Versions[0].Text }

const mostEntities = 100

// entityCards lists the entities, those in the prompt on show first.
func (p Playground) entityCards() (cards []entityCard, inPrompt int) {
	sent := policy.NotesIn(p.prompt())
	entities := policy.Entities(p.Memory())
	// The user's note is long and nearly always sent, so it would hide the ones that explain a prompt.
	if i := slices.IndexFunc(entities, func(e policy.Entity) bool { return e.Name == policy.UserEntity }); i >= 0 {
		entities = slices.Concat(entities[:i], entities[i+1:], entities[i:i+1])
	}
	for _, e := range entities {
		if i := slices.IndexFunc(sent, func(n memory.Note) bool { return n.Name == e.Name }); i >= 0 {
			cards = slices.Insert(cards, inPrompt, entityCard{Entity: e, sent: sent[i].Text})
			inPrompt++
		} else {
			cards = append(cards, entityCard{Entity: e})
		}
	}
	return cards, inPrompt
}

// noteChanges marks what the turn on show changed in a note.
func (p Playground) noteChanges(e policy.Entity) []ui.Change {
	switch newest := e.Versions[0]; {
	case newest.Turn != p.turnNumber():
		return []ui.Change{{Type: ui.Kept, Text: newest.Text}}
	case len(e.Versions) == 1:
		return []ui.Change{{Type: ui.Added, Text: newest.Text}}
	default:
		return ui.WordDiff(e.Versions[1].Text, newest.Text)
	}
}

// notesAbsence says why there are no notes.
func notesAbsence(m memory.Memory) string {
	switch {
	case !policy.Noted(m, len(m.Transcript)-1):
		return "No notes yet. Mention a person, a place or a thing by name."
	case m.Settings.Summarizer == memory.Builtin:
		return "The built-in rules found no statement about you, and none with a name. They can miss a name in lower case, " +
			"so try a capital letter."
	}
	return "No note could be read from what " + model.Label(m.Settings.Summarizer) +
		" wrote. To read its answers, open “Every call” above the chart."
}

func (p Playground) notesBacklog() string {
	m := p.Memory()
	switch unread := len(m.Transcript) - policy.NotedTo(m); {
	case unread == 0:
		return ""
	case policy.WarningOn(policy.PartNotes, *p.turn()) != "":
		return policy.WarningOn(policy.PartNotes, *p.turn())
	default:
		return "No notes have been taken from the last " + prose.Count(unread, "message") + ". The next turn reads them in one call."
	}
}
