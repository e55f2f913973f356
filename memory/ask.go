package memory

import (
	"context"
	"errors"
	"strings"
	"time"
)

// Partial is a reply that is under way.
type Partial struct {
	Steps []Step
	// Text gives the answer so far. Picking that out of the output takes time, so it is done only on demand.
	Text func() string
}

// PromptFor builds the prompt for input, searching the past if recall is on.
func (m Memory) PromptFor(ctx context.Context, retriever Retriever, input *Message) Prompt {
	return m.prompt(input, m.Recall(ctx, retriever, m.Query(input.Content)), nil)
}

// Ask gets a reply to input and appends the exchange. UpdateMemory then completes the turn.
// Cancelling ctx keeps the text so far as a stopped reply. On an error the turn holds only its Calls.
func (m Memory) Ask(ctx context.Context, roles Roles, input string, progress func(Partial)) (Turn, error) {
	var (
		p       = m.PromptFor(ctx, roles.Retriever, NewMessage(User, input))
		r       response
		summary string
		err     error
	)
	switch {
	case m.Settings.Agent:
		p, r, err = runAgent(ctx, roles, p, progress)
	case m.AsksForSummary():
		r, err = p.send(ctx, roles.Replier, inlineSoFar, progress)
		if !r.stopped {
			r.text, summary = readInline(r.raw)
		}
	default:
		r, err = p.send(ctx, roles.Replier, strings.TrimSpace, progress)
	}
	if err != nil {
		return Turn{Recall: p.Recall, Steps: p.Steps, Call: r.call}, err
	}

	turn := p.turn(m.Transcript.Append(p.Input, NewMessage(Assistant, r.text)))
	turn.Call, turn.Stopped = r.call, r.stopped
	if r.raw != r.text {
		turn.Raw = r.raw
	}
	if m.AsksForSummary() {
		turn = turn.withInline(summary)
	}
	return turn, nil
}

// Record takes the next turn from t, which must extend m's transcript, and bills
// its reply as if a model had written it. UpdateMemory then completes the turn.
func (m Memory) Record(ctx context.Context, roles Roles, t Transcript) Turn {
	return m.PromptFor(ctx, roles.Retriever, t[len(m.Transcript)]).Record(ctx, roles, t)
}

// Record is Memory.Record for a caller that has built the prompt already: p must be the prompt of t's next turn.
func (p Prompt) Record(ctx context.Context, roles Roles, t Transcript) Turn {
	m := p.Memory
	turn := p.turn(t.UpTo(m.Transcript.Turns() + 1))
	turn.Call = Call{Purpose: ForReply, Model: Scripted, InputTokens: turn.Parts.Total(), OutputTokens: turn.ReplyTokens()}
	if m.AsksForSummary() {
		turn = turn.recordInline(ctx, roles.Summarizer)
	}
	return turn
}

// turn returns the Turn for the last exchange of t, whose prompt was p. The caller fills in the call.
func (p Prompt) turn(t Transcript) Turn {
	return Turn{
		Before: p.Memory, After: p.Memory.advance(t), Recall: p.Recall, Steps: p.Steps, Parts: p.Parts, FullHistory: p.fullHistory(),
	}
}

// response is the outcome of one call to the replying model.
type response struct {
	raw     string
	text    string // the part of raw that is meant for the user
	call    Call
	stopped bool
}

const errEmptyReply = ModelError("the model answered with nothing; try again, or check that the prompt fits its context")

// send makes one call. It fails unless the model wrote something, or was stopped after some of its text.
func (p Prompt) send(ctx context.Context, model Replier, forUser func(raw string) string, progress func(Partial)) (response, error) {
	s, started := p.Memory.Settings, time.Now()
	answer, err := model.Reply(ctx, p, func(text string) {
		progress(Partial{Steps: p.Steps, Text: func() string { return forUser(s.ownReply(text)) }})
	})

	answered := err == nil || answer.reachedModel()
	r := response{raw: s.ownReply(answer.Text)}
	r.text = forUser(r.raw)
	r.stopped = errors.Is(err, context.Canceled) && r.text != ""
	switch {
	case r.stopped:
		err = nil
	case err == nil && r.raw == "" && answer.Truncated:
		err = ModelError("the model used up the longest reply before it wrote any answer; raise max_reply")
	case err == nil && r.raw == "":
		err = errEmptyReply
	}
	r.call = newCall(ForReply, s.Model, started, answer, err).WithInput(p.Parts.Total(), answered)
	r.call.OutputTokens = s.Encoding.Count(answer.Text)
	return r, err
}

// ownReply drops what a model that continues a text transcript writes around its answer.
func (s *Settings) ownReply(text string) string {
	if s.Format == FormatText {
		text, _, _ = strings.Cut("\n"+strings.TrimSpace(text), humanLine)
		text = strings.TrimPrefix(text, "\n"+replyCue)
	}
	return strings.TrimSpace(text)
}
