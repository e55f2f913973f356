package prose_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/memtest"
	"memplay/memory/text/prose"
)

func TestAPhraseSetAgreesWithASearchForEachPhrase(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "1", "9", ".", ",", " ", "$", "é", "北", "京", "'"})
	text := func(longest int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(piece, 1, longest), func(pieces []string) string { return strings.Join(pieces, "") })
	}
	memtest.Check(t, func(t *rapid.T) {
		var set prose.PhraseSet
		phrases, said := rapid.SliceOfN(text(3), 40, 40).Draw(t, "phrases"), text(40).Draw(t, "text")
		var numbers []int
		for _, phrase := range phrases {
			numbers = append(numbers, set.Add(phrase))
		}
		found := slices.Collect(set.In(said))
		for i, phrase := range phrases {
			if got, want := slices.Contains(found, numbers[i]), prose.ContainsPhrase(said, phrase); got != want {
				t.Fatalf("%q in %q: got %v", phrase, said, got)
			}
		}
	})
}
