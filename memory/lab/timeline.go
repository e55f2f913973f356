package lab

import (
	"cmp"
	"context"
	"sync"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// Timeline is a conversation's memory after each turn, in a replay or as a chat had it.
type Timeline struct {
	Transcript conversation.Transcript
	// After counts turns from 1.
	After func(turn int) memory.Memory
	// Turn gives a turn with its requests.
	Turn func(turn int) *memory.Turn
	// Retriever makes no calls, and is used only under Lock.
	Retriever memory.Retriever
	Lock      sync.Locker
}

// PromptFor returns the prompt that a question would be sent with, given m, a state of the timeline's conversation.
func (t Timeline) PromptFor(ctx context.Context, m memory.Memory, question *conversation.Message) memory.Prompt {
	return m.PromptFor(ctx, wholeIndex{Timeline: t}, question)
}

// Prompt is PromptFor for a fact's question.
func (t Timeline) Prompt(ctx context.Context, f *Fact, m memory.Memory) memory.Prompt {
	return t.PromptFor(ctx, m, f.question)
}

// wholeIndex searches an earlier state with the index of the whole conversation, which gives
// the same scores and spares the index from being cut back and built again.
type wholeIndex struct{ Timeline }

func (w wholeIndex) Rank(ctx context.Context, q memory.Query) memory.Ranking {
	w.Lock.Lock()
	defer w.Lock.Unlock()
	q.History = w.Transcript
	return w.Retriever.Rank(ctx, q)
}

// Whereabouts is where a fact lives at one moment: a part of the prompt, or nowhere.
type Whereabouts string

// The whereabouts that are no part of the prompt.
const (
	Unsaid Whereabouts = "unsaid"
	Lost   Whereabouts = "lost"
	// Stale is for a prompt that still holds a forbidden phrase, and Gone for one that passes a probe which only forbids.
	Stale Whereabouts = "stale"
	Gone  Whereabouts = "gone"
	// Unneeded is for any moment after the request that needed the fact.
	Unneeded Whereabouts = "unneeded"
)

// Kept reports whether the prompt was as the fact requires.
func (w Whereabouts) Kept() bool { return w != Unsaid && w != Lost && w != Stale && w != Unneeded }

// Locate says where a fact lives in m or, if a request that m has seen needed it, where it lived then.
// One that is spread over several parts goes by the first.
func (t Timeline) Locate(ctx context.Context, f *Fact, m memory.Memory) Whereabouts {
	if f.At != 0 && f.At < len(m.Transcript) {
		return t.LocateAt(ctx, f, f.Needed)
	}
	return t.LocateAfter(ctx, f, m)
}

// LocateAfter is LocateAt for the end of m's last turn.
func (t Timeline) LocateAfter(ctx context.Context, f *Fact, m memory.Memory) Whereabouts {
	switch {
	case m.Transcript.Turns() < f.Said:
		return Unsaid
	case f.At != 0 && f.At < len(m.Transcript):
		return Unneeded
	}
	return f.locateIn(t.Prompt(ctx, f, m))
}

// locateIn takes a prompt that comes after the fact was said, if it ever was.
func (f *Fact) locateIn(p memory.Prompt) Whereabouts {
	switch parts, lost := f.judge(p); {
	case len(parts) > 0: // a summary can hold words that no message has
		return Whereabouts(parts[0])
	case lost == "":
		return Gone
	case lost == Forbidden:
		return Stale
	case f.Said == 0:
		return Unsaid
	}
	return Lost
}

// Moment is a point at which a fact can be looked for: one of a turn's requests, counted from 1, or with Request 0 the end of the turn.
type Moment struct{ Turn, Request int }

// PromptAt is the prompt of a request, or that which the fact's question would get after a turn.
func (t Timeline) PromptAt(ctx context.Context, f *Fact, at Moment) memory.Prompt {
	if at.Request == 0 {
		return t.Prompt(ctx, f, t.After(at.Turn))
	}
	turn := t.Turn(at.Turn)
	return turn.RequestPrompt(turn.Request(at.Request))
}

// JudgedOn is the prompt by which a fact is kept or lost: that of its request, or that of its question after the last turn.
func (t Timeline) JudgedOn(ctx context.Context, f *Fact) memory.Prompt {
	return t.PromptAt(ctx, f, cmp.Or(f.Needed, Moment{Turn: t.Transcript.Turns()}))
}

// LocateAt says where the prompt of a moment holds a fact.
func (t Timeline) LocateAt(ctx context.Context, f *Fact, at Moment) Whereabouts {
	switch before := t.messagesBefore(at); {
	case f.Said > 0 && before <= f.saidIn:
		return Unsaid
	case f.At != 0 && before > f.At:
		return Unneeded
	}
	return f.locateIn(t.PromptAt(ctx, f, at))
}

func (t Timeline) messagesBefore(at Moment) int {
	if at.Request == 0 {
		return t.Transcript.End(at.Turn)
	}
	return t.Turn(at.Turn).Request(at.Request).Message
}

// Moments lists the end of every turn or, in a conversation with tools, every request and then the end of the last turn.
func (t Timeline) Moments() (all []Moment) {
	last, byRequest := t.Transcript.Turns(), t.Transcript.UsesTools()
	for turn := 1; turn <= last; turn++ {
		for request := 1; byRequest && request <= len(t.Turn(turn).MadeRequests()); request++ {
			all = append(all, Moment{Turn: turn, Request: request})
		}
		if !byRequest || turn == last {
			all = append(all, Moment{Turn: turn})
		}
	}
	return all
}

// AnswerTo returns the index of the message that answers a request, which is counted from 1 in its turn.
func AnswerTo(t conversation.Transcript, turn, number int) (index int, err error) {
	if turn < 1 || turn > t.Turns() {
		return 0, memory.Invalid("the turn must be a number from 1 to %d", t.Turns())
	}
	answers := t.AnswersIn(turn)
	if number < 1 || number > len(answers) {
		return 0, memory.Invalid("turn %d has %s", turn, prose.Count(len(answers), "request"))
	}
	return answers[number-1], nil
}
