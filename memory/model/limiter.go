package model

import (
	"context"
	"errors"
	"strings"

	"memplay/memory"
	"memplay/memory/text/tokens"
)

// Limiter queues the requests to real models, and keeps them within a budget. A call that is retried asks it each time.
type Limiter interface {
	// Admit waits for the call's turn and sets tokens aside for it. It may allow less output than is asked for.
	// done must be called with what the call used.
	Admit(ctx context.Context, input, output int) (allowed int, done func(used int), err error)
	// Presents reports whether the calls are for the person who runs the server, and so can mend its keys and addresses.
	Presents() bool
}

// BudgetError is a Limiter's refusal. Its text is fit to show.
type BudgetError string

func (e BudgetError) Error() string { return string(e) }

// Is lets the core recognise the error.
func (BudgetError) Is(target error) bool { return target == error(memory.ErrOverBudget) }

// model returns an offered model, whose calls go through the limiter if there is one.
func (c Client) model(spec string) (Model, error) {
	m, err := c.Catalog.Get(spec)
	if unlimited, ok := m.(roles); ok && c.Limiter != nil {
		return roles{completer: limited{completer: unlimited.completer, limiter: c.Limiter}, spec: spec}, nil
	}
	return m, err
}

type limited struct {
	completer
	limiter Limiter
}

// envelope is a little more than any provider adds to a message.
const envelope = 8

// inputTokens estimates a request for a model whose vocabulary is not known.
func inputTokens(r Request) int {
	input := tokens.O200K.CountLines(r.Tools())
	for _, m := range r.Messages() {
		input += tokens.O200K.CountLines(m.Content+m.ToolCalls.String()) + envelope
	}
	return input
}

func (l limited) complete(ctx context.Context, r Request, progress func(string)) (memory.Completion, *httpAttempt, error) {
	input, sampling := inputTokens(r), r.Sampling()
	asked := sampling.MaxTokens
	allowed, done, err := l.limiter.Admit(ctx, input, asked)
	if err != nil {
		return memory.Completion{}, nil, err
	}
	used, events := input+allowed, 0
	defer func() { done(used) }()
	sampling.MaxTokens = allowed
	answer, attempt, err := l.completer.complete(ctx, resampled{Request: r, sampling: sampling}, func(text string) {
		events++
		progress(text)
	})

	// The provider's count is what is paid for. Without it, a request that was delivered has had its input read,
	// and each event of its stream holds a token at the least, even if that is reasoning which is not in the text.
	used = answer.Usage.InputTokens + answer.Usage.OutputTokens
	switch {
	case used > 0 || !attempt.delivered():
	case errors.Is(context.Cause(ctx), errFull): // hanging up forgoes the count of any reasoning that was not streamed
		used = input + allowed
	default:
		used = input + min(allowed, max(events, tokens.O200K.Count(answer.Text)))
	}
	// Half a reply is worth having, but half a summary must not be cached as the answer.
	answer.CutByBudget = answer.Truncated && allowed < asked
	if _, isReply := r.(memory.Prompt); err == nil && !isReply && answer.CutByBudget {
		err = BudgetError("the token budget allowed too few tokens for the model to finish")
	}
	return answer, attempt, adviceFor(l.limiter, err)
}

// adviceFor replaces the advice in a failure if it is to check what a participant cannot reach.
func adviceFor(limiter Limiter, err error) error {
	failure, isFailure := errors.AsType[memory.ModelError](err)
	advice := strings.LastIndex(string(failure), "; check ")
	if !isFailure || advice < 0 || limiter.Presents() || strings.HasSuffix(string(failure), checkRequest) {
		return err
	}
	return failure[:advice] + "; try again, tell the presenter, or choose the built-in model"
}

type resampled struct {
	Request
	sampling memory.Sampling
}

func (r resampled) Sampling() memory.Sampling { return r.sampling }

// embedLimited is one attempt at an embedding, through a limiter that may be nil.
func (m *openAIModel) embedLimited(ctx context.Context, limiter Limiter, texts []string) (embedded, *httpAttempt, error) {
	if limiter == nil {
		return m.embedOnce(ctx, texts)
	}
	used := 0
	for _, text := range texts {
		used += tokens.O200K.Count(text)
	}
	_, done, err := limiter.Admit(ctx, used, 0)
	if err != nil {
		return embedded{}, nil, err
	}
	defer func() { done(used) }()
	e, attempt, err := m.embedOnce(ctx, texts)
	if e.usage.InputTokens > 0 || !attempt.delivered() {
		used = e.usage.InputTokens
	}
	return e, attempt, adviceFor(limiter, err)
}
