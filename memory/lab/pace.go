package lab

import (
	"context"
	"time"
)

// Pace waits for a turn at the processor, which leave gives back. A nil Pace never waits.
type Pace func(context.Context) (leave func(), err error)

// slice is short, so that a small job gets through quickly beside a large one.
const slice = 3 * time.Millisecond

// Each runs step for each index below n, a few at a turn, until one fails or ctx ends.
func (p Pace) Each(ctx context.Context, n int, step func(i int) error) (err error) {
	for i := 0; i < n && err == nil; {
		i, err = p.turn(ctx, i, n, step)
	}
	return err
}

func (p Pace) turn(ctx context.Context, i, n int, step func(int) error) (next int, err error) {
	if p != nil {
		leave, err := p(ctx)
		if err != nil {
			return i, err
		}
		defer leave()
	}
	for start, first := time.Now(), i; i < n && err == nil && (i == first || time.Since(start) < slice); i++ {
		if err = ctx.Err(); err == nil {
			err = step(i)
		}
	}
	return i, err
}
