package memory

import (
	"context"
	"errors"
	"time"
)

// Usage is the provider's own count for a call, or zero if it gave none.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	CachedTokens int `json:"cached_tokens,omitempty"`
}

// Purpose says what a call was for.
type Purpose string

// The purposes on a bill.
const (
	ForReply     Purpose = "reply"
	ForAgent     Purpose = "agent" // a step before the reply
	ForSummary   Purpose = "summary"
	ForEntities  Purpose = "entities"
	ForEmbedding Purpose = "embedding"
)

// These stand as the model of a reply that came from a file.
const (
	Scripted = "scripted"
	Imported = "imported"
)

// Call is one line of the bill. A call that failed before any answer has no tokens.
type Call struct {
	Purpose      Purpose       `json:"purpose"`
	Model        string        `json:"model"`
	InputTokens  int           `json:"input_tokens"`
	OutputTokens int           `json:"output_tokens"`
	Cached       bool          `json:"cached"`
	Usage        Usage         `json:"usage,omitzero"`
	Took         time.Duration `json:"nanoseconds,omitempty"`
	Truncated    bool          `json:"truncated,omitempty"`
	Failure      string        `json:"error,omitempty"`
}

// ForMemory reports whether the call served memory rather than a reply.
func (c Call) ForMemory() bool { return c.Purpose != ForReply && c.Purpose != ForAgent }

// Recorded reports whether the call stands for a reply that came from a file.
func (c Call) Recorded() bool { return c.Model == Scripted || c.Model == Imported }

// Spent reports whether a real model was asked.
func (c Call) Spent() bool {
	return c.Model != Builtin && !c.Recorded() && !c.Cached && c.Failure != string(ErrGaveUp)
}

// Tokens is input and output together, by our count.
func (c Call) Tokens() int { return c.InputTokens + c.OutputTokens }

// shortfall reports whether the provider counted so much less than we sent
// that it probably dropped part of the prompt. Vocabularies alone differ by less.
func (c Call) shortfall() bool {
	theirs, ours := c.Usage.InputTokens, c.InputTokens
	return theirs > 0 && ours-theirs >= 32 && theirs*5 < ours*4
}

func newCall(purpose Purpose, model string, started time.Time, c Completion, err error) Call {
	call := Call{Purpose: purpose, Model: model, Cached: c.Cached, Usage: c.Usage, Took: time.Since(started), Truncated: c.Truncated}
	switch {
	case errors.Is(err, context.Canceled):
		call.Failure = "the call was stopped"
	case err != nil:
		call.Failure = err.Error()
	}
	return call
}
