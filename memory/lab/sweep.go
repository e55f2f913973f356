package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"memplay/memory"
	"memplay/memory/model"
)

// Result is what a replay with some settings comes to.
type Result struct {
	Settings     memory.Settings
	Kept, Probes int
	Bill
	Lost Losses
	// Spread is nil for a result on one conversation.
	Spread *Spread
}

// Spread says how a result on several conversations is shared among them.
type Spread struct {
	Conversations int `json:"conversations"`
	// Whole counts those that lost nothing.
	Whole int `json:"conversations_whole"`
	// Unjudged counts those among them that had no probe, and so nothing to lose.
	Unjudged int `json:"conversations_without_probes"`
	// P50 and P95 are the tokens of a conversation that half of them, and 95%, do not exceed.
	P50 int `json:"p50"`
	P95 int `json:"p95"`
}

// Add takes in the result of other conversations. It leaves Settings and Spread as they are.
func (r *Result) Add(other Result) {
	r.Kept += other.Kept
	r.Probes += other.Probes
	for i, n := range other.Lost {
		r.Lost[i] += n
	}
	r.merge(other.Bill)
}

// Findings holds the results on one conversation with one set of facts, for any number of sweeps at once.
type Findings struct {
	mu      sync.Mutex
	results map[memory.Settings]Result
}

func (f *Findings) get(s memory.Settings) (Result, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r, found := f.results[s]
	return r, found
}

func (f *Findings) add(r Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.results == nil {
		f.results = map[memory.Settings]Result{}
	}
	f.results[r.Settings] = r
}

// Sweep is some settings to try. It may be run more than once, and read while it runs.
type Sweep struct {
	All []memory.Settings
	// Baseline is full history, which every result is set against.
	Baseline memory.Settings
	// Current is what the user runs today, or nil.
	Current  *memory.Settings
	Findings *Findings
}

// NewSweep returns a sweep with no findings, whose baseline has the rest of base.
func NewSweep(all []memory.Settings, base memory.Settings) Sweep {
	return Sweep{All: all, Baseline: FullHistory(base), Findings: &Findings{}}
}

// FullHistory is s with every message in every prompt, and no other memory.
func FullHistory(s memory.Settings) memory.Settings {
	s = s.WithoutPreset()
	s.Strategy, s.ResetEvery, s.Clear = "buffer", 0, memory.ClearOff
	return s.WithoutLayers()
}

// Needed lists every setting that the sweep needs a result for, once, the baseline first.
func (s Sweep) Needed() []memory.Settings {
	needed := []memory.Settings{s.Baseline}
	if s.Current != nil && *s.Current != s.Baseline && !slices.Contains(s.All, *s.Current) {
		needed = append(needed, *s.Current)
	}
	return append(needed, slices.DeleteFunc(slices.Clone(s.All), func(settings memory.Settings) bool { return settings == s.Baseline })...)
}

// Left lists those of Needed that have no result yet.
func (s Sweep) Left() []memory.Settings {
	return slices.DeleteFunc(s.Needed(), func(settings memory.Settings) bool {
		_, done := s.Findings.get(settings)
		return done
	})
}

// Done counts the settings that have a result.
func (s Sweep) Done() int { return len(s.Tuning(Goal{}).Results) }

// Tuning judges the results so far. It has none until the baseline is in.
func (s Sweep) Tuning(goal Goal) Tuning { return s.TuningOf(goal, s.Findings.get) }

// TuningOf is Tuning for results that are kept elsewhere.
func (s Sweep) TuningOf(goal Goal, resultOf func(memory.Settings) (r Result, done bool)) Tuning {
	baseline, started := resultOf(s.Baseline)
	t := Tuning{Goal: goal, FullHistory: baseline}
	for _, settings := range s.All {
		if r, done := resultOf(settings); done && started {
			t.Results = append(t.Results, r)
		}
	}
	if s.Current != nil {
		if r, done := resultOf(*s.Current); done {
			t.Current = &r
		}
	}
	return t
}

// WithoutCalls is the part of the sweep that needs no real model.
func (s Sweep) WithoutCalls() Sweep {
	s.All = slices.DeleteFunc(slices.Clone(s.All), func(settings memory.Settings) bool { return CallsRealModels(settings) })
	if s.Current != nil && CallsRealModels(*s.Current) {
		s.Current = nil
	}
	return s
}

// mostFailures is how many settings may fail before a sweep takes its model to be down.
const mostFailures = 3

// Run replays with each of the settings that are left, and calls progress, one at a time, after each. A replay ends at
// its first failed call, which would change its figures, and stays left. The error then describes the first that did.
// A budget that runs out ends the whole sweep.
func (r *Replayer) Run(ctx context.Context, s Sweep, progress func()) error {
	left := s.Left()
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	if CallsRealModels(left...) {
		workers.SetLimit(1) // so that each finds what the ones before have cached
	}
	var (
		reporting sync.Mutex
		failures  []error
	)
	for _, settings := range left {
		workers.Go(func() error {
			result, _, err := r.Try(ctx, settings)
			reporting.Lock()
			defer reporting.Unlock()
			if failure, ok := errors.AsType[memory.ModelError](err); ok {
				message := settings.Label() + " has no result: " + failure.Error() + ". Run again to go on from that call"
				failures = append(failures, memory.ModelError(message))
				if len(failures) < mostFailures {
					return nil
				}
				return failures[0]
			}
			if err == nil {
				s.Findings.add(result)
				progress()
			}
			return err
		})
	}
	err := workers.Wait()
	return cmp.Or(err, cmp.Or(failures...))
}

// Try replays with some settings, and keeps only what they come to. It ends at the first failed call.
func (r *Replayer) Try(ctx context.Context, settings memory.Settings) (Result, []ProbeResult, error) {
	var bill Bill
	billTurn := func(t memory.Turn, cached []int) error {
		bill.add(t, cached)
		for _, call := range t.Calls() {
			if call.OverBudget {
				return model.BudgetError(call.Failure)
			}
			if call.Failure != "" {
				return memory.ModelError(fmt.Sprintf("in turn %d, %s", t.Number(), call.Failure))
			}
		}
		return nil
	}
	roles := r.freshClient().Roles(model.MayCall)
	o, err := r.play(ctx, settings, roles, r.schedulerFor(settings, model.MayCall), billTurn)
	if err == nil {
		err = o.Unfinished()
	}
	result := Result{Settings: settings, Kept: o.Kept(), Probes: len(o.Probes), Bill: bill}
	for _, probe := range o.Probes {
		result.Lost.Count(probe.Cause)
	}
	return result, o.Probes, err
}
