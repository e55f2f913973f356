package inspection

import (
	"context"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/policy"
)

// Losses are the facts that a replay did not keep, with the story of one of them.
type Losses struct {
	All []LostFact
	// Open is the one that the rest is about. It is the zero value if nothing was lost.
	Open LostFact
	// Prompt is the one that lacked it, and Remarks are on that request.
	Prompt  memory.Prompt
	Remarks string
	// Source is the last earlier message that held the fact, and Answer the recorded one to its request. Either may be nil.
	Source, Answer *conversation.Message
	SourceTurn     int
}

// LostFact is a fact with the reason why a prompt lacked it.
type LostFact struct {
	*lab.Fact
	Cause lab.Cause
	// Refetch is what it would take to fetch it again, or nil.
	Refetch cost.Bill
}

// LossesOf opens the lost fact with a key, or else the first.
func LossesOf(ctx context.Context, replay *lab.Replay, key string) (l Losses) {
	for i, result := range replay.Probes {
		if !result.Kept {
			l.All = append(l.All, LostFact{Fact: replay.Facts[i], Cause: result.Cause, Refetch: result.Refetch})
		}
	}
	if len(l.All) == 0 {
		return l
	}
	l.Open = l.All[max(0, slices.IndexFunc(l.All, func(f LostFact) bool { return f.Key() == key }))]
	fact, timeline := l.Open.Fact, replay.Timeline()
	t := timeline.Transcript
	before := len(t)
	if fact.At != 0 {
		turn := timeline.Turn(fact.Needed.Turn)
		before, l.Answer = fact.At, t[fact.At]
		l.Remarks = strings.Join(policy.Remarks(*turn, turn.Request(fact.Needed.Request)), " ")
	}
	l.Prompt = timeline.JudgedOn(ctx, fact)
	last, found := fact.LostFrom(l.Prompt)
	if said := fact.Mentions(before); len(said) > 0 {
		if !found {
			last = said[len(said)-1]
		}
		l.Source, l.SourceTurn = t[last], t.TurnOf(last)
	}
	return l
}
