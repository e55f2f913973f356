package memory

import (
	"context"
	"slices"
)

// prepareFor takes m to the request that t[index] answers.
func (m Memory) prepareFor(ctx context.Context, model Summarizer, t Transcript, index int) (Memory, *Summary) {
	if m.Settings.Strategy == AsRecorded {
		return m.asSent(t, index)
	}
	return m.prepare(ctx, model, t[:index])
}

// prepare takes m to the request that answers history, which ends inside the turn after those that m has whole.
func (m Memory) prepare(ctx context.Context, model Summarizer, history Transcript) (Memory, *Summary) {
	m = m.withHistory(history)
	if !m.Strategy().ByRules {
		return m, nil
	}
	m, resummarize := m.checkBeforeRequest()
	return m.foldPending(ctx, model, resummarize)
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
	return m.record(ctx, roles, t, m.recallFor(ctx, roles.Retriever, t[len(m.Transcript)]), sent, nil)
}

// RecordAgain is Record under AsRecorded, for a turn that has grown. It spares the work on the requests that it had before,
// which must be those of m's next turn under the same settings.
func (m Memory) RecordAgain(ctx context.Context, t Transcript, before []Request) Turn {
	return m.record(ctx, Roles{}, t, nil, func(Prompt) {}, before)
}

// record takes what was recalled for the turn's input, and the requests that are known already. Either may be nil.
func (m Memory) record(ctx context.Context, roles Roles, t Transcript, recall *Recall, sent func(Prompt), known []Request) Turn {
	number := m.Transcript.Turns() + 1
	input, answers := t.Input(number), t.answersIn(number)
	if len(answers) == 0 {
		return m.recordUnanswered(recall, t.UpTo(number))
	}
	turn, now := Turn{Before: m, Recall: recall}, m
	for i, index := range answers {
		if i < min(len(known), len(answers)-1) && known[i].sent != nil && known[i].sent == t[index].Sent {
			turn.EarlierRequests, now.State = append(turn.EarlierRequests, known[i]), known[i].State
			continue
		}
		var fold *Summary
		now, fold = now.prepareFor(ctx, roles.Summarizer, t, index)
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
