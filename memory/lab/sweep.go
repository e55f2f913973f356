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

// Left lists the settings that have no result yet, the baseline first.
func (s Sweep) Left() (left []memory.Settings) {
	for i, settings := range slices.Concat([]memory.Settings{s.Baseline}, s.All) {
		if _, done := s.Findings.get(settings); !done && (i == 0 || settings != s.Baseline) {
			left = append(left, settings)
		}
	}
	return left
}

// Done counts the settings that have a result.
func (s Sweep) Done() int { return len(s.Tuning(Goal{}).Results) }

// Tuning judges the results so far. It has none until the baseline is in.
func (s Sweep) Tuning(goal Goal) Tuning {
	baseline, started := s.Findings.get(s.Baseline)
	t := Tuning{Goal: goal, FullHistory: baseline}
	for _, settings := range s.All {
		if r, done := s.Findings.get(settings); done && started {
			t.Results = append(t.Results, r)
		}
	}
	return t
}

// WithoutCalls is the part of the sweep that needs no real model.
func (s Sweep) WithoutCalls() Sweep {
	s.All = slices.DeleteFunc(slices.Clone(s.All), func(settings memory.Settings) bool { return CallsRealModels(settings) })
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
			result, err := r.try(ctx, settings)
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

func (r *Replayer) try(ctx context.Context, settings memory.Settings) (Result, error) {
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
	return Result{Settings: settings, Kept: o.Kept(), Probes: len(o.Probes), Bill: bill}, err
}
