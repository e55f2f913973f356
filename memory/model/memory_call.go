package model

import (
	"context"
	"errors"
	"time"

	"memplay/internal/modeltable"
	"memplay/memory"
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
	errNoRoom   = memory.ModelError("the model ran out of tokens before it had finished")
)

// callForMemory fails unless the answer is whole. If the model runs out of tokens, it is asked once more with far more of them.
func (m roles) callForMemory(ctx context.Context, r memoryRequest) (memory.Completion, error) {
	isBrokenOff := func(answer memory.Completion) bool { return answer.Truncated && !r.Fills(answer.Text) }
	started := time.Now()
	answer, err := m.call(ctx, r, func(string) {})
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
		answer, err = m.call(ctx, resampled{Request: r, sampling: sampling}, func(string) {})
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

// attemptsAfter joins two lists of attempts, of which the later may be nil.
func attemptsAfter(earlier, later *memory.Attempt) *memory.Attempt {
	if later == nil {
		return earlier
	}
	joined := *later
	joined.Earlier = attemptsAfter(earlier, later.Earlier)
	return &joined
}
