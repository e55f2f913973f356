package lab

import (
	"context"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/transcript"
)

// These are names of the first release, which programs may still use.

// Bench is the former name of Replayer.
//
// Deprecated: Use Replayer.
type Bench = Replayer

// NewBench is the former name of NewReplayer.
//
// Deprecated: Use NewReplayer.
func NewBench(t memory.Transcript, probes []transcript.Probe, client model.Client) *Replayer {
	return NewReplayer(t, probes, client)
}

// Look is the former name of PromptFor.
//
// Deprecated: Use PromptFor.
func (t Timeline) Look(ctx context.Context, m memory.Memory, question *memory.Message) memory.Prompt {
	return t.PromptFor(ctx, m, question)
}
