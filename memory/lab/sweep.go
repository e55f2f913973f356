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

// Sweep is some settings to try, with the results so far. It may be run more than once, and read while it runs.
type Sweep struct {
	all      []memory.Settings
	baseline memory.Settings

	mu      sync.Mutex
	results map[memory.Settings]Result
}

// NewSweep returns a sweep whose baseline is full history with the rest of base.
func NewSweep(all []memory.Settings, base memory.Settings) *Sweep {
	return &Sweep{all: all, baseline: FullHistory(base), results: map[memory.Settings]Result{}}
}

// Left lists the settings that have no result yet, the baseline first.
func (s *Sweep) Left() (left []memory.Settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, settings := range slices.Concat([]memory.Settings{s.baseline}, s.all) {
		if _, done := s.results[settings]; !done && (i == 0 || settings != s.baseline) {
			left = append(left, settings)
		}
	}
	return left
}

// Done counts the settings that have a result.
func (s *Sweep) Done() int { return len(s.Tuning(Goal{}).Results) }

// Tuning judges the results so far.
func (s *Sweep) Tuning(goal Goal) Tuning {
	s.mu.Lock()
	defer s.mu.Unlock()
	baseline, started := s.results[s.baseline]
	t := Tuning{Goal: goal, FullHistory: baseline}
	for _, settings := range s.all {
		if r, done := s.results[settings]; done && started {
			t.Results = append(t.Results, r)
		}
	}
	return t
}

// Run replays with each of the settings that are left, and calls progress, one at a time, after each.
// It stops at the first replay that a model's failure leaves unfinished.
func (b *Bench) Run(ctx context.Context, s *Sweep, spending model.Spending, progress func()) error {
	left := s.Left()
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	if CallsRealModels(left...) {
		workers.SetLimit(1) // so that each finds what the ones before have cached
	}
	var reporting sync.Mutex
	for _, settings := range left {
		workers.Go(func() error {
			result, err := b.try(ctx, settings, spending)
			if err != nil {
				return err
			}
			s.mu.Lock()
			s.results[settings] = result
			s.mu.Unlock()

			reporting.Lock()
			defer reporting.Unlock()
			progress()
			return nil
		})
	}
	return workers.Wait()
}

func (b *Bench) try(ctx context.Context, settings memory.Settings, spending model.Spending) (Result, error) {
	var m meter
	cause := ""
	o, err := b.play(ctx, settings, b.freshCrew().Roles(spending), func(t memory.Turn, p memory.Prompt) {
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
