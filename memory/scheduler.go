package memory

import (
	"context"
	"time"
)

// Scheduler shares the processor between people's long jobs. It waits until the caller may run, and release lets the next one run.
// A nil Scheduler never waits.
type Scheduler func(context.Context) (release func(), err error)

// TimeSlice is how long a job runs before it waits again. It is short, so that a small job gets through quickly beside a large one.
const TimeSlice = 3 * time.Millisecond

// Each runs step for each index below n, until one fails or ctx ends.
func (s Scheduler) Each(ctx context.Context, n int, step func(i int) error) (err error) {
	for i := 0; i < n && err == nil; {
		i, err = s.runSlice(ctx, i, n, step)
	}
	return err
}

// runSlice runs the steps from index i for one TimeSlice, and at least one of them.
func (s Scheduler) runSlice(ctx context.Context, i, n int, step func(int) error) (next int, err error) {
	if s != nil {
		release, err := s(ctx)
		if err != nil {
			return i, err
		}
		defer release()
	}
	for start := time.Now(); ; {
		if err := ctx.Err(); err != nil {
			return i, err
		}
		err := step(i)
		i++
		if err != nil || i == n || time.Since(start) >= TimeSlice {
			return i, err
		}
	}
}
