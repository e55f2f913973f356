package memory

import (
	"context"
	"errors"
	"time"
)

// Replier answers a prompt.
type Replier interface {
	// Reply calls progress with all the text so far, each time that it grows.
	// If it fails, the completion holds the text that had arrived.
	Reply(ctx context.Context, p Prompt, progress func(text string)) (Completion, error)
}

// Summarizer writes the next version of a summary.
type Summarizer interface {
	Summarize(ctx context.Context, r SummaryRequest) (Completion, error)
}

// ErrNotCached comes from a Summarizer that may not call its model and has no stored answer.
var ErrNotCached = errors.New("the summary needs a call to the model")

// ModelError is a failed model call. Its text says what to check, and holds no key or address.
type ModelError string

func (e ModelError) Error() string { return string(e) }

// Completion is what a model answered.
type Completion struct {
	Text      string `json:"text"`
	Usage     Usage  `json:"usage,omitzero"`
	Truncated bool   `json:"truncated,omitempty"` // the model ran into its token limit
	Cached    bool   `json:"-"`
}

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
	ForReply   Purpose = "reply"
	ForSummary Purpose = "summary"
)

// Scripted stands as the model of a reply that came from a file.
const Scripted = "scripted"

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

// Tokens is input and output together, by our count.
func (c Call) Tokens() int { return c.InputTokens + c.OutputTokens }

// Shortfall reports whether the provider counted so much less than we sent
// that it probably dropped part of the prompt. Vocabularies alone differ by less.
func (c Call) Shortfall() bool {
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
