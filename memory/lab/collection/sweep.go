package collection

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// SweepFor works out a sweep of the collection, with ranges that suit it in place of the plan's empty lists.
func (c *Collection) SweepFor(plan lab.SweepRequest, base memory.Settings) (lab.Sweep, error) {
	plan.Grid, plan.Program, plan.HasCuts = c.Suited(plan.Grid, base), lab.ProgramOf(c.Survey.Formats), c.Survey.HasCuts
	plan.HasCommand = c.Client.Catalog.OffersCommand()
	sweep, err := plan.Sweep(base, c.Prices, c.Survey.Traffic().HasRecordings)
	sweep.Goal.OfNeeds = c.OfNeeds()
	return sweep, err
}

// Confirm is asked before calls to real models are made, and is told how many there are at most.
type Confirm func(mostCalls int) bool

// Tune runs the replays of a sweep that the finished replays lack, those that need no real model first.
// If their calls are not confirmed, the others are left, and it returns those calls.
// What was finished stays in the finished replays however it ends.
func (c *Collection) Tune(ctx context.Context, sweep lab.Sweep, finished *FinishedReplays, confirm Confirm) (toConfirm model.Expected, err error) {
	for left := finished.Left(sweep); len(left) > 0; left = finished.Left(sweep) { // each round of results may lead to more settings
		batch := slices.DeleteFunc(slices.Clone(left), func(s memory.Settings) bool { return lab.CallsRealModels(s) })
		if len(batch) == 0 {
			expected, err := c.Forecast(ctx, left...)
			if err != nil {
				return toConfirm, err
			}
			if expected.Calls > 0 && !confirm(expected.Calls) {
				return expected, nil
			}
			batch = left
		}
		if err := c.try(ctx, batch, finished); err != nil {
			return toConfirm, err
		}
	}
	return toConfirm, nil
}

// try replays every conversation with each of the settings. A replay whose model fails is left for the next time,
// and the error then describes the first that did.
func (c *Collection) try(ctx context.Context, all []memory.Settings, finished *FinishedReplays) error {
	sums, done := finished.open(all, len(c.Survey.Listed))
	progress := c.startProgress(len(all), done)
	var failures modelFailures
	err := c.each(ctx, all, progress, func(ctx context.Context, j job) error {
		workers, ctx := errgroup.WithContext(ctx)
		workers.SetLimit(max(1, workersFor(all)/len(c.Survey.Listed))) // few conversations would leave cores idle
		for i, s := range all {
			if finished.has(sums[i], j.position) {
				continue
			}
			workers.Go(func() error {
				outcome, err := j.replayer().Try(ctx, c.SettingsFor(j.Scenario, s))
				if err != nil {
					return failures.note(err, c.naming(j, err))
				}
				progress.finish(func() { finished.add(sums[i], j.position, outcome) })
				return nil
			})
		}
		return workers.Wait()
	})
	if errors.Is(err, errModelDown) {
		return failures.first
	}
	return cmp.Or(err, failures.first)
}

// modelFailures counts the replays of a sweep whose model failed.
type modelFailures struct {
	mu    sync.Mutex
	count int
	first error
}

// mostFailures is how many replays may fail before a sweep takes its model to be down.
const mostFailures = 3

var errModelDown = errors.New("the model keeps failing")

// note takes a replay's error, and the same with its conversation's name. It returns nil if the sweep may go on.
func (f *modelFailures) note(err, named error) error {
	if _, modelFailed := errors.AsType[memory.ModelError](err); !modelFailed {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	f.first = cmp.Or(f.first, named)
	if f.count >= mostFailures {
		return errModelDown
	}
	return nil
}

// RequestName names a request of the collection by its conversation and its answer's index in the file.
func (c *Collection) RequestName(r *cost.Request) string {
	return placeName(c.Survey.Listed[r.Conversation].Name, &r.InFile, "")
}

// TuningJSON is the output of tune --json.
type TuningJSON struct {
	lab.TuningJSON
	Skipped []Skipped `json:"skipped"`
	// Asked is nil unless requests were sent again.
	Asked *Asked `json:"ask,omitempty"`
}
