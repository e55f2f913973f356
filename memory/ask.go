package memory

import (
	"context"
	"errors"
	"strings"
	"time"

	"memplay/memory/conversation"
)

// Partial is a reply that is under way.
type Partial struct {
	Steps []AgentStep
	// Text gives the answer so far. Picking that out of the output takes time, so it is done only on demand.
	Text func() string
}

// Ask gets a reply to input and appends the exchange. UpdateMemory then completes the turn.
// Cancelling ctx keeps the text so far as a stopped reply. On an error the turn holds only its Calls.
func (m Memory) Ask(ctx context.Context, roles Roles, input string, progress func(Partial)) (Turn, error) {
	live := &liveScript{before: m, input: conversation.NewMessage(conversation.User, input), roles: roles, progress: progress}
	turn, err := Turn{Before: m, Lookups: m.LookUp(ctx, roles, live.input)}.play(ctx, roles, live)
	if err != nil {
		return turn, err
	}
	return turn.answered(ctx, roles), nil
}

// liveScript is a turn of one request, which a model answers.
type liveScript struct {
	before   Memory
	input    *conversation.Message
	roles    Roles
	progress func(Partial)
	reply    string
}

func (s *liveScript) answers() []int { return []int{len(s.before.Transcript) + 1} }

func (s *liveScript) historyAt(int) (conversation.Transcript, *conversation.Message) {
	if !s.before.ActsBeforeRequests() { // which spares copying the transcript
		return s.before.Transcript, nil
	}
	return withCopyOf(s.input, s.before.Transcript), nil
}

func (s *liveScript) answer(ctx context.Context, t *Turn, now Memory) error {
	p, r, err := now.prompt(s.input, t.Lookups, nil).getReply(ctx, s.roles, s.progress)
	t.LastRequest().complete(p, r.call)
	t.AgentSteps, t.Stopped, s.reply = p.AgentSteps, r.stopped, r.text
	if err == nil && r.raw != r.text {
		t.Raw = r.raw
	}
	return err
}

func (s *liveScript) transcript() conversation.Transcript {
	return s.before.Transcript.Append(s.input, conversation.NewMessage(conversation.Assistant, s.reply))
}

// getReply returns the prompt that got the reply, which for an agent has its steps.
func (p Prompt) getReply(ctx context.Context, roles Roles, progress func(Partial)) (last Prompt, r response, err error) {
	switch form := p.Plan.Answer; {
	case p.Memory.Settings.Agent:
		p, r, err = runAgent(ctx, roles, p, progress)
	case form != nil:
		r, err = p.send(ctx, roles.Replier, form.SoFar, progress)
		if !r.stopped {
			r.text = form.Whole(r.raw)
		}
	default:
		r, err = p.send(ctx, roles.Replier, strings.TrimSpace, progress)
	}
	return p, r, err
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
		progress(Partial{Steps: p.AgentSteps, Text: func() string { return forUser(p.ownReply(text)) }})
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
		text = stepAsLines(strings.TrimSpace(text), len(p.AgentSteps) < maxSteps-1)
	}
	return strings.TrimSpace(text)
}
