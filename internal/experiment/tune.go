package experiment

import (
	"context"

	"memplay/memory"
	"memplay/memory/lab"
)

// Sweep returns the sweep of some settings, with whatever results it has already. Its baseline has the rest of base.
func (e *Experiment) Sweep(all []memory.Settings, base memory.Settings) lab.Sweep {
	sweep := lab.NewSweep(all, base)
	sweep.Findings = e.cache.findingsOn(e.key)
	return sweep
}

// Tune tries the settings of a sweep that have no result yet. If those need more calls than are confirmed,
// it tries only the settings that need none, and returns the number of calls to confirm.
func (e *Experiment) Tune(ctx context.Context, sweep lab.Sweep, run Run) (toConfirm int, err error) {
	left := sweep.Left()
	if len(left) == 0 || len(e.Facts()) == 0 {
		return 0, nil
	}
	calls, err := e.replayer.Forecast(ctx, left...)
	if err != nil {
		return 0, err
	}
	if calls > run.Confirmed {
		return calls, e.replayer.Run(ctx, sweep.WithoutCalls(), func() {})
	}
	return 0, e.runSweep(ctx, sweep, calls, run)
}

func (e *Experiment) runSweep(ctx context.Context, sweep lab.Sweep, mostCalls int, run Run) error {
	start := Progress{MostCalls: mostCalls, Done: sweep.Done(), Total: len(sweep.All)}
	counted := start.Done
	return e.perform(ctx, run, start, func(stepDone func()) error {
		// The baseline counts as a step only if the sweep lists it. No step counts as done until the baseline has its result.
		return e.replayer.Run(ctx, sweep, func() {
			for done := sweep.Done(); counted < done; counted++ {
				stepDone()
			}
		})
	})
}
