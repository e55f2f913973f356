package memory

import (
	"context"
	"errors"
	"slices"
	"time"

	"memplay/memory/conversation"
)

// Purpose says what a call was for.
type Purpose string

// The purposes on a bill. A step that writes may have one of its own.
const (
	ForReply     Purpose = "reply"
	ForAgent     Purpose = "agent" // a step before the reply
	ForSummary   Purpose = "summary"
	ForEmbedding Purpose = "embedding"
	ForCommand   Purpose = "command" // one that the user's own memory says that it made
	ForTest      Purpose = "test"    // of a model that is being connected
	ForOther     Purpose = "other"   // a recorded application's, such as for a title or by a sub-agent
)

// These are the values of Call.Model for a reply that came from a file or a recording.
const (
	Scripted = "scripted"
	Imported = "imported"
	Watched  = "watched"
)

// Call is one line of the bill. A call that never reached the model, or that the provider refused, has no tokens.
type Call struct {
	Purpose      Purpose            `json:"purpose"`
	Model        string             `json:"model"`
	InputTokens  int                `json:"input_tokens"`
	OutputTokens int                `json:"output_tokens"`
	Cached       bool               `json:"cached"`
	Usage        conversation.Usage `json:"usage,omitzero"`
	Took         time.Duration      `json:"nanoseconds,omitempty"`
	Truncated    bool               `json:"truncated,omitempty"`
	Filtered     bool               `json:"filtered,omitempty"`
	Failure      string             `json:"error,omitempty"`
	// CutByBudget is true if it was truncated at a budget's limit.
	CutByBudget bool `json:"cut_by_budget,omitempty"`
	// OverBudget is true if the failure was for want of budget.
	OverBudget bool `json:"over_budget,omitempty"`
	// Retried is the attempt before the last one, if the call was made more than once.
	Retried *Attempt `json:"retried,omitempty"`
}

// Attempt is a try at a call that failed and was repeated. It is never written to.
type Attempt struct {
	Failure string        `json:"error"`
	Took    time.Duration `json:"nanoseconds"`
	// Delivered is true if the provider took the request. It then charges for InputTokens, which is our count.
	Delivered   bool `json:"delivered,omitempty"`
	InputTokens int  `json:"input_tokens,omitempty"`
	// Usage is what the provider reported for an attempt that it answered, but not to the end.
	Usage   conversation.Usage `json:"usage,omitzero"`
	Earlier *Attempt           `json:"earlier,omitempty"`
}

// WithInput sets InputTokens on each attempt that reached the provider. delivered says whether the last attempt did.
func (c Call) WithInput(tokens int, delivered bool) Call {
	if delivered {
		c.InputTokens = tokens
	}
	c.Retried = c.Retried.withInput(tokens)
	return c
}

func (a *Attempt) withInput(tokens int) *Attempt {
	if a == nil {
		return nil
	}
	counted := *a
	counted.Earlier = a.Earlier.withInput(tokens)
	if a.Delivered {
		counted.InputTokens = tokens
	}
	return &counted
}

// RetriedTokens is what the attempts before the last one cost.
func (c Call) RetriedTokens() (tokens int) {
	for a := c.Retried; a != nil; a = a.Earlier {
		tokens += a.InputTokens
	}
	return tokens
}

// Attempts returns a line of the bill for each time that the model was asked, oldest first. The last has the call's outcome.
func (c Call) Attempts() []Call {
	var failed []Call
	for a := c.Retried; a != nil; a = a.Earlier {
		failed = append(failed, Call{
			Purpose: c.Purpose, Model: c.Model, InputTokens: a.InputTokens, Usage: a.Usage, Took: a.Took, Failure: a.Failure,
		})
		c.Took -= a.Took
	}
	slices.Reverse(failed)
	c.Retried = nil
	return append(failed, c)
}

// stoppedFailure is stored with the call, so it is part of the format.
const stoppedFailure = "the call was stopped"

// Stopped reports whether the user ended the call before it had a usable answer.
func (c Call) Stopped() bool { return c.Failure == stoppedFailure }

// FailureOf words a call's error, which may be nil, as Call.Failure holds it.
func FailureOf(err error) string {
	switch {
	case errors.Is(err, context.Canceled):
		return stoppedFailure
	case err != nil:
		return err.Error()
	}
	return ""
}

// ForMemory reports whether the call served memory rather than a reply.
func (c Call) ForMemory() bool { return c.Purpose != ForReply && c.Purpose != ForAgent }

// Recorded reports whether the call stands for a reply that came from a file or a recording.
func (c Call) Recorded() bool {
	return c.Model == Scripted || c.Model == Imported || c.Model == Watched
}

// Spent reports whether we asked a real model.
func (c Call) Spent() bool {
	return c.Model != Builtin && c.Purpose != ForCommand && !c.Recorded() && !c.Cached && c.Failure != string(ErrGaveUp)
}

// Tokens is input and output together, by our count.
func (c Call) Tokens() int { return c.InputTokens + c.OutputTokens }

// inputLooksCut reports whether the provider counted so much less than we sent
// that it probably dropped part of the prompt. Vocabularies alone differ by less.
func (c Call) inputLooksCut() bool {
	theirs, ours := c.Usage.InputTokens, c.InputTokens
	return theirs > 0 && ours-theirs >= 32 && theirs*5 < ours*4
}

func newCall(purpose Purpose, model string, started time.Time, c Completion, err error) Call {
	return Call{
		Purpose: purpose, Model: model, Cached: c.Cached, Usage: c.Usage, Took: time.Since(started),
		Truncated: c.Truncated, CutByBudget: c.CutByBudget, Filtered: c.Filtered, Retried: c.Retried,
		Failure: FailureOf(err), OverBudget: errors.Is(err, ErrOverBudget),
	}
}
