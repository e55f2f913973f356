package recording

import "memplay/memory"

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
	// Other is any other call about the conversation, such as for a title.
	Other
)

// Call is one that the application made. It is never written to.
type Call struct {
	Details
	Kind Kind
	Sent *memory.SentPrompt
	// Summary is as in Addition.
	Summary int

	answer *memory.Message
	// conversation is what Sent refers to. It is nil for a Request, which refers to the recording's own.
	conversation []*memory.Message
}

// Answer is what the model wrote.
func (c *Call) Answer() memory.ChatMessage { return c.answer.Chat() }

// Turn is the number of the turn in which, or after which, a call was made.
func (r *Recording) Turn(c *Call) int {
	return r.Transcript.TurnOf(min(c.Sent.At, len(r.Transcript)) - 1)
}

// Whole returns a call with every message that it sent.
func (r *Recording) Whole(c *Call) memory.SentCall {
	conversation := c.conversation
	if c.Kind == Request {
		conversation = r.said
	}
	return memory.SentCall{Messages: c.Sent.Messages(conversation), Tools: c.Sent.Tools, Answer: c.answer}
}

// as returns the call as another kind, given the conversation as it stands.
func (c *Call) as(kind Kind, conversation []*memory.Message) *Call {
	changed := *c
	changed.Kind = kind
	if c.Kind == Request {
		changed.conversation = conversation
	}
	return &changed
}
