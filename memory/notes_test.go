package memory_test

import (
	"context"
	"slices"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
)

func (a *answering) Extract(context.Context, memory.NotesRequest) (memory.Completion, error) {
	return a.Completion, nil
}

func TestNotesAsModelsWriteThem(t *testing.T) {
	for output, want := range map[string][]memory.Note{
		"NONE":          nil,
		"Output: NONE.": nil,
		"Ana: unchanged\nRome: (no change)\nUser: No new information.":         nil,
		"Ana:\n- a sister\n- in Rome\nRome - a city":                           {{"Ana", "a sister; in Rome"}, {"Rome", "a city"}},
		"```json\n{\n  \"Ana\": \"a sister\",\n  \"Rome\": \"a city\"\n}\n```": {{"Ana", "a sister"}, {"Rome", "a city"}},
		"Ana: None.":                            nil,
		"There is nothing to note.":             nil,
		"Napoleon: Not mentioned.\nAI: Polite.": nil,
		"Here are the notes:\n- **Ana**: Lives in Rome.\n2. **Rome:** Where: Italy.": {
			{"Ana", "Lives in Rome."}, {"Rome", "Where: Italy."},
		},
		"Output: Ana: First.\nana: Second.\nHuman: Has a sister.":                    {{"ana", "Second."}, {"User", "Has a sister."}},
		"小明：住在北京":                                                                    {{"小明", "住在北京"}},
		"Ana: Lives in Rome. She has a very long story, which does not fit the cap.": {{"Ana", "Lives in Rome."}},
	} {
		m := memory.New(memtest.Settings("entities", "true", "note_limit", "10"))
		m.Transcript = memtest.Transcript("My sister Ana lives in Rome, and none of us know 小明.", "Noted.")
		m, update := m.TakeNotes(t.Context(), &answering{Completion: memory.Completion{Text: output}}, 2)
		if !slices.Equal(update.Changes, want) || len(m.Notes.Entities()) != len(want) || m.NotedTo() != 2 {
			t.Errorf("%q gave %q, want %q", output, update.Changes, want)
		}
	}
}

func TestANoteKeepsItsHistoryAndComesWhenNamed(t *testing.T) {
	m := memtest.Replay(memtest.Settings("strategy", "entity", "k", "1"),
		"Ana Silva lives in Rome.", "Noted.", "Ana now lives in Oslo.", "Noted.", "Rex is a beagle.", "Noted.")
	entities := m.Notes.Entities()
	ana := entities[slices.IndexFunc(entities, func(e memory.Entity) bool { return e.Name == "Ana Silva" })]
	if want := []memory.NoteVersion{{2, "Ana now lives in Oslo."}, {1, "Ana Silva lives in Rome."}}; !slices.Equal(ana.Versions, want) {
		t.Errorf("got %v, want %v", ana.Versions, want)
	}
	for input, want := range map[string][]string{"Hello.": {"Rex"}, "How is ana?": {"Ana Silva", "Rex"}, "I like bananas.": {"Rex"}} {
		var names []string
		for _, note := range ask(m, input).Notes {
			names = append(names, note.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("%q brings notes on %q, want %q", input, names, want)
		}
	}
}

func TestAResetEmptiesTheLayers(t *testing.T) {
	m := memtest.Replay(memtest.Settings("strategy", "vector", "entities", "true", "reset_every", "2"),
		"Ana lives in Rome.", "Noted.", "Hello.", "Hi.", "Tom lives in Oslo.", "Noted.")
	if p := ask(m, "Where do Ana and Tom live?"); len(p.Notes) != 1 || !slices.Equal(p.Recall.Recalled(), []int{4, 5}) {
		t.Errorf("got\n%s", p.Text())
	}
}

func TestANoteThatWasBrokenOffIsDropped(t *testing.T) {
	m := memory.New(memtest.Settings("entities", "true"))
	m.Transcript = memtest.Transcript("Ana lives in Rome.", "Noted.")
	extractor := &answering{Completion: memory.Completion{Text: "Rome: A city.\nAna: Lives in", Truncated: true}}
	_, update := m.TakeNotes(t.Context(), extractor, 2)
	if want := []memory.Note{{"Rome", "A city."}}; !slices.Equal(update.Changes, want) {
		t.Errorf("got %q", update.Changes)
	}
}

func TestAFirstNameUpdatesTheWholeName(t *testing.T) {
	m := memtest.Replay(memtest.Settings("entities", "true"), "Ana Silva lives in Rome.", "Noted.")
	m.Transcript = memtest.Transcript("Ana Silva lives in Rome.", "Noted.", "Hello.", "Hi.", "Ana has moved.", "Noted.")
	m, _ = m.TakeNotes(t.Context(), &answering{Completion: memory.Completion{Text: "NONE"}}, 4)
	_, update := m.TakeNotes(t.Context(), &answering{Completion: memory.Completion{Text: "ana silva: Lives in Paris."}}, 6)
	if want := []memory.Note{{"Ana Silva", "Lives in Paris."}}; !slices.Equal(update.Changes, want) {
		t.Errorf("got %q", update.Changes)
	}
}
