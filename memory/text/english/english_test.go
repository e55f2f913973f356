package english_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/memtest"
	"memplay/memory/text/english"
)

func TestAsks(t *testing.T) {
	for sentence, want := range map[string]bool{
		"whos my best friend":               true,
		"where do i live":                   true,
		"did my sister call":                true,
		"remind me what my code is":         true,
		"my name is what":                   true,
		"did my degree at york":             false,
		"have my driving test on friday":    false,
		"when i was ten we moved":           false,
		"what a day":                        false,
		"Can you book a table for 8?":       false,
		"did i mention i'm allergic to soy": false,
	} {
		if got := english.Asks(sentence); got != want {
			t.Errorf("%q: got %v", sentence, got)
		}
	}
}

func TestClauses(t *testing.T) {
	for text, want := range map[string][]string{
		"i live in leeds. how are you?":     {"i live in leeds.", "how are you?"},
		"I live in Leeds, where do I live?": {"I live in Leeds", "where do I live?"},
		"im sam whats my name":              {"im sam", "whats my name"},
		"dr. okafor is my dentist":          {"dr. okafor is my dentist"},
		"Anna, who is my boss, is away":     {"Anna, who is my boss, is away"},
	} {
		if got := english.Clauses(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestTidy(t *testing.T) {
	for typed, want := range map[string]string{
		"im sam":                  "i'm Sam",
		"im tired":                "i'm tired",
		"my sister mark is 9":     "my sister Mark is 9",
		"mark the date":           "mark the date",
		"ur bday is ١٢ june":      "your birthday is 12 June",
		"I use the DOC format":    "I use the DOC format",
		"I saw Tom, and i'm rose": "I saw Tom, and i'm rose",
	} {
		if got := english.Tidy(typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestRelativesGoFromTheGeneralWordToItsKinds(t *testing.T) {
	pet, beagle := english.Stem("pet"), english.Stem("beagle")
	down, up := english.RelativesOf(pet)[beagle], english.RelativesOf(beagle)[pet]
	if down != english.SameOrKind || up >= english.Misspelt {
		t.Errorf("a beagle is a pet by %v, and a pet is a beagle by %v", down, up)
	}
}

func TestClausesLoseNoWord(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("i my is am what where do you and but sam leeds 34 it's dr. ok, so. why? 我 é …"))
	memtest.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(word, 1, 12).Draw(t, "words"), " ")
		bare := strings.NewReplacer(",", "", " ", "")
		if got := strings.Join(english.Clauses(text), ""); bare.Replace(got) != bare.Replace(text) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}
