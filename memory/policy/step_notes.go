package policy

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
)

// PartNotes is the share of a prompt that notes on entities take, and ForEntities the purpose of the calls that write them.
const (
	PartNotes   memory.Part    = notesName
	ForEntities memory.Purpose = "entities"
)

// UserEntity is the name under which notes on the user are kept. "I", "me" and "my" name it.
const UserEntity = "User"

const (
	notesName = "notes"
	notesHelp = "Add notes on people, places and things to any strategy"
)

// notes keeps a note on each entity. The text of an update has a line for each note that it changed.
var notes = Step{
	Step: memory.Step{
		Name: notesName,
		Shape: func(p memory.Prompt) memory.Plan {
			section := memory.Section{Part: PartNotes, Heading: "Notes on what has come up:\n"}
			for _, note := range namedNotes(p.Memory, p.Input) {
				section.Lines = append(section.Lines, note.Name+": "+note.Text)
			}
			return p.Plan.WithSection(section)
		},
		Writes: &memory.Writes{
			Purpose:  ForEntities,
			Limit:    func(s *memory.Settings) int { return s.NoteLimit },
			Prompt:   notesPrompt,
			Previous: knownNotes,
			Adjust:   adjustNotesRequest,
			Keep:     changedNotes,
		},
	},
	Switch: onOff(Field{Name: "entities", Label: "Entities", Help: notesHelp}, func(s *memory.Settings) *bool { return &s.Entities }),
	Options: []*Field{
		whole(Field{
			Name: "note_limit", Label: "Note cap", Help: "The most tokens in the note on one entity",
			Default: "96", Min: 4, Max: 10_000, Unit: Tokens, Group: SummaryGroup, StaysOpen: true,
		}, func(s *memory.Settings) *int { return &s.NoteLimit }),
	},
	Layer: &Layer{
		Label: "Entities", Explanation: notesHelp, OnValue: "true", PartLabel: "Entity notes", ShortLabel: "Notes", Source: "the entity notes",
	},
	Warning: func(t memory.Turn) string {
		if u := memory.UpdateBy(notesName, t.Updates); u != nil && u.Failed() {
			return "The notes were not updated: " + u.Call.Failure + ". The old notes stay, and the next turn tries again."
		}
		return ""
	},
}

// TakesNotes reports whether notes on entities are kept.
func TakesNotes(m memory.Memory) bool { return m.Step(notesName) != nil }

// NotedTo is the index of the first message that notes have yet to be taken from.
func NotedTo(m memory.Memory) int {
	if !TakesNotes(m) {
		return len(m.Transcript)
	}
	from, _ := m.Unread(m.Step(notesName))
	return from
}

// Noted reports whether the notes that memory holds were taken with the message of this index in view.
func Noted(m memory.Memory, index int) bool {
	return TakesNotes(m) && index >= m.LastReset() && index < NotedTo(m)
}

// NotesIn returns those that a prompt holds.
func NotesIn(p memory.Prompt) []memory.Note {
	return memory.NotesIn(strings.Join(p.Plan.Section(PartNotes).Lines, "\n"))
}

// Beyond k and this many exchanges, a window is not searched for names.
const namingExchanges = 10

// namedNotes returns the notes on what the newest messages of the window, or the new one, name.
func namedNotes(m memory.Memory, input *conversation.Message) []memory.Note {
	from := max(m.WindowStart, m.Transcript.StartOfLast(max(m.Settings.K, namingExchanges)))
	recent := slices.Clip(m.Transcript[from:])
	if input != nil {
		recent = append(recent, input)
	}
	return namedIn(m.History(notesName), recent)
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
func Entities(m memory.Memory) (entities []Entity) {
	position := map[string]int{}
	for h := m.History(notesName); h != nil; h = h.Earlier {
		for _, note := range slices.Backward(memory.NotesIn(h.Last.Text)) {
			if _, seen := position[note.Name]; !seen {
				position[note.Name] = len(entities)
				entities = append(entities, Entity{Name: note.Name})
			}
			e := &entities[position[note.Name]]
			e.Versions = append(e.Versions, NoteVersion{Turn: m.Transcript.TurnsBefore(h.Last.To), Text: note.Text})
		}
	}
	return entities
}
