package recording

import "memplay/memory/conversation"

// Kind says what a call is to its conversation. A later request may change it.
type Kind int

// The kinds of call.
const (
	// Request is a call whose answer is a message of the conversation.
	Request Kind = iota
	// Replaced was a request, until the application went on without its answer.
	Replaced
	// Summary is a call whose answer a later prompt holds in place of messages.
	Summary
	// SideCall is any other call about the conversation, such as for a title.
	SideCall
)

// Call is one that the application made. It is never written to.
type Call struct {
	Details
	Kind Kind
	Sent *conversation.SentPrompt
	// Summary is as in Addition.
	Summary int

	answer *conversation.Message
	// madeAt is how many messages the conversation had just after the call.
	madeAt int
	// history is what Sent refers to. It is nil for a Request, which refers to the recording's own.
	history []*conversation.Message
}

// Answer is what the model wrote.
func (c *Call) Answer() conversation.ChatMessage { return c.answer.Chat() }

// Reported is what the provider said of the call.
func (c *Call) Reported() conversation.ReportedCall {
	return conversation.ReportedCall{Model: c.Model, Usage: c.Usage}
}

// Branch is the conversation as it would be, had the application gone on from this call. It is nil for a Request,
// for a call that was followed by others which were replaced with it, and for one that only quotes the conversation.
func (c *Call) Branch() []*conversation.Message {
	if n := len(c.history); n > 0 && c.history[n-1].Sent == c.Sent {
		return c.history
	}
	return nil
}

// OtherCalls lists those that are neither requests nor known summaries.
func (r *Recording) OtherCalls() (calls []conversation.ReportedCall) {
	for _, c := range r.Calls {
		if c.Kind == SideCall || c.Kind == Replaced {
			calls = append(calls, c.Reported())
		}
	}
	return calls
}

// Turn is the number of the turn in which, or after which, a call was made.
func (r *Recording) Turn(c *Call) int {
	return r.Transcript.TurnOf(min(c.madeAt, len(r.Transcript)) - 1)
}

// Whole returns a call with every message that it sent.
func (r *Recording) Whole(c *Call) conversation.SentCall {
	transcript := c.history
	if c.Kind == Request {
		transcript = r.said
	}
	return conversation.SentCall{Messages: c.Sent.Messages(transcript), Tools: c.Sent.Tools, Answer: c.answer}
}

// as returns a copy of the call that is of another kind, and refers to a conversation.
func (c *Call) as(kind Kind, transcript []*conversation.Message) *Call {
	changed := *c
	changed.Kind, changed.history = kind, transcript
	return &changed
}
