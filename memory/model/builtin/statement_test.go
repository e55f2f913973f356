package builtin

import (
	"testing"

	"memplay/memory"
	"memplay/memory/policy"
)

func TestEveryPartThatTheModelReadsHasAName(t *testing.T) {
	for _, part := range append(policy.LayerParts(), memory.PartSummary, memory.PartPending, memory.PartWindow, memory.PartInput) {
		if sourceName(part) == "" {
			t.Errorf("%s has none", part)
		}
	}
}
