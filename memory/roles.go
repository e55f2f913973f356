package memory

import (
	"context"
	"errors"

	"memplay/memory/conversation"
)

// Roles is everything outside the core that a turn can call on. A role that the settings do not use may be nil.
type Roles struct {
	Replier   Replier
	Writer    Writer
	Retriever Retriever
	Searcher  Searcher
	// Wrote is told of each call that the Writer answered or failed, as it ends.
	Wrote func(Update)
}

// Replier answers a prompt.
type Replier interface {
	// Reply calls progress with all the text so far, each time that it grows.
	// If it fails, the completion holds the text that had arrived.
	Reply(ctx context.Context, p Prompt, progress func(text string)) (Completion, error)
}

// Writer answers what steps ask for, such as the next version of a summary.
type Writer interface {
	Write(ctx context.Context, r WriteRequest) (Completion, error)
}

// Retriever ranks past exchanges. It cannot fail, because keywords are always there to fall back on.
type Retriever interface {
	Rank(ctx context.Context, q Query) Ranking
}

// Searcher is the agent's tool. Its errors are shown and stored, so they hold no key or address.
type Searcher interface {
	// Search returns passages, one a line, or nothing.
	Search(ctx context.Context, query string) (string, error)
	Source() string
}

// ErrNotCached comes from a Writer that may not call its model and has no stored answer.
var ErrNotCached = errors.New("the answer needs a call to the model")

// ModelError is a failed model call. Its text says what to check, and holds no key or address.
type ModelError string

func (e ModelError) Error() string { return string(e) }

// ErrGaveUp stands for a call that was not made, because the last five of its kind failed.
// Only a replay can get this error, because nothing else makes so many calls with the same Roles.
const ErrGaveUp = ModelError("the model was not asked again after five failures in a row")

// Completion is what a model answered.
type Completion struct {
	Text      string             `json:"text"`
	Usage     conversation.Usage `json:"usage,omitzero"`
	Truncated bool               `json:"truncated,omitempty"` // the model ran into its token limit
	Filtered  bool               `json:"filtered,omitempty"`  // the provider's content filter ended the answer
	Cached    bool               `json:"-"`
	// CutByBudget is true if the answer was truncated at a budget's limit, and not at the request's own.
	CutByBudget bool `json:"cut_by_budget,omitempty"`
	// ToolCalls is nil unless the request's sampling had MayCallTools.
	ToolCalls *conversation.ToolCalls `json:"tool_calls,omitempty"`
	// Caveat says how the model had to be asked otherwise than an application would ask it, or is empty.
	Caveat string `json:"caveat,omitempty"`
	// Retried holds the attempts that failed first. It is set even if the last one failed too.
	Retried *Attempt `json:"-"`
	// Delivered is true if the last attempt failed after the provider had taken the request.
	Delivered bool `json:"-"`
}

// reachedModel reports whether a call that failed had reached the model.
func (c Completion) reachedModel() bool {
	c.Retried = nil
	return c != Completion{}
}

// Sampling holds the parameters of one model call.
type Sampling struct {
	MaxTokens   int
	Temperature Optional[float64]
	TopP        Optional[float64]
	TopK        Optional[int]
	Stop        []string
	// LowEffort asks a model that reasons to do little of it. It is no part of a cached answer's key.
	LowEffort bool `json:"-"`
	// Schema is the JSON schema that a server with structured output holds the answer to, or is empty. Only replies have one.
	Schema string `json:"-"`
	// MayCallTools lets the model answer with calls to the request's tools. We never run them.
	MayCallTools bool `json:"-"`
}
