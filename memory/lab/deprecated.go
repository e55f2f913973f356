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

// Pace is the former name of memory.Scheduler.
//
// Deprecated: Use memory.Scheduler.
type Pace func(context.Context) (leave func(), err error)

// Each is memory.Scheduler's.
func (p Pace) Each(ctx context.Context, n int, step func(i int) error) error {
	return memory.Scheduler(p).Each(ctx, n, step)
}

// scheduler is the replayer's, under either name.
func (r *Replayer) scheduler() memory.Scheduler {
	if r.Scheduler != nil {
		return r.Scheduler
	}
	return memory.Scheduler(r.Pace)
}

// ProbesOrSuggestions returns the probes or, if there are none, suggested ones.
//
// Deprecated: Use ProbesToJudge, which also derives needs.
func ProbesOrSuggestions(t memory.Transcript, probes []transcript.Probe) (chosen []transcript.Probe, suggested bool) {
	if len(probes) > 0 {
		return probes, false
	}
	return Suggest(t), true
}
