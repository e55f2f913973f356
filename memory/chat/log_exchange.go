package chat

import (
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// exchange is a turn in the log. It keeps each prompt as the state of memory that it was built from, never as its text.
type exchange struct {
	Input     string    `json:"input"`
	InputTime time.Time `json:"input_time,omitzero"`
	MessageID string    `json:"message_id,omitempty"`
	Reply     string    `json:"reply"`
	Raw       string    `json:"raw,omitempty"`
	// RawIsInline stands for a Raw that is just the reply and the summary of After, as policy.InlineReply writes them.
	RawIsInline bool `json:"raw_is_inline,omitempty"`
	// Rest takes the place of Reply in a turn that uses tools or was logged with more than its text. It holds every message after Input.
	Rest       []conversation.SavedMessage `json:"rest,omitempty"`
	Before     stateChange                 `json:"before"`
	Lookups    []loggedUpdate              `json:"lookups,omitempty"`
	Requests   []loggedRequest             `json:"requests"`
	AgentSteps []memory.AgentStep          `json:"steps,omitempty"`
	After      stateChange                 `json:"after"`
	NoReply    bool                        `json:"no_reply,omitempty"`
	NoSummary  bool                        `json:"no_summary,omitempty"`
	Stopped    bool                        `json:"stopped,omitempty"`
	olderExchange
}

// loggedRequest is a memory.Request in the log.
type loggedRequest struct {
	// Message is 0 for the last request of a format before 4, where the turn's messages give it.
	Message int            `json:"message"`
	Updates []loggedUpdate `json:"updates,omitempty"`
	// State is nil if it follows from the request before and those updates.
	State       *stateChange `json:"state,omitempty"`
	Parts       memory.Parts `json:"parts"`
	FullHistory int          `json:"full_history"`
	Call        memory.Call  `json:"call"`
	olderRequest
}

// exchangeOf logs a turn as far as its last request, and returns memory as that found it.
func exchangeOf(logged memory.Memory, t memory.Turn, input string) (x *exchange, m memory.Memory) {
	x, m = &exchange{Input: input, Before: changeFrom(logged, t.Before), AgentSteps: t.AgentSteps}, t.Before
	x.Lookups = logUpdates(m, t.Lookups)
	for _, r := range t.Requests {
		next := loggedRequest{Message: r.Message, Updates: logUpdates(m, r.Updates), Parts: r.Parts, FullHistory: r.FullHistory, Call: r.Call}
		updated := withUpdates(m, r.Updates)
		m.State = r.State
		if updated.State != m.State {
			next.State = new(changeFrom(updated, m))
		}
		x.Requests = append(x.Requests, next)
	}
	return x, m
}

func withUpdates(m memory.Memory, updates []memory.Update) memory.Memory {
	for _, u := range updates {
		m = m.With(u)
	}
	return m
}

func (c *Chat) exchangeEntry(t memory.Turn) entry {
	x, atLastRequest := exchangeOf(c.logged, t, t.Input().Content)
	x.InputTime, x.MessageID, x.Reply, x.Raw = t.Input().Time, t.MessageID, t.Reply().Content, t.Raw
	x.NoReply, x.NoSummary, x.Stopped, x.After = t.Unanswered, t.NoSummary, t.Stopped, changeFrom(atLastRequest, t.After)
	if rest := t.Messages()[1:]; len(rest) > 1 || rest[0].UsesTools() || !rest[0].IsZero() {
		x.Reply, x.Rest = "", conversation.Transcript(rest).Saved()
	}
	if t.Raw != "" && t.Raw == inlineOutput(x.Reply, t.After) {
		x.Raw, x.RawIsInline = "", true
	}
	return c.withSettings(t.Before.Settings, entry{Exchange: x})
}

func inlineOutput(reply string, after memory.Memory) string {
	return policy.InlineReply(reply, after.Summary.Text+after.Summary.Dropped)
}

// turn undoes exchangeEntry. logged is the state before it. If known has the turn's messages, they are reused with their token counts.
func (x *exchange) turn(logged memory.Memory, known conversation.Transcript) (*memory.Turn, error) {
	var d decoding
	m := d.state(logged, &x.Before)
	t := &memory.Turn{
		Before: m, Lookups: d.updates(m, x.Lookups), AgentSteps: x.AgentSteps,
		Raw: x.Raw, MessageID: x.MessageID, Stopped: x.Stopped, NoSummary: x.NoSummary, Unanswered: x.NoReply,
	}
	for _, r := range x.Requests {
		updates := d.updates(m, r.Updates)
		if r.stateIsBeforeUpdates {
			m = d.state(m, r.State)
		} else {
			m = d.state(withUpdates(m, updates), r.State)
		}
		t.Requests = append(t.Requests, memory.Request{
			Message: r.Message, State: m.State, Updates: updates, Parts: r.Parts, FullHistory: r.FullHistory, Call: r.Call,
		})
	}
	t.After = d.state(m, &x.After)
	if number := t.Before.Transcript.Turns() + 1; known.Turns() >= number {
		t.After.Transcript = known.UpTo(number)
	} else {
		t.After.Transcript = t.Before.Transcript.Append(x.messages()...)
	}
	if last := t.LastRequest(); last.Message == 0 {
		last.Message = max(len(t.Before.Transcript)+1, t.After.Transcript.BackToCall(len(t.After.Transcript)-1))
	}
	if x.RawIsInline {
		t.Raw = inlineOutput(x.Reply, t.After)
	}
	return t, d.err
}

// messages returns new ones for the turn.
func (x *exchange) messages() []*conversation.Message {
	messages := []*conversation.Message{conversation.NewMessage(conversation.User, x.Input)}
	messages[0].Time = x.InputTime
	for _, m := range x.Rest {
		messages = append(messages, m.Message())
	}
	if x.Rest == nil {
		messages = append(messages, conversation.NewMessage(conversation.Assistant, x.Reply))
	}
	return messages
}
