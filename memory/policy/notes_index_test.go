package policy_test

import (
	"slices"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func TestEachVersionOfTheNotesKeepsItsOwnPrompt(t *testing.T) {
	with := func(notes *memory.History, name, text string) *memory.History {
		return notes.With(memory.Update{Step: "notes", Text: name + ": " + text})
	}
	m := policy.New(memtest.Settings("strategy", "entity"))
	m.Transcript = memtest.Transcript("Ana met Bruno.", "Good.")
	wantNotes := func(notes *memory.History, want ...memory.Note) {
		t.Helper()
		m = m.WithHistory("notes", notes)
		if got := policy.NotesIn(m.Preview()); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	ana, bruno := memory.Note{Name: "Ana Silva", Text: "sails"}, memory.Note{Name: "Bruno", Text: "cooks"}

	first := with(nil, ana.Name, ana.Text)
	wantNotes(first, ana)
	second := with(first, bruno.Name, bruno.Text)
	third := with(with(second, ana.Name, "rows"), "Chiara", "is not named")
	afterUndo := with(first, bruno.Name, "bakes")
	wantNotes(third, bruno, memory.Note{Name: ana.Name, Text: "rows"})
	wantNotes(afterUndo, ana, memory.Note{Name: bruno.Name, Text: "bakes"})
	wantNotes(second, ana, bruno)
	wantNotes(first, ana)
}
