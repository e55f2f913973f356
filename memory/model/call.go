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

// attemptFunc makes one request. Its error is fit to show, or is the context's.
// The httpAttempt says how far the request got, and is nil if a limiter refused it.
type attemptFunc func(context.Context) (*httpAttempt, error)

// retry repeats an attempt until the provider starts to answer, or a retry cannot help.
// It returns the attempts before the last, and the error of the last or of the context.
func retry(ctx context.Context, try attemptFunc) (earlier *memory.Attempt, failure error) {
	var (
		last  *memory.Attempt
		tries int
	)
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		var attempt *httpAttempt
		attempt, failure = try(ctx)
		earlier = last
		if attempt == nil || failure == nil {
			return struct{}{}, backoff.Permanent(failure)
		}
		last = &memory.Attempt{Failure: memory.FailureOf(failure), Took: attempt.took, Delivered: attempt.delivered(), Earlier: earlier}
		if !attempt.requestChanged {
			tries++
		}
		if tries == maxAttempts {
			return struct{}{}, backoff.Permanent(failure)
		}
		return struct{}{}, attempt.retryAdvice()
	}, backoff.WithMaxElapsedTime(retryBudget))

	if failure != nil && ctx.Err() != nil {
		return earlier, ctx.Err()
	}
	return earlier, failure
}

// runAttempt runs send with a new httpAttempt, and cancels it if the provider stays silent. Its error is a ModelError.
func (c caller) runAttempt(ctx context.Context, send func(context.Context, *httpAttempt) error) (*httpAttempt, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.timeout, func() { cancel(errSilent) })
	defer watchdog.Stop()

	attempt := &httpAttempt{client: http.DefaultClient, resetTimeout: func() { watchdog.Reset(c.timeout) }}
	started := time.Now()
	attempt.fault = send(ctx, attempt)
	attempt.took = time.Since(started)
	if attempt.fault != nil && errors.Is(context.Cause(ctx), errSilent) {
		attempt.fault = errSilent
	}
	return attempt, c.explain(attempt.fault, attempt)
}
