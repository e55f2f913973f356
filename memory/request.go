package memory

import (
	"slices"
)

// Request is one call to the replying model. A plain turn has one, and a turn that calls tools has several.
type Request struct {
	// Message is the index of the assistant's message that answered it.
	Message int
	Preparation
	Parts Parts
	// FullHistory is the prompt's total, had it held every message and no other memory.
	FullHistory int
	Call        Call
}

// Preparation is memory as a request found it.
type Preparation struct {
	State
	// Fold is the attempt at a summary that came just before the request, or nil.
	Fold *Summary
}

// Requests lists the turn's requests in order. An agent's steps are not among them, since they leave no message.
func (t Turn) Requests() []Request {
	if t.Unanswered {
		return nil
	}
	return append(slices.Clip(t.EarlierRequests), t.LastRequest())
}

// Request returns the one with a number, counted from 1. For any number that is out of range it returns the last.
func (t Turn) Request(number int) Request {
	if number >= 1 && number <= len(t.EarlierRequests) {
		return t.EarlierRequests[number-1]
	}
	return t.LastRequest()
}

// RequestCount is the length of Requests.
func (t Turn) RequestCount() int {
	if t.Unanswered {
		return 0
	}
	return len(t.EarlierRequests) + 1
}

// LastRequest is the one behind the turn's Prompt. In a turn that is unanswered, it was never made.
func (t Turn) LastRequest() Request {
	r := Request{Parts: t.Parts, FullHistory: t.FullHistory, Call: t.Call, Preparation: Preparation{State: t.Before.State}}
	r.Message = max(len(t.Before.Transcript)+1, t.After.Transcript.lastAnswerIn(t.Number()))
	if t.Prepared != nil {
		r.Preparation = *t.Prepared
	}
	return r
}

// RequestPrompt is the prompt of one of the turn's requests.
func (t Turn) RequestPrompt(r Request) Prompt {
	m := t.memoryAt(r)
	if m.Sent() == nil {
		return m.prompt(t.Input(), t.Recall, t.Steps)
	}
	p := m.uncountedPrompt(t.Input(), t.Recall, t.Steps)
	p.Parts = r.Parts
	return p
}

func (t Turn) memoryAt(r Request) Memory {
	m := t.Before
	m.State = r.State
	return m.withHistory(t.After.Transcript[:r.Message])
}

// withHistory gives m the turn so far. The input alone is left apart, unless the rules or a recording decide whether it is sent.
func (m Memory) withHistory(history Transcript) Memory {
	if len(history) > len(m.Transcript)+1 || m.Strategy().ByRules || m.Settings.IsRecorded() {
		m.Transcript = history
	}
	return m
}

// SummarizedBefore reports whether the summary was rewritten between one of the turn's requests and the request before it.
func (t Turn) SummarizedBefore(r Request) bool {
	previous := r.Message - 1
	for previous >= 0 && t.After.Transcript[previous].Role != Assistant {
		previous--
	}
	return r.Summary.WrittenAt > max(0, previous)
}
