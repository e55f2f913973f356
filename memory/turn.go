package memory

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"memplay/memory/prose"
)

// Turn is one exchange, with the memory on either side of it.
type Turn struct {
	Before, After Memory
	Parts         Parts // of the prompt that was sent
	FullHistory   int   // that prompt's total, had it held every message
	Call          Call  // for the reply
	Stopped       bool
	Fold          *Summary // the turn's summary call, if it made one, failed or not
}

// Ask gets a reply to input and appends the exchange. Settle then completes the turn.
// Cancelling ctx keeps the text so far as a stopped reply. On an error only Call is set.
func (m Memory) Ask(ctx context.Context, model Replier, input string, progress func(text string)) (Turn, error) {
	question := NewMessage(User, input)
	prompt, started := m.Prompt(question), time.Now()
	answer, err := model.Reply(ctx, prompt, func(text string) { progress(m.Settings.ownReply(text)) })

	reply := NewMessage(Assistant, m.Settings.ownReply(answer.Text))
	stopped := errors.Is(err, context.Canceled) && !reply.blank()
	switch {
	case stopped:
		err = nil
	case err == nil && reply.blank() && answer.Truncated:
		err = ModelError("the model used up the longest reply before it wrote any answer; raise max_reply")
	case err == nil && reply.blank():
		err = ModelError("the model answered with nothing; try again, or check that the prompt fits its context")
	}
	call := newCall(ForReply, m.Settings.Model, started, answer, err)
	if err == nil || answer != (Completion{}) {
		call.InputTokens, call.OutputTokens = prompt.Parts.Total(), m.Settings.Encoding.Count(answer.Text)
	}
	if err != nil {
		return Turn{Call: call}, err
	}
	turn := m.Record(m.Transcript.Append(question, reply))
	turn.Call, turn.Stopped = call, stopped
	return turn, nil
}

// ownReply drops what a model that continues a text transcript writes around its answer.
func (s *Settings) ownReply(text string) string {
	if s.Format == FormatText {
		text, _, _ = strings.Cut("\n"+strings.TrimSpace(text), humanLine)
		text = strings.TrimPrefix(text, "\n"+replyCue)
	}
	return strings.TrimSpace(text)
}

// Record takes the next turn from t, which must extend m's transcript, and bills
// its reply as if a model had written it. Settle then completes the turn.
func (m Memory) Record(t Transcript) Turn {
	t = t[:len(m.Transcript)+2]
	turn := Turn{Before: m, After: m.advance(t)}
	turn.Parts = turn.Prompt().Parts
	turn.FullHistory = Memory{Settings: m.Settings, Transcript: m.Transcript}.Prompt(turn.Input()).Parts.Total()
	turn.Call = Call{
		Purpose:      ForReply,
		Model:        Scripted,
		InputTokens:  turn.Parts.Total(),
		OutputTokens: turn.Reply().count(m.Settings.Encoding, bare),
	}
	return turn
}

// Settle folds everything that is pending into the summary, in one call.
// If the call fails, the messages stay pending for the next turn.
func (t Turn) Settle(ctx context.Context, model Summarizer) Turn {
	t.After, t.Fold = t.After.Fold(ctx, model, t.After.WindowStart)
	return t
}

// Number counts turns from 1.
func (t Turn) Number() int { return t.After.Transcript.Turns() }

// Input is the user's message.
func (t Turn) Input() *Message { return t.After.Transcript[len(t.Before.Transcript)] }

// Reply is the answer to Input.
func (t Turn) Reply() *Message { return t.After.Transcript[len(t.Before.Transcript)+1] }

// Prompt is the prompt that the turn sent.
func (t Turn) Prompt() Prompt { return t.Before.Prompt(t.Input()) }

// Calls lists what the turn cost.
func (t Turn) Calls() []Call {
	if t.Fold == nil {
		return []Call{t.Call}
	}
	return []Call{t.Call, t.Fold.Call}
}

// Warning says why memory could not be updated, or is empty.
func (t Turn) Warning() string {
	if t.Fold == nil || !t.Fold.Failed() {
		return ""
	}
	return fmt.Sprintf("The summary was not updated: %s. The old summary and %s stay in the prompt, and the next turn tries again.",
		t.Fold.Call.Failure, prose.Count(t.After.PendingCount(), "pending message"))
}

// Notice says that the provider seems to have dropped part of a prompt, or is empty.
func (t Turn) Notice() string {
	for _, c := range t.Calls() {
		if c.shortfall() {
			return fmt.Sprintf("The provider counted %s in the %s call, where we sent %s. It has probably dropped the oldest messages to fit its context; raise the context size (for Ollama, OLLAMA_CONTEXT_LENGTH) or lower the limit.",
				prose.Count(c.Usage.InputTokens, "token"), c.Purpose, prose.Number(c.InputTokens))
		}
	}
	return ""
}
