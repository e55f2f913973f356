package memory

import (
	"context"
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
	return t.memoryAt(r).prompt(t.Input(), t.Recall, t.Steps)
}

func (t Turn) memoryAt(r Request) Memory {
	m := t.Before
	m.State = r.State
	return m.withHistory(t.After.Transcript[:r.Message])
}

// withHistory gives m the turn so far. The input alone is left apart, unless the rules must see it.
func (m Memory) withHistory(history Transcript) Memory {
	if len(history) > len(m.Transcript)+1 || m.Strategy().ByRules {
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

// prepare takes m to the request that answers history, which ends inside the turn after those that m has whole.
func (m Memory) prepare(ctx context.Context, model Summarizer, history Transcript) (Memory, *Summary) {
	m = m.withHistory(history)
	if !m.Strategy().ByRules {
		return m, nil
	}
	m, againAlone := m.checkBeforeRequest()
	return m.foldPending(ctx, model, againAlone)
}

// withUnrecorded returns a copy of t and of input, for the rules to look at. t's own spare capacity may be in use.
func (t Transcript) withUnrecorded(input *Message) Transcript {
	return slices.Clip(t).AppendTurn(NewMessage(User, input.Content))
}

// Record takes the next turn from t, which must extend m's transcript, and bills
// its requests as if a model had answered them. UpdateMemory then completes the turn.
func (m Memory) Record(ctx context.Context, roles Roles, t Transcript) Turn {
	return m.RecordEach(ctx, roles, t, func(Prompt) {})
}

// RecordEach is Record, and gives sent the prompt of each request.
func (m Memory) RecordEach(ctx context.Context, roles Roles, t Transcript, sent func(Prompt)) Turn {
	input := t.Input(m.Transcript.Turns() + 1)
	return m.record(ctx, roles, t, m.Recall(ctx, roles.Retriever, m.Query(input.Content)), sent)
}

// record takes what was recalled for the turn's input, which may be nil.
func (m Memory) record(ctx context.Context, roles Roles, t Transcript, recall *Recall, sent func(Prompt)) Turn {
	number := m.Transcript.Turns() + 1
	input, answers := t.Input(number), t.answersIn(number)
	if len(answers) == 0 {
		return m.recordUnanswered(recall, t.UpTo(number))
	}
	turn, now := Turn{Before: m, Recall: recall}, m
	for i, index := range answers {
		var fold *Summary
		now, fold = now.prepare(ctx, roles.Summarizer, t[:index])
		p := now.prompt(input, turn.Recall, nil)
		sent(p)
		call := Call{Purpose: ForReply, Model: Scripted, InputTokens: p.Parts.Total(), OutputTokens: t[index].count(m.Settings.Encoding, bare)}
		r := Request{Message: index, Parts: p.Parts, FullHistory: p.fullHistory(), Call: call}
		r.Preparation = Preparation{State: now.State, Fold: fold}
		if i < len(answers)-1 {
			turn.EarlierRequests = append(turn.EarlierRequests, r)
		} else {
			turn.setLastRequest(r)
		}
	}
	turn.After = now.advance(t.UpTo(number), m.WindowStart)
	if m.AsksForSummary() {
		turn = turn.recordInline(ctx, roles.Summarizer)
	}
	return turn
}

// recordUnanswered takes in t's last turn, which has a prompt but no request.
func (m Memory) recordUnanswered(recall *Recall, t Transcript) Turn {
	p := m.promptWithoutCalls(t.Input(t.Turns()), recall)
	turn := Turn{Before: m, After: m.advance(t, m.WindowStart), Recall: p.Recall, Unanswered: true}
	turn.setLastRequest(Request{
		Preparation: Preparation{State: p.Memory.State}, Parts: p.Parts, FullHistory: p.fullHistory(),
		Call: Call{Purpose: ForReply, Model: Scripted},
	})
	return turn
}

func (t *Turn) setLastRequest(r Request) {
	t.Parts, t.FullHistory, t.Call = r.Parts, r.FullHistory, r.Call
	if r.Fold != nil || r.State != t.Before.State {
		t.Prepared = new(r.Preparation)
	}
}
