package tokens

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyLongRunsAreCut(t *testing.T) {
	for _, unit := range []string{"a", "A", " ", "7", "-", "/\n", "京", "e\u0301"} {
		text := strings.Repeat(unit, 9000)
		chunks := slices.Collect(boundedChunks(text))
		if strings.Join(chunks, "") != text || slices.ContainsFunc(chunks, func(c string) bool { return len(c) > 2004 }) {
			t.Errorf("a run of %q became %d chunks", unit, len(chunks))
		}
	}
	for _, unit := range []string{"some words ", "北京很大，", "a1"} {
		if chunks := slices.Collect(boundedChunks(strings.Repeat(unit, 9000))); len(chunks) != 1 {
			t.Errorf("text made of %q was cut", unit)
		}
	}
}
