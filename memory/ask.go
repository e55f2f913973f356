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
// Rules that drop messages are applied, but not those that summarise, since that would take a call.
func (m Memory) PromptFor(ctx context.Context, retriever Retriever, input *Message) Prompt {
	return m.promptWithoutCalls(input, m.recallFor(ctx, retriever, input))
}

func (m Memory) promptWithoutCalls(input *Message, recall *Recall) Prompt {
	if !m.dropsOnInput() {
		return m.prompt(input, recall, nil)
	}
	p := m.checkedWith(input).prompt(input, recall, nil)
	p.unrecorded = true
	return p
}

// dropsOnInput reports whether an input can move the window with no call to a model.
func (m Memory) dropsOnInput() bool { return m.Strategy().ByRules && !m.Strategy().Summarizes }

// checkedWith applies the rules as if input had arrived. The transcript of the result ends with a copy of it.
func (m Memory) checkedWith(input *Message) Memory {
	m.Transcript = m.Transcript.withUnrecorded(input)
	m, _ = m.checkBeforeRequest()
	return m
}

// Ask gets a reply to input and appends the exchange. UpdateMemory then completes the turn.
// Cancelling ctx keeps the text so far as a stopped reply. On an error the turn holds only its Calls.
func (m Memory) Ask(ctx context.Context, roles Roles, input string, progress func(Partial)) (Turn, error) {
	message, now := NewMessage(User, input), m
	turn := Turn{Before: m, Recall: m.recallFor(ctx, roles.Retriever, message)}
	var fold *Summary
	if m.Strategy().ByRules {
		now, fold = m.prepare(ctx, roles.Summarizer, m.Transcript.withUnrecorded(message))
	}
	p, r, summary, err := now.prompt(message, turn.Recall, nil).getReply(ctx, roles, progress)
	turn.Steps = p.Steps
	turn.setLastRequest(Request{
		Preparation: Preparation{State: now.State, Fold: fold}, Parts: p.Parts, FullHistory: p.fullHistory(), Call: r.call,
	})
	if err != nil {
		return turn, err
	}

	turn.After = now.advance(m.Transcript.Append(message, NewMessage(Assistant, r.text)), m.WindowStart)
	turn.Stopped = r.stopped
	if r.raw != r.text {
		turn.Raw = r.raw
	}
	if m.AsksForSummary() {
		turn = turn.withInline(summary)
	}
	return turn, nil
}

// getReply returns the prompt that got the reply, which for an agent has its steps, and any summary that came with it.
func (p Prompt) getReply(ctx context.Context, roles Roles, progress func(Partial)) (last Prompt, r response, summary string, err error) {
	switch {
	case p.Memory.Settings.Agent:
		p, r, err = runAgent(ctx, roles, p, progress)
	case p.Memory.AsksForSummary():
		r, err = p.send(ctx, roles.Replier, inlineSoFar, progress)
		if !r.stopped {
			r.text, summary = readInline(r.raw)
		}
	default:
		r, err = p.send(ctx, roles.Replier, strings.TrimSpace, progress)
	}
	return p, r, summary, err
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
		progress(Partial{Steps: p.Steps, Text: func() string { return forUser(p.ownReply(text)) }})
	})

	answered := err == nil || answer.reachedModel()
	r := response{raw: p.ownReply(answer.Text)}
	r.text = forUser(r.raw)
	r.stopped = errors.Is(err, context.Canceled) && r.text != ""
	switch {
	case r.stopped:
		err = nil
	case err == nil && r.raw == "" && answer.Truncated:
		err = ModelError("the model used up the longest reply before it wrote any answer; raise max_reply")
	case err == nil && r.raw == "" && answer.Filtered:
		err = ModelError("the provider's content filter withheld the whole answer; reword the message")
	case err == nil && r.raw == "":
		err = errEmptyReply
	}
	r.call = newCall(ForReply, s.Model, started, answer, err).WithInput(p.Parts.Total(), answered)
	r.call.OutputTokens = s.Encoding.Count(answer.Text)
	return r, err
}

// ownReply drops what a model that continues a text transcript writes around its answer, and gives an agent's step its usual form.
func (p Prompt) ownReply(text string) string {
	s := p.Memory.Settings
	if s.Format == FormatText {
		text, _, _ = strings.Cut("\n"+strings.TrimSpace(text), humanLine)
		text = strings.TrimPrefix(text, "\n"+replyCue)
	}
	if s.Agent {
		text = stepAsLines(strings.TrimSpace(text), len(p.Steps) < maxSteps-1)
	}
	return strings.TrimSpace(text)
}
