package policy_test

import (
	"slices"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func TestNotesAsModelsWriteThem(t *testing.T) {
	for output, want := range map[string][]memory.Note{
		"NONE":          nil,
		"Output: NONE.": nil,
		"Ana: unchanged\nRome: (no change)\nUser: No new information.":         nil,
		"Ana:\n- a sister\n- in Rome\nRome - a city":                           {{Name: "Ana", Text: "a sister; in Rome"}, {Name: "Rome", Text: "a city"}},
		"```json\n{\n  \"Ana\": \"a sister\",\n  \"Rome\": \"a city\"\n}\n```": {{Name: "Ana", Text: "a sister"}, {Name: "Rome", Text: "a city"}},
		"Ana: None.":                            nil,
		"There is nothing to note.":             nil,
		"Napoleon: Not mentioned.\nAI: Polite.": nil,
		"Here are the notes:\n- **Ana**: Lives in Rome.\n2. **Rome:** Where: Italy.": {
			{Name: "Ana", Text: "Lives in Rome."}, {Name: "Rome", Text: "Where: Italy."},
		},
		"Output: Ana: First.\nana: Second.\nHuman: Has a sister.":                    {{Name: "ana", Text: "Second."}, {Name: "User", Text: "Has a sister."}},
		"小明：住在北京":                                                                    {{Name: "小明", Text: "住在北京"}},
		"Ana: Lives in Rome. She has a very long story, which does not fit the cap.": {{Name: "Ana", Text: "Lives in Rome."}},
	} {
		m := policy.New(memtest.Settings("entities", "true", "note_limit", "10"))
		m.Transcript = memtest.Transcript("My sister Ana lives in Rome, and none of us know 小明.", "Noted.")
		m, update := m.Write(t.Context(), memory.Roles{Writer: &answering{Completion: memory.Completion{Text: output}}}, m.Step("notes"), 2)
		if !slices.Equal(memory.NotesIn(update.Text), want) || len(policy.Entities(m)) != len(want) || policy.NotedTo(m) != 2 {
			t.Errorf("%q gave %q, want %q", output, memory.NotesIn(update.Text), want)
		}
	}
}

func TestANoteKeepsItsHistoryAndComesWhenNamed(t *testing.T) {
	m := memtest.Replay(memtest.Settings("strategy", "entity", "k", "1"),
		"Ana Silva lives in Rome.", "Noted.", "Ana now lives in Oslo.", "Noted.", "Rex is a beagle.", "Noted.")
	entities := policy.Entities(m)
	ana := entities[slices.IndexFunc(entities, func(e policy.Entity) bool { return e.Name == "Ana Silva" })]
	if want := []policy.NoteVersion{{2, "Ana now lives in Oslo."}, {1, "Ana Silva lives in Rome."}}; !slices.Equal(ana.Versions, want) {
		t.Errorf("got %v, want %v", ana.Versions, want)
	}
	for input, want := range map[string][]string{"Hello.": {"Rex"}, "How is ana?": {"Ana Silva", "Rex"}, "I like bananas.": {"Rex"}} {
		var names []string
		for _, note := range policy.NotesIn(ask(m, input)) {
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
	if p := ask(m, "Where do Ana and Tom live?"); len(policy.NotesIn(p)) != 1 || !slices.Equal(indexesIn(policy.RecallIn(p.Lookups).Recalled()), []int{4, 5}) {
		t.Errorf("got\n%s", p.Text())
	}
}

func TestANoteThatWasBrokenOffIsDropped(t *testing.T) {
	m := policy.New(memtest.Settings("entities", "true"))
	m.Transcript = memtest.Transcript("Ana lives in Rome.", "Noted.")
	extractor := &answering{Completion: memory.Completion{Text: "Rome: A city.\nAna: Lives in", Truncated: true}}
	_, update := m.Write(t.Context(), memory.Roles{Writer: extractor}, m.Step("notes"), 2)
	if want := []memory.Note{{Name: "Rome", Text: "A city."}}; !slices.Equal(memory.NotesIn(update.Text), want) {
		t.Errorf("got %q", memory.NotesIn(update.Text))
	}
}

func TestAFirstNameUpdatesTheWholeName(t *testing.T) {
	m := memtest.Replay(memtest.Settings("entities", "true"), "Ana Silva lives in Rome.", "Noted.")
	m.Transcript = memtest.Transcript("Ana Silva lives in Rome.", "Noted.", "Hello.", "Hi.", "Ana has moved.", "Noted.")
	m, _ = m.Write(t.Context(), memory.Roles{Writer: &answering{Completion: memory.Completion{Text: "NONE"}}}, m.Step("notes"), 4)
	_, update := m.Write(t.Context(), memory.Roles{Writer: &answering{Completion: memory.Completion{Text: "ana silva: Lives in Paris."}}}, m.Step("notes"), 6)
	if want := []memory.Note{{Name: "Ana Silva", Text: "Lives in Paris."}}; !slices.Equal(memory.NotesIn(update.Text), want) {
		t.Errorf("got %q", memory.NotesIn(update.Text))
	}
}
