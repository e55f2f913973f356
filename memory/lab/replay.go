// Package lab runs memory over recorded conversations and measures what it keeps.
package lab

import (
	"context"
	"encoding/hex"

	"memplay/memory"
	"memplay/memory/transcript"
)

// Replay is a recorded conversation run through a strategy.
type Replay struct {
	Turns []memory.Turn
	// Memory is the state after the last turn.
	Memory memory.Memory
	Probes []ProbeResult
}

// giveUpAfter this many failed turns in a row, a replay calls the model no more.
const giveUpAfter = 5

// Forecast is the most calls that Run would make, given a summariser that only reads the cache.
// Each summary builds on the last, so from the first miss on, every call counts.
func Forecast(ctx context.Context, t memory.Transcript, settings memory.Settings, cached memory.Summarizer) (calls int) {
	for m := memory.New(settings); len(m.Transcript) < len(t); {
		turn := m.Record(t)
		if calls == 0 {
			turn = turn.Settle(ctx, cached)
		}
		if m = turn.After; m.PendingCount() > 0 && m.Left > 0 {
			calls++
		}
	}
	return calls
}

// Run keeps the recorded replies and runs only memory. It calls progress after each turn.
func Run(ctx context.Context, s *transcript.Scenario, settings memory.Settings, summarizer memory.Summarizer, progress func(memory.Turn)) (*Replay, error) {
	r := &Replay{Memory: memory.New(settings), Turns: make([]memory.Turn, 0, s.Transcript.Turns())}
	failures := 0
	for range s.Transcript.Turns() {
		turn := r.Memory.Record(s.Transcript)
		if failures < giveUpAfter {
			turn = turn.Settle(ctx, summarizer)
		}
		if turn.Warning() != "" {
			failures++
		} else if turn.Fold != nil {
			failures = 0
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.Turns, r.Memory = append(r.Turns, turn), turn.After
		progress(turn)
	}
	held := holdingsOf(r.Memory)
	for _, probe := range s.Probes {
		r.Probes = append(r.Probes, held.check(probe))
	}
	return r, nil
}

// Ask has a model answer each probe, alone and leaving no trace.
func (r *Replay) Ask(ctx context.Context, model memory.Replier) error {
	for i := range r.Probes {
		turn, err := r.Memory.Ask(ctx, model, r.Probes[i].Question, func(string) {})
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
