// Package lab runs memory over recorded conversations and measures what it keeps.
package lab

import (
	"context"
	"encoding/hex"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/recall"
	"memplay/memory/transcript"
)

// Replay is a recorded conversation run through a strategy.
type Replay struct {
	Turns []memory.Turn
	// Memory is the state after the last turn.
	Memory memory.Memory
	Probes []ProbeResult
}

// Forecast is the most calls to real models that Run would make.
func Forecast(ctx context.Context, s *transcript.Scenario, settings memory.Settings, crew model.Crew) (int, error) {
	crew.Index = &recall.Index{}
	roles, calls := crew.DryRun()
	_, err := run(ctx, s, settings, roles, func(memory.Turn) {})
	return *calls, err
}

// Run keeps the recorded replies and runs only memory. It calls progress after each turn.
func Run(ctx context.Context, s *transcript.Scenario, settings memory.Settings, crew model.Crew, progress func(memory.Turn)) (*Replay, error) {
	return run(ctx, s, settings, crew.Roles(model.MayCall), progress)
}

func run(ctx context.Context, s *transcript.Scenario, settings memory.Settings, roles memory.Roles, progress func(memory.Turn)) (*Replay, error) {
	r := &Replay{Memory: memory.New(settings), Turns: make([]memory.Turn, 0, s.Transcript.Turns())}
	for range s.Transcript.Turns() {
		turn := r.Memory.Record(ctx, roles, s.Transcript).Settle(ctx, roles)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.Turns, r.Memory = append(r.Turns, turn), turn.After
		progress(turn)
	}
	held := holdingsOf(r.Memory)
	for _, probe := range s.Probes {
		prompt := r.Memory.Look(ctx, roles.Retriever, memory.NewMessage(memory.User, probe.Question))
		r.Probes = append(r.Probes, held.with(prompt).check(probe))
	}
	return r, ctx.Err()
}

// Ask has a model answer each probe, alone and leaving no trace.
func (r *Replay) Ask(ctx context.Context, crew model.Crew) error {
	for i := range r.Probes {
		turn, err := r.Memory.Ask(ctx, crew.Roles(model.MayCall), r.Probes[i].Question, func(memory.Partial) {})
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		r.Probes[i].Answer = turn.Reply().Content
	}
	return nil
}

// Totals is what a conversation would cost live.
type Totals struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	Calls        int `json:"calls"`
}

// Totals counts every call of every turn, cached or not. Probes are left out.
func (r *Replay) Totals() (totals Totals) {
	for _, turn := range r.Turns {
		for _, call := range turn.Calls() {
			totals.InputTokens += call.InputTokens
			totals.OutputTokens += call.OutputTokens
			totals.Calls++
		}
	}
	return totals
}

// CacheOwner names the cache entries of a replayed conversation. No chat id can look like it.
func CacheOwner(t memory.Transcript) string {
	digest := t.Digest()
	return "file/" + hex.EncodeToString(digest[:])
}
