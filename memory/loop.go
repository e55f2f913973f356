package memory

import (
	"context"
	"slices"

	"memplay/memory/conversation"
)

// script supplies one turn: from a model, or from a recording.
type script interface {
	// answers lists the indexes that the assistant's messages have in the conversation. Each answers one request.
	answers() []int
	// historyAt returns the conversation before the answer with an index, and that answer if it is known already.
	historyAt(index int) (history conversation.Transcript, answer *conversation.Message)
	// answer completes the turn's last request, given memory as that finds it.
	answer(ctx context.Context, t *Turn, now Memory) error
	// transcript is the conversation with the whole turn, once that is answered.
	transcript() conversation.Transcript
}

// play is the one loop behind live chat, replay and rebuild. It takes a turn from its Before, and from any requests that it has
// already, to its After. On an error the turn has no After.
func (t Turn) play(ctx context.Context, roles Roles, s script) (Turn, error) {
	now, answers := t.Before, s.answers()
	if len(t.Requests) > 0 {
		now.State = t.LastRequest().State
	}
	t.Requests = slices.Grow(t.Requests, len(answers)-len(t.Requests))
	for _, index := range answers[len(t.Requests):] {
		history, answer := s.historyAt(index)
		var updates []Update
		now, updates = t.memoryWith(now.State, history).beforeRequest(ctx, roles, answer)
		t.Requests = append(t.Requests, Request{Message: index, State: now.State, Updates: updates})
		if err := s.answer(ctx, &t, now); err != nil {
			return t, err
		}
	}
	now.Transcript = s.transcript()
	t.After = now.afterTurn()
	t.After.Left = t.After.WindowStart - t.Before.WindowStart
	return t, nil
}

// memoryWith is memory inside the turn. The input alone is left apart, unless a step may act on it.
func (t Turn) memoryWith(state State, history conversation.Transcript) Memory {
	m := t.Before
	m.State = state
	if len(history) > len(m.Transcript)+1 || m.ActsBeforeRequests() {
		m.Transcript = history
	}
	return m
}

// LookUp returns what the steps find for an input.
func (m Memory) LookUp(ctx context.Context, roles Roles, input *conversation.Message) (lookups []Update) {
	for _, step := range m.Steps {
		if step.LookUp != nil {
			lookups = appendUnlessNil(lookups, step.LookUp(ctx, roles, m, input))
		}
	}
	return lookups
}

func (m Memory) beforeRequest(ctx context.Context, roles Roles, answer *conversation.Message) (_ Memory, updates []Update) {
	for _, step := range m.Steps {
		if step.BeforeRequest != nil {
			var made *Update
			m, made = step.BeforeRequest(ctx, roles, m, answer)
			updates = appendUnlessNil(updates, made)
		}
	}
	return m, append(updates, m.callsBehind()...)
}

// OnInput is memory as an input would find it, as far as that is known with no call and no recorded answer.
// If a step may act on the input, the transcript ends with a copy of it.
func (m Memory) OnInput(ctx context.Context, input *conversation.Message) Memory {
	if !m.ActsBeforeRequests() || m.Summarizes() || m.Settings.IsRecorded() {
		return m
	}
	m.Transcript = withCopyOf(input, m.Transcript)
	m, _ = m.beforeRequest(ctx, Roles{}, nil)
	return m
}

// withCopyOf copies t too, whose spare capacity may be in use.
func withCopyOf(input *conversation.Message, t conversation.Transcript) conversation.Transcript {
	return slices.Clip(t).Append(conversation.NewMessage(conversation.User, input.Content))
}

func (m Memory) afterTurn() Memory {
	if m.JustReset() {
		return m.emptied()
	}
	for _, step := range m.Steps {
		if step.AfterTurn != nil {
			m = step.AfterTurn(m)
		}
	}
	return m
}

func (t Turn) answered(ctx context.Context, roles Roles) Turn {
	for _, step := range t.Before.Steps {
		if step.Answered != nil {
			t = step.Answered(ctx, roles, t)
		}
	}
	return t
}

// UpdateMemory completes a turn: each step that writes reads all that it has not, in one call.
// What a failed call leaves undone, the next turn does.
func (t Turn) UpdateMemory(ctx context.Context, roles Roles) Turn {
	for _, step := range t.After.Steps {
		if step.Writes != nil {
			_, to := t.After.Unread(step)
			var made *Update
			t.After, made = t.After.Write(ctx, roles, step, to)
			t.Updates = appendUnlessNil(slices.Clip(t.Updates), made)
		}
	}
	return t
}

// WithUpdates returns the turn with some updates that UpdateMemory made.
func (t Turn) WithUpdates(updates ...Update) Turn {
	for _, u := range updates {
		t.After, t.Updates = t.After.With(u), append(slices.Clip(t.Updates), u)
	}
	return t
}

func appendUnlessNil(updates []Update, u *Update) []Update {
	if u == nil {
		return updates
	}
	return append(updates, *u)
}
