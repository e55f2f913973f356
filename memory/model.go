package memory

import (
	"context"
	"errors"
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
