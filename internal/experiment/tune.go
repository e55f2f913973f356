package experiment

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/lab"
)

// WithFindings returns a sweep with whatever results it has already.
func (e *Experiment) WithFindings(sweep lab.Sweep) lab.Sweep {
	sweep.Findings = e.cache.findingsOn(e.key)
	return sweep
}

// Tune tries the settings of a sweep that have no result yet. If those need more calls than are confirmed,
// it tries only the settings that need none, and returns the number of calls to confirm.
func (e *Experiment) Tune(ctx context.Context, sweep lab.Sweep, terms Terms) (toConfirm int, err error) {
	left := sweep.Left()
	if len(left) == 0 {
		return 0, nil
	}
	calls, err := e.replayer.Forecast(ctx, left...)
	if err != nil {
		return 0, err
	}
	if calls > terms.Confirmed {
		return calls, e.replayer.Run(ctx, sweep.WithoutCalls(), func() {})
	}
	return 0, e.runSweep(ctx, sweep, calls, terms)
}

func (e *Experiment) runSweep(ctx context.Context, sweep lab.Sweep, mostCalls int, terms Terms) error {
	start := Progress{MostCalls: mostCalls, Done: sweep.Done(), Total: len(sweep.All)}
	// The baseline and the current settings are the first to run, and are steps only if the sweep names them.
	uncounted := len(slices.DeleteFunc(sweep.Left(), func(s memory.Settings) bool { return slices.Contains(sweep.All, s) }))
	return e.perform(ctx, terms.Report, start, func(stepDone func()) error {
		return e.replayer.Run(ctx, sweep, func() {
			if uncounted > 0 {
				uncounted--
			} else {
				stepDone()
			}
		})
	})
}
