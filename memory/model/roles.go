package model

import (
	"context"

	"memplay/memory"
)

// Model plays every role that the core has for one.
type Model interface {
	memory.Replier
	memory.Writer
}

// completer is a real model, whatever protocol it speaks.
type completer interface {
	// complete makes one attempt, with no retry. Otherwise its contract is that of memory.Replier.
	complete(ctx context.Context, r Request, progress func(text string)) (memory.Completion, *httpAttempt, error)
}

// roles implements Model by sending each role's request to a real model.
type roles struct {
	completer
	spec string
}

func (m roles) Reply(ctx context.Context, p memory.Prompt, progress func(string)) (memory.Completion, error) {
	return m.call(ctx, p, progress)
}

func (m roles) Write(ctx context.Context, r memory.WriteRequest) (memory.Completion, error) {
	answer, err := m.callForMemory(ctx, r)
	if err == nil && isLooping(answer.Text) {
		err = errLooping
	}
	if err == nil && r.Writes.Check != nil {
		err = r.Writes.Check(r, answer.Text)
	}
	return answer, err
}

func (m roles) call(ctx context.Context, r Request, progress func(string)) (answer memory.Completion, err error) {
	retried, err := retry(ctx, func(ctx context.Context) (attempt *httpAttempt, err error) {
		answer, attempt, err = m.complete(ctx, r, progress)
		answer.Delivered = err != nil && attempt != nil && attempt.delivered()
		return attempt, err
	})
	answer.Retried = retried
	return answer, err
}
