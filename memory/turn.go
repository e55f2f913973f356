package memory

import "memplay/memory/conversation"

// Turn is a user's message and all that answers it, with the memory on either side of it.
type Turn struct {
	Before, After Memory
	// Lookups are what the steps found for the input.
	Lookups []Update
	// Requests is never empty. In a turn that is Unanswered, the only one was never made.
	Requests []Request
	// AgentSteps are an agent's calls before the one that answered. They are no requests, since they leave no message.
	AgentSteps []AgentStep
	// Updates are the attempts of the steps to write, failed or not, once the turn was stored.
	Updates []Update

	Raw       string // what the model wrote, if the reply is only part of it
	MessageID string // the sender's name for the message, if it gave one
	Stopped   bool
	NoSummary bool // the reply should have brought a summary, and did not
	// Unanswered is true for a last turn that has no recorded reply.
	Unanswered bool
}

// Request is one call to the replying model. A plain turn has one, and a turn that calls tools has several.
type Request struct {
	// Message is the index of the assistant's message that answered it.
	Message int
	// State is memory as the request found it, after the Updates that came just before.
	State
	Updates []Update
	Parts   Parts
	// FullHistory is the prompt's total, had it held every message and no other memory.
	FullHistory int
	Call        Call
}

func (r *Request) complete(p Prompt, call Call) {
	r.Parts, r.FullHistory, r.Call = p.Parts, p.fullHistory(), call
}

// Number counts turns from 1.
func (t Turn) Number() int { return t.After.Transcript.Turns() }

// Input is the user's message.
func (t Turn) Input() *conversation.Message { return t.After.Transcript[len(t.Before.Transcript)] }

// Reply is the assistant's last message in the turn.
func (t Turn) Reply() *conversation.Message { return t.After.Transcript.Reply(t.Number()) }

// Messages returns those of the turn, from Input on.
func (t Turn) Messages() []*conversation.Message {
	return t.After.Transcript[len(t.Before.Transcript):]
}

// ReplyTokens counts the reply's text.
func (t Turn) ReplyTokens() int { return t.Reply().Tokens(t.Before.Settings.Encoding) }

// MadeRequests is Requests, or none if the turn is unanswered.
func (t Turn) MadeRequests() []Request {
	if t.Unanswered {
		return nil
	}
	return t.Requests
}

// LastRequest is the one that got the reply. Only whoever is making the turn may write to it.
func (t Turn) LastRequest() *Request { return &t.Requests[len(t.Requests)-1] }

// Request returns the one with a number, counted from 1. For any number that is out of range it returns the last.
func (t Turn) Request(number int) Request {
	if number < 1 || number > len(t.Requests) {
		return *t.LastRequest()
	}
	return t.Requests[number-1]
}

// MemoryAt is memory as one of the turn's requests found it.
func (t Turn) MemoryAt(r Request) Memory {
	return t.memoryWith(r.State, t.After.Transcript[:r.Message])
}

// RequestPrompt is the prompt of one of the turn's requests.
func (t Turn) RequestPrompt(r Request) Prompt {
	p := t.MemoryAt(r).uncountedPrompt(t.Input(), t.Lookups, t.AgentSteps)
	p.Parts = r.Parts
	return p
}

// Prompt is the prompt that got the reply.
func (t Turn) Prompt() Prompt { return t.AgentPrompt(len(t.AgentSteps)) }

// AgentPrompt is the prompt of an agent's step, counted from 0.
func (t Turn) AgentPrompt(step int) Prompt {
	return t.MemoryAt(*t.LastRequest()).prompt(t.Input(), t.Lookups, t.AgentSteps[:step])
}

// SummarizedBefore reports whether the summary was rewritten between one of the turn's requests and the request before it.
func (t Turn) SummarizedBefore(r Request) bool {
	previous := r.Message - 1
	for previous >= 0 && t.After.Transcript[previous].Role != conversation.Assistant {
		previous--
	}
	return r.Summary.WrittenAt > max(0, previous)
}
