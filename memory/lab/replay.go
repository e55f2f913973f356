package lab

import (
	"context"
	"slices"
	"sync"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// Replay is a recorded conversation run through a strategy.
type Replay struct {
	ReplayEnd
	Turns []memory.Turn
	// Facts are what Probes are the results of.
	Facts []*Fact
	// Costs has that of each turn.
	Costs []TurnCost

	recording cost.Recording
	timeline  Timeline
}

// Replay runs every turn, and then puts the probes. It calls progress, which may be nil, after each turn.
func (r *Replayer) Replay(
	ctx context.Context,
	settings memory.Settings,
	spending model.Spending,
	progress func(memory.Turn),
) (*Replay, error) {
	client := r.freshClient()
	replay := &Replay{Turns: make([]memory.Turn, 0, r.Transcript.Turns()), Facts: r.Facts, recording: r.Recording}
	replay.timeline = Timeline{
		Transcript: r.Transcript,
		After:      func(turn int) memory.Memory { return replay.Turns[turn-1].After },
		Turn:       func(turn int) *memory.Turn { return &replay.Turns[turn-1] },
		Retriever:  client.Roles(model.CacheOnly).Retriever,
		Lock:       &sync.Mutex{},
	}
	recordTurn := func(t memory.Turn, turnCost TurnCost) error {
		replay.Turns = append(replay.Turns, t)
		replay.Costs = append(replay.Costs, turnCost)
		if progress != nil && ctx.Err() == nil {
			progress(t)
		}
		return nil
	}
	var err error
	replay.ReplayEnd, err = r.play(ctx, settings, client.Roles(spending), r.schedulerFor(settings, spending), recordTurn)
	return replay, err
}

// Whole reports whether memory got every answer that its last state needs, as a replay from the cache may not.
func (r *Replay) Whole() bool {
	unembedded := func(t memory.Turn) bool {
		r := policy.RecallIn(t.Lookups)
		return r != nil && r.Searched > 0 && r.Method == memory.ByKeywords
	}
	return r.Unfinished() == nil && (!r.Memory.Settings.Embeds() || !slices.ContainsFunc(r.Turns, unembedded))
}

// RequestFor returns the request that the message with an index answers, or nil if it answers none.
func (r *Replay) RequestFor(answer int) (request *cost.Request, at Moment) {
	at.Turn, at.Request = r.Memory.Transcript.RequestAt(answer)
	if at.Request == 0 {
		return nil, at
	}
	return r.Costs[at.Turn-1].Requests[at.Request-1], at
}

// Timeline gives the replay's states to a map of facts.
func (r *Replay) Timeline() Timeline { return r.timeline }

// InFile returns a message's index in the file that it came from.
func (r *Replay) InFile(index int) int { return r.recording.InFile(index) }

// CostAt is the estimate of one request, or nil if there is no such request.
func (r *Replay) CostAt(at Moment) *cost.Request {
	if at.Turn < 1 || at.Turn > len(r.Costs) || at.Request < 1 || at.Request > len(r.Costs[at.Turn-1].Requests) {
		return nil
	}
	return r.Costs[at.Turn-1].Requests[at.Request-1]
}
