package model

import (
	"cmp"
	"context"
	"encoding/json"

	"memplay/memory"
)

// resendPurpose keeps the keys of these answers apart from all others. It is part of the stored format.
const resendPurpose memory.Purpose = "resend"

// ResendKey names the answer to a recorded request. Prompts that send the same have the same key.
func ResendKey(p memory.Prompt) string {
	messages, _ := json.Marshal(p.Messages()) // strings always encode
	texts := []string{string(messages), p.Tools()}
	return callKey{Model: p.Memory.Settings.Model, Purpose: resendPurpose, Texts: texts, Sampling: p.Sampling()}.hash()
}

// Resent returns the cached answer to a request that was sent again, or nil.
func (c Client) Resent(ctx context.Context, p memory.Prompt) (answer *memory.Completion, err error) {
	stored, err := c.lookUp(ctx, ResendKey(p))
	if stored == nil {
		return nil, err
	}
	answer = &memory.Completion{Cached: true}
	return answer, json.Unmarshal(stored, answer)
}

// ErrNotReal refuses to send a request again to the built-in model.
const ErrNotReal = memory.InputError("the built-in model cannot call tools or stand for yours; name a real one with --model")

// Resend puts a recorded request to the settings' model, which may answer with tool calls. It fails unless the answer is whole,
// and caches one that is.
func (c Client) Resend(ctx context.Context, p memory.Prompt) (memory.Completion, error) {
	if cached, err := c.Resent(ctx, p); cached != nil || err != nil {
		return *cmp.Or(cached, &memory.Completion{}), err
	}
	chosen, err := c.model(p.Memory.Settings.Model)
	realModel, isReal := chosen.(roles)
	if !isReal {
		return memory.Completion{}, cmp.Or[error](err, ErrNotReal)
	}
	sampling := p.Sampling()
	sampling.MayCallTools = true
	answer, err := realModel.callForMemory(ctx, wholeAnswerRequest{resampled{Request: p, sampling: sampling}})
	if err == nil {
		value, _ := json.Marshal(answer) // strings and numbers always encode
		c.keep(ctx, ResendKey(p), value)
	}
	return answer, err
}

// wholeAnswerRequest is one of which no part of an answer is enough.
type wholeAnswerRequest struct{ resampled }

func (wholeAnswerRequest) Fills(string) bool { return false }
