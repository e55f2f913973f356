package lab

import (
	"context"
	"slices"
	"sync/atomic"

	"memplay/memory"
	"memplay/memory/policy"
)

// sharedHistories lets the replays of one conversation reuse what the built-in model wrote besides the summary, which is slow
// to write and the same under most settings. A real model's answers have the call cache. A nil value shares nothing.
type sharedHistories struct {
	latest atomic.Pointer[writtenHistories]
}

// writtenHistories has the updates of each turn of one replay.
type writtenHistories struct {
	policy memory.Policy
	byTurn [][]memory.Update
}

// historyWriter updates memory after each turn of one replay.
type historyWriter struct {
	writtenHistories
	// earlier is another replay's, and reused names the steps that wrote there as they would here.
	earlier *writtenHistories
	reused  []string
	// shared is nil if nothing is to be shared.
	shared *sharedHistories
}

func (s *sharedHistories) writerFor(m memory.Memory) *historyWriter {
	if s == nil || m.HistorySteps() == nil || m.Settings.Summarizer != memory.Builtin {
		return &historyWriter{}
	}
	w := &historyWriter{writtenHistories: writtenHistories{policy: m.Policy}, earlier: s.latest.Load(), shared: s}
	// The way of counting changes no text, but it does change the bill of its call.
	if w.earlier == nil || w.earlier.policy.Settings.Counting != m.Settings.Counting {
		return w
	}
	for _, step := range m.HistorySteps() {
		if policy.SameHistory(step.Name, m.Policy, w.earlier.policy) {
			w.reused = append(w.reused, step.Name)
		}
	}
	return w
}

// updateMemory is Turn.UpdateMemory.
func (w *historyWriter) updateMemory(ctx context.Context, roles memory.Roles, t memory.Turn) memory.Turn {
	var known []memory.Update
	for _, step := range w.reused {
		if u := memory.UpdateBy(step, w.earlier.byTurn[t.Number()-1]); u != nil {
			t.After, known = t.After.With(*u), append(known, *u)
		}
	}
	t = t.UpdateMemory(ctx, roles)
	t.Updates = append(t.Updates, known...)
	position := func(u memory.Update) int { return slices.Index(t.After.Steps, t.After.Step(u.Step)) }
	slices.SortFunc(t.Updates, func(a, b memory.Update) int { return position(a) - position(b) }) // as if all had been written here
	if w.shared != nil {
		w.byTurn = append(w.byTurn, slices.DeleteFunc(slices.Clone(t.Updates), func(u memory.Update) bool { return u.Step == memory.SummaryStep }))
	}
	return t
}

// finish takes the end of a replay that has run every turn.
func (w *historyWriter) finish() {
	if w.shared != nil {
		w.shared.latest.Store(&writtenHistories{policy: w.policy, byTurn: w.byTurn})
	}
}
