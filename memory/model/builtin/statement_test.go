package builtin

import (
	"testing"

	"memplay/memory"
)

func TestEveryPartThatTheModelReadsHasAName(t *testing.T) {
	for _, part := range append(memory.LayerParts(), memory.PartSummary, memory.PartPending, memory.PartWindow, memory.PartInput) {
		if sourceName(part) == "" {
			t.Errorf("%s has none", part)
		}
	}
}
