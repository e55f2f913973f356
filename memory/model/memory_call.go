package model

import (
	"context"
	"errors"
	"time"

	"memplay/memory"
	"memplay/memory/model/modeltable"
)

// memoryRequest asks for a summary or for notes. Part of such an answer must never take the place of a whole one.
type memoryRequest interface {
	Request
	// Fills reports whether a text is all that memory has room for.
	Fills(text string) bool
}

// roomToReason is the output that a second attempt allows. It is what OpenAI advises for a model whose needs are not yet known.
const roomToReason = 25_000

const (
	errFiltered = memory.ModelError("the provider's content filter ended the answer")
	errLooping  = memory.ModelError("the model kept repeating itself")
	errNoRoom   = memory.ModelError("the model ran out of tokens before it had finished")
)

var errFull = errors.New("the answer is all that memory has room for")

// callForMemory fails unless the answer is whole. If the model runs out of tokens, it is asked once more with far more of them.
func (m roles) callForMemory(ctx context.Context, r memoryRequest) (memory.Completion, error) {
	isBrokenOff := func(answer memory.Completion) bool { return answer.Truncated && !r.Fills(answer.Text) }
	started := time.Now()
	answer, err := m.callUntilFull(ctx, r, r.Sampling())
	if err == nil && isBrokenOff(answer) {
		first := &memory.Attempt{
			Failure: string(errNoRoom), Took: time.Since(started), Delivered: true, Usage: answer.Usage, Earlier: answer.Retried,
		}
		for a := answer.Retried; a != nil; a = a.Earlier {
			first.Took -= a.Took
		}
		sampling := r.Sampling()
		sampling.MaxTokens += roomToReason
		if row, _ := modeltable.Of(m.spec); row.MostOutput > 0 {
			sampling.MaxTokens = min(sampling.MaxTokens, row.MostOutput)
		}
		answer, err = m.callUntilFull(ctx, r, sampling)
		answer.Retried = attemptsAfter(first, answer.Retried)
		if failure, ok := errors.AsType[memory.ModelError](err); ok {
			err = errNoRoom + ", and when it was given more, " + failure
		}
	}
	switch {
	case err != nil:
		return answer, err
	case answer.Filtered:
		return answer, errFiltered
	case isBrokenOff(answer):
		return answer, errNoRoom
	}
	return answer, nil
}

// callUntilFull hangs up once the text is a quarter longer than memory has room for. The request's own limit cannot do that,
// because it must leave room for reasoning.
func (m roles) callUntilFull(ctx context.Context, r memoryRequest, sampling memory.Sampling) (memory.Completion, error) {
	callCtx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	const bytesBetweenChecks = 64
	checked := 0
	answer, err := m.call(callCtx, resampled{Request: r, sampling: sampling}, func(text string) {
		if len(text) < checked+bytesBetweenChecks {
			return
		}
		checked = len(text)
		if r.Fills(text[:len(text)*4/5]) {
			hangUp(errFull)
		}
	})
	if err != nil && errors.Is(context.Cause(callCtx), errFull) && ctx.Err() == nil {
		answer.Truncated, answer.Delivered, err = true, false, nil
	}
	return answer, err
}

// attemptsAfter joins two lists of attempts, of which the later may be nil.
func attemptsAfter(earlier, later *memory.Attempt) *memory.Attempt {
	if later == nil {
		return earlier
	}
	joined := *later
	joined.Earlier = attemptsAfter(earlier, later.Earlier)
	return &joined
}
