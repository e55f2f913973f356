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

// call retries only until the provider accepts the request, so nothing is paid for twice.
// It returns what the last attempt did, the attempts before it, and nil, the context's error or a ModelError.
func call[T any](ctx context.Context, c caller, attempt func(context.Context, *wire) (T, error)) (T, *memory.Attempt, error) {
	var (
		answer        T
		last, earlier *memory.Attempt
		failure       error
		tries         int
	)
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		watchdog := time.AfterFunc(c.timeout, func() { cancel(errSilent) })
		defer watchdog.Stop()

		w, started := &wire{client: http.DefaultClient, heard: func() { watchdog.Reset(c.timeout) }}, time.Now()
		var err error
		if answer, err = attempt(ctx, w); err != nil && errors.Is(context.Cause(ctx), errSilent) {
			err = errSilent
		}
		failure, earlier = c.explain(err, w.secrets), last
		last = &memory.Attempt{Failure: memory.FailureOf(failure), Took: time.Since(started), Earlier: earlier}
		if !w.changed {
			tries++
		}
		if tries == maxAttempts {
			return struct{}{}, backoff.Permanent(err)
		}
		return struct{}{}, w.retryAdvice(err)
	}, backoff.WithMaxElapsedTime(retryBudget))

	if failure != nil && ctx.Err() != nil {
		return answer, earlier, ctx.Err()
	}
	return answer, earlier, failure
}

// completion is call for a chat completion, which carries its own earlier attempts.
func (c caller) completion(ctx context.Context, attempt func(context.Context, *wire) (memory.Completion, error)) (memory.Completion, error) {
	answer, retried, err := call(ctx, c, attempt)
	answer.Retried = retried
	return answer, err
}
