package model

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"memplay/memory"
)

const (
	maxAttempts = 3
	// retryBudget also caps a Retry-After: a person is waiting, and can retry by hand.
	retryBudget = 30 * time.Second
)

var errSilent = errors.New("the provider went silent")

// caller is what calls to a real model share, whatever their protocol.
type caller struct {
	spec    string
	timeout time.Duration
	check   checklist
}

// attempt makes one request. Its error is fit to show, or is the context's.
// The wire says how far the request got, and is nil if a limiter refused it.
type attempt func(context.Context) (*wire, error)

// retry repeats an attempt until the provider starts to answer, or a retry cannot help.
// It returns the attempts before the last, and the error of the last or of the context.
func retry(ctx context.Context, try attempt) (earlier *memory.Attempt, failure error) {
	var (
		last  *memory.Attempt
		tries int
	)
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		var w *wire
		w, failure = try(ctx)
		earlier = last
		if w == nil || failure == nil {
			return struct{}{}, backoff.Permanent(failure)
		}
		last = &memory.Attempt{Failure: memory.FailureOf(failure), Took: w.took, Delivered: w.delivered(), Earlier: earlier}
		if !w.changed {
			tries++
		}
		if tries == maxAttempts {
			return struct{}{}, backoff.Permanent(failure)
		}
		return struct{}{}, w.retryAdvice()
	}, backoff.WithMaxElapsedTime(retryBudget))

	if failure != nil && ctx.Err() != nil {
		return earlier, ctx.Err()
	}
	return earlier, failure
}

// timed runs send on a new wire, and ends it if the provider stays silent. Its error is a ModelError.
func (c caller) timed(ctx context.Context, send func(context.Context, *wire) error) (*wire, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.timeout, func() { cancel(errSilent) })
	defer watchdog.Stop()

	w := &wire{client: http.DefaultClient, heard: func() { watchdog.Reset(c.timeout) }}
	started := time.Now()
	w.fault = send(ctx, w)
	w.took = time.Since(started)
	if w.fault != nil && errors.Is(context.Cause(ctx), errSilent) {
		w.fault = errSilent
	}
	return w, c.explain(w.fault, w)
}
