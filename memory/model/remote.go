package model

import (
	"context"
	"errors"
	"math"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/sashabaranov/go-openai"

	"memplay/memory"
)

const (
	maxAttempts = 3
	// retryBudget also caps a Retry-After: a person is waiting, and can retry by hand.
	retryBudget = 30 * time.Second
)

var errSilent = errors.New("the provider went silent")

// remote is a real model behind a chat completions endpoint.
type remote struct {
	spec     string
	provider provider
	base     *url.URL
	key      string
	dialect  dialect
	timeout  time.Duration
}

// complete retries only until the provider accepts the request, so nothing is paid for twice.
func (r *remote) complete(ctx context.Context, req Request, progress func(string)) (memory.Completion, error) {
	body := r.dialect.body(req)
	var (
		answer  memory.Completion
		failure error
	)
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		wire := &wire{body: body}
		answer, failure = r.attempt(ctx, wire, progress)
		return struct{}{}, wire.retryAdvice(failure)
	}, backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(retryBudget))

	if failure != nil && ctx.Err() != nil {
		return answer, ctx.Err()
	}
	return answer, r.explain(failure)
}

func (r *remote) attempt(ctx context.Context, w *wire, progress func(string)) (memory.Completion, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(r.timeout, func() { cancel(errSilent) })
	defer watchdog.Stop()

	config := openai.DefaultConfig(r.key)
	config.BaseURL, config.HTTPClient = r.base.String(), w
	config.EmptyMessagesLimit = math.MaxUint32 // keep-alive comments are the watchdog's business

	var reply streamedReply
	stream, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{Model: r.dialect.model})
	if err == nil {
		defer stream.Close()
		err = reply.read(stream, w, func() {
			watchdog.Reset(r.timeout)
			progress(reply.completion().Text)
		})
	}
	if err != nil && errors.Is(context.Cause(ctx), errSilent) {
		err = errSilent
	}
	return reply.completion(), err
}
