package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"memplay/memory/text/prose"
)

// Turn is a user's message and all that answers it, with the memory on either side of it.
type Turn struct {
	Before, After Memory
	Recall        *Recall // nil if recall was off
	Steps         []Step  // an agent's calls before the one that answered
	Parts         Parts   // of the prompt that got the reply
	FullHistory   int     // that prompt's total, had it held every message and no other memory
	Call          Call    // for the reply
	Raw           string  // what the model wrote, if the reply is only part of it
	MessageID     string  // the sender's name for the message, if it gave one
	Stopped       bool
	NoSummary     bool // the reply should have brought a summary, and did not

	// EarlierRequests are those before the last, which Parts, FullHistory and Call describe.
	EarlierRequests []Request
	// Prepared is memory as the last request found it, or nil if that is Before.
	Prepared *Preparation
	// Unanswered is true for a last turn that has no recorded reply. It has a prompt, but no request.
	Unanswered bool

	// The calls that updated memory, failed or not. Each is nil if it was not made.
	Fold  *Summary
	Noted *NoteUpdate
}

// UpdateMemory folds everything that is pending into the summary in one call, and lets each layer take the turn in.
// What a failed call leaves undone, the next turn does.
func (t Turn) UpdateMemory(ctx context.Context, roles Roles) Turn {
	t.After, t.Fold = t.After.Fold(ctx, roles.Summarizer, t.After.WindowStart)
	for _, layer := range t.After.ActiveLayers() {
		if layer.afterTurn != nil {
			t = layer.afterTurn(ctx, roles, t)
		}
	}
	return t
}

// WithMemoryUpdate returns the turn as UpdateMemory left it, given the calls that it made. It is safe to repeat.
func (t Turn) WithMemoryUpdate(fold *Summary, noted *NoteUpdate) Turn {
	t.Fold, t.Noted = fold, noted
	if fold != nil {
		t.After = t.After.apply(fold)
	}
	if noted != nil && t.After.NotedTo() < noted.To {
		t.After.Notes = t.After.Notes.With(*noted)
	}
	return t
}

// Number counts turns from 1.
func (t Turn) Number() int { return t.After.Transcript.Turns() }

// Input is the user's message.
func (t Turn) Input() *Message { return t.After.Transcript[len(t.Before.Transcript)] }

// Reply is the assistant's last message in the turn.
func (t Turn) Reply() *Message { return t.After.Transcript.Reply(t.Number()) }

// Messages returns those of the turn, from Input on.
func (t Turn) Messages() []*Message { return t.After.Transcript[len(t.Before.Transcript):] }

// ReplyTokens counts the reply's text.
func (t Turn) ReplyTokens() int { return t.Reply().count(t.Before.Settings.Encoding, bare) }

// Prompt is the prompt that got the reply.
func (t Turn) Prompt() Prompt { return t.StepPrompt(len(t.Steps)) }

// StepPrompt is the prompt of an agent's step, counted from 0.
func (t Turn) StepPrompt(step int) Prompt {
	return t.memoryAt(t.LastRequest()).prompt(t.Input(), t.Recall, t.Steps[:step])
}

// Calls lists what the turn cost, in order.
func (t Turn) Calls() (calls []Call) {
	for request := range len(t.EarlierRequests) + 1 {
		calls = t.appendCallsAt(calls, request+1)
	}
	return calls
}

// CallsAt lists the LiveCalls of the request with a number: its own, those just before it, and for the last one those after the turn.
// With 0 it lists all of them.
func (t Turn) CallsAt(request int) []Call {
	if request == 0 || t.Unanswered {
		return t.LiveCalls()
	}
	return t.appendCallsAt(nil, request)
}

func (t Turn) appendCallsAt(calls []Call, request int) []Call {
	if request == 1 && t.Recall != nil && t.Recall.Embedding != nil {
		calls = append(calls, t.Recall.Embedding.Call)
	}
	addFold := func(fold *Summary) {
		if fold.MadeCall() {
			calls = append(calls, fold.Call)
		}
	}
	if request <= len(t.EarlierRequests) {
		addFold(t.EarlierRequests[request-1].Fold)
		return append(calls, t.EarlierRequests[request-1].Call)
	}
	if t.Prepared != nil {
		addFold(t.Prepared.Fold)
	}
	for _, step := range t.Steps {
		calls = append(calls, step.Call)
	}
	if !t.Unanswered {
		calls = append(calls, t.Call)
	}
	addFold(t.Fold)
	if t.Noted != nil {
		calls = append(calls, t.Noted.Call)
	}
	return calls
}

// Folds lists the turn's attempts at a summary, in order.
func (t Turn) Folds() (folds []*Summary) {
	for _, r := range t.EarlierRequests {
		folds = append(folds, r.Fold)
	}
	if t.Prepared != nil {
		folds = append(folds, t.Prepared.Fold)
	}
	return slices.DeleteFunc(append(folds, t.Fold), func(s *Summary) bool { return s == nil })
}

// LiveCalls is what the turn would cost in an application. That is Calls, except that an unanswered turn costs nothing:
// its calls serve only the probes that come after it.
func (t Turn) LiveCalls() []Call {
	if t.Unanswered {
		return nil
	}
	return t.Calls()
}

// Warning says what memory could not do in this turn, or is empty.
func (t Turn) Warning() string {
	return strings.Join(strings.Fields(t.Recall.Warning()+" "+t.SummaryWarning()+" "+t.NotesWarning()), " ")
}

// SummaryWarning says why the summary was not updated, or is empty.
func (t Turn) SummaryWarning() string {
	switch {
	case t.NoSummary:
		return fmt.Sprintf(
			"The summary was not updated: %s. The answer is kept, and the exchange stays in the window until a reply brings a summary.",
			cmp.Or(t.Call.Failure, "none could be read from the model's output"),
		)
	case t.Fold != nil && t.Fold.Failed():
		return fmt.Sprintf("The summary was not updated: %s. The old summary and %s stay in the prompt, and the next turn tries again.",
			t.Fold.Call.Failure, prose.Count(t.After.PendingCount(), "pending message"))
	}
	return ""
}

// NotesWarning says why the notes were not updated, or is empty.
func (t Turn) NotesWarning() string {
	if t.Noted == nil || t.Noted.Call.Failure == "" {
		return ""
	}
	return "The notes were not updated: " + t.Noted.Call.Failure + ". The old notes stay, and the next turn tries again."
}

// Notice says that the provider seems to have dropped part of a prompt, or is empty.
func (t Turn) Notice() string {
	for _, c := range t.Calls() {
		if c.Purpose != ForEmbedding && c.inputLooksCut() {
			const notice = "The provider counted %s in the %s call, where we sent %s. " +
				"It has probably dropped the oldest messages to fit its context; " +
				"lower the limit, or use a model or a server with a larger context."
			return fmt.Sprintf(notice, prose.Count(c.Usage.InputTokens, "token"), c.Purpose, prose.Number(c.InputTokens))
		}
	}
	return ""
}
