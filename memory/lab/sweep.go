package lab

import (
	"context"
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
	base.Strategy, base.Recall, base.Entities, base.ResetEvery = "buffer", 0, false, 0
	return Sweep{all, base, &Findings{}}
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

// Run replays with each of the settings that are left, and calls progress, one at a time, after each.
// It stops at the first replay that a model's failure leaves unfinished.
func (b *Bench) Run(ctx context.Context, s Sweep, progress func()) error {
	left := s.Left()
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	if CallsRealModels(left...) {
		workers.SetLimit(1) // so that each finds what the ones before have cached
	}
	var reporting sync.Mutex
	for _, settings := range left {
		workers.Go(func() error {
			result, err := b.try(ctx, settings)
			if err != nil {
				return err
			}
			s.Findings.add(result)
			reporting.Lock()
			defer reporting.Unlock()
			progress()
			return nil
		})
	}
	return workers.Wait()
}

func (b *Bench) try(ctx context.Context, settings memory.Settings) (Result, error) {
	var m meter
	cause := ""
	o, err := b.play(ctx, settings, b.freshCrew().Roles(model.MayCall), func(t memory.Turn, p memory.Prompt) {
		if m.add(t, p); cause == "" && t.Warning() != "" {
			cause = t.Warning()
		}
	})
	if err != nil {
		return Result{}, err
	}
	if err := o.Unfinished(); err != nil {
		return Result{}, memory.ModelError(fmt.Sprintf("the sweep stopped at %s: %v. %s", settings.Label(), err, cause))
	}
	return Result{settings, o.Kept(), len(o.Probes), m.Bill}, nil
}
