package memo

import (
	"slices"
	"testing"
)

func TestFuncForgetsTheLeastRecentlyUsed(t *testing.T) {
	var computed []string
	length := Func(2*(1+entryCost), func(text string) int {
		computed = append(computed, text)
		return len(text)
	})
	for _, text := range []string{"a", "b", "a", "c", "a", "b"} {
		if length(text) != 1 {
			t.Fatalf("wrong result for %q", text)
		}
	}
	if want := []string{"a", "b", "c", "b"}; !slices.Equal(computed, want) {
		t.Errorf("computed %q, want %q", computed, want)
	}
}
