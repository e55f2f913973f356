package experiment

import (
	"context"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// Replay runs every turn under some settings, and makes whatever calls that needs. It gives each turn to played as it ends.
func (e *Experiment) Replay(ctx context.Context, s memory.Settings, report func(Progress), played func(memory.Turn)) (*lab.Replay, error) {
	expected, err := e.replayer.Forecast(ctx, s)
	if err != nil {
		return nil, err
	}
	var replay *lab.Replay
	start := Progress{MostCalls: expected.Calls, Total: e.replayer.Transcript.Turns()}
	err = e.perform(ctx, report, start, func(stepDone func()) (err error) {
		replay, err = e.replayer.Replay(ctx, s, model.MayCall, func(t memory.Turn) {
			played(t)
			stepDone()
		})
		return err
	})
	return replay, err
}

// A replay of up to quickRequests is not cached: it is quick to run again, and would evict the slow ones.
const quickRequests = 100

// ReplayFromCache runs every turn without calling a real model. What would need one stays pending.
func (e *Experiment) ReplayFromCache(ctx context.Context, s memory.Settings) (*lab.Replay, error) {
	key := replayKey{conversation: e.key, settings: s}
	if replay, known := e.cache.replays.Get(key); known {
		return replay, nil
	}
	replay, err := e.replayer.Replay(ctx, s, model.CacheOnly, nil)
	// A replay that uses a real model is not kept, because later calls may fill its gaps.
	if err == nil && !lab.CallsRealModels(s) && e.replayer.Transcript.Requests() > quickRequests {
		e.cache.replays.Add(key, replay)
	}
	return replay, err
}

// AsShown returns a chat as pages show it: with its imported turns that use tools as its present settings would send them.
// It calls no real model.
func AsShown(ctx context.Context, chats *chat.Service, c *chat.Chat, cache *Cache) (*chat.Chat, error) {
	turns := c.ReplayedTurns()
	if turns == 0 {
		return c, nil
	}
	// What the import left pending may have been summarised since.
	if imported := c.History[turns-1].After; *imported.Settings == *c.Memory.Settings && imported.PendingCount() == 0 {
		return c, nil
	}
	replayed := c.Recorded()
	replayed.Transcript = replayed.Transcript.UpTo(turns)
	e := newExperiment(replayed, nil, c.Edit(), chats.Client(c), nil, cache)
	e.replayer.Scheduler = chats.Scheduler()
	replay, err := e.ReplayFromCache(ctx, c.Settings)
	if err != nil {
		return c, err
	}
	return c.WithReplayed(replay.Turns), nil
}
