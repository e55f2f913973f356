package memory

import (
	"context"
	"slices"

	"memplay/memory/conversation"
)

// recordedScript is the next turn of a transcript.
type recordedScript struct {
	all  conversation.Transcript
	turn int
	// sent is given the prompt of each request. If it is nil, no prompt is built.
	sent func(Prompt)
}

func (s recordedScript) answers() []int { return s.all.AnswersIn(s.turn) }

func (s recordedScript) historyAt(index int) (conversation.Transcript, *conversation.Message) {
	return s.all[:index], s.all[index]
}

func (s recordedScript) answer(_ context.Context, t *Turn, now Memory) error {
	if s.sent == nil {
		return nil
	}
	r, p := t.LastRequest(), now.prompt(s.all.Input(s.turn), t.Lookups, nil)
	s.sent(p)
	output := s.all[r.Message].Tokens(now.Settings.Encoding)
	r.complete(p, Call{Purpose: ForReply, Model: Scripted, InputTokens: p.Parts.Total(), OutputTokens: output})
	return nil
}

func (s recordedScript) transcript() conversation.Transcript { return s.all.UpTo(s.turn) }

// Record takes the next turn from t, which must extend m's transcript, and bills its requests as if a model had answered them.
// sent, which may be nil, is given the prompt of each. UpdateMemory then completes the turn.
func (m Memory) Record(ctx context.Context, roles Roles, t conversation.Transcript, sent func(Prompt)) Turn {
	return Turn{Before: m, Lookups: m.LookUp(ctx, roles, t[len(m.Transcript)])}.record(ctx, roles, t, sent)
}

// RecordAgain is Record for a watched turn that has grown. It spares the work on the requests that it had before,
// which must be those of m's next turn under the same settings.
func (m Memory) RecordAgain(ctx context.Context, t conversation.Transcript, before []Request) Turn {
	answers, same := t.AnswersIn(m.Transcript.Turns()+1), 0
	isUnchanged := func(i int) bool { return before[i].Sent != nil && before[i].Sent == t[answers[i]].Sent }
	for same < min(len(before), len(answers)-1) && isUnchanged(same) {
		same++
	}
	return Turn{Before: m, Requests: slices.Clone(before[:same])}.record(ctx, Roles{}, t, nil)
}

func (t Turn) record(ctx context.Context, roles Roles, all conversation.Transcript, sent func(Prompt)) Turn {
	if sent == nil {
		sent = func(Prompt) {}
	}
	t, _ = t.play(ctx, roles, recordedScript{all: all, turn: t.Before.Transcript.Turns() + 1, sent: sent}) // a recording cannot fail
	if len(t.Requests) > 0 {
		return t.answered(ctx, roles)
	}
	p := t.Before.promptWithoutCalls(ctx, t.Input(), t.Lookups)
	t.Unanswered, t.Requests = true, []Request{{Message: len(t.Before.Transcript) + 1, State: p.Memory.State}}
	t.LastRequest().complete(p, Call{Purpose: ForReply, Model: Scripted})
	return t
}
