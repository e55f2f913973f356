package model

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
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
// It returns what the last attempt did, and nil, the context's error or a ModelError.
func call[T any](ctx context.Context, c caller, attempt func(context.Context, *wire) (T, error)) (T, error) {
	var (
		w       *wire
		answer  T
		failure error
	)
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		watchdog := time.AfterFunc(c.timeout, func() { cancel(errSilent) })
		defer watchdog.Stop()

		w = &wire{client: http.DefaultClient, heard: func() { watchdog.Reset(c.timeout) }}
		answer, failure = attempt(ctx, w)
		if failure != nil && errors.Is(context.Cause(ctx), errSilent) {
			failure = errSilent
		}
		return struct{}{}, w.retryAdvice(failure)
	}, backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(retryBudget))

	if failure != nil && ctx.Err() != nil {
		return answer, ctx.Err()
	}
	return answer, c.explain(failure, w.secrets)
}
