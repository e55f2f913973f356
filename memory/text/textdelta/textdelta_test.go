package textdelta_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/memtest"
	"memplay/memory/text/textdelta"
)

func TestADeltaGivesItsTextBack(t *testing.T) {
	text := rapid.Map(
		rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "ab", "é", "\n", "\n", " "})),
		func(s []string) string { return strings.Join(s, "") },
	)
	memtest.Check(t, func(t *rapid.T) {
		base, want := text.Draw(t, "base"), text.Draw(t, "text")
		if got, err := textdelta.Make(base, want).Apply(base); got != want || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestOnlyNewLinesAreSpeltOut(t *testing.T) {
	got := textdelta.Make("one\ntwo\nthree\nfour", "one\nthree\nfour\nfive")
	if want := (textdelta.Delta{{To: 4}, {From: 8, To: 18, New: "\nfive"}}); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestADeltaOnTheWrongBaseFails(t *testing.T) {
	if _, err := textdelta.Make("one\ntwo", "one\ntwo").Apply("one"); err == nil {
		t.Error("it was applied")
	}
}
