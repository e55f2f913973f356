package experiment

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// Comparison asks for one conversation under several settings, side by side.
type Comparison struct {
	Lanes []memory.Settings
	// Question, unless it is empty, is put in every lane after the turn with the number Turn.
	Question string
	Turn     int
}

// Lane is the result for one of a comparison's settings.
type Lane struct {
	Settings memory.Settings
	// Replay is nil if it cannot be had without calls.
	Replay *lab.Replay
	// Answer is nil if the question has not been put.
	Answer *lab.Answer
}

// Compare gives each lane as much as costs nothing: its replay if the cache has every call, and the answer if that is free or kept.
// It also returns the calls that PayForLanes would make.
func (e *Experiment) Compare(ctx context.Context, c Comparison) (lanes []Lane, toConfirm model.Expected, err error) {
	lanes, toConfirm, err = e.replayLanes(ctx, c.Lanes)
	if err != nil || c.Question == "" {
		return lanes, toConfirm, err
	}
	for i, lane := range lanes {
		if lane.Replay == nil {
			continue
		}
		if lanes[i].Answer, err = e.answerForFree(ctx, lane.Replay.Turns[c.Turn-1].After, c.Question); err != nil {
			break
		}
	}
	return lanes, toConfirm, err
}

// replayLanes returns a lane for each of the settings, even on an error.
func (e *Experiment) replayLanes(ctx context.Context, all []memory.Settings) (lanes []Lane, missing model.Expected, err error) {
	for _, settings := range all {
		lanes = append(lanes, Lane{Settings: settings})
	}
	missing, err = e.replayer.Forecast(ctx, all...)
	if err != nil || e.replayer.Transcript.Turns() == 0 {
		return lanes, missing, err
	}
	var replays errgroup.Group
	for i, settings := range all {
		replays.Go(func() error {
			// A replay that lacks some answers has totals that no real run would have.
			if missing.Calls > 0 {
				if own, err := e.replayer.Forecast(ctx, settings); err != nil || own.Calls > 0 {
					return err
				}
			}
			replay, err := e.ReplayFromCache(ctx, settings)
			if err == nil && replay.Whole() {
				lanes[i].Replay = replay
			}
			return err
		})
	}
	return lanes, missing, replays.Wait()
}

// PayForLanes makes the calls that the lanes' replays need. It makes none if those are more than
// were confirmed, as when the chat has grown since the user agreed. A model that fails in one lane does not stop the next.
func (e *Experiment) PayForLanes(ctx context.Context, c Comparison, terms Terms) error {
	expected, err := e.replayer.Forecast(ctx, c.Lanes...)
	calls := expected.Calls
	if err != nil || calls == 0 || calls > terms.Confirmed {
		return err
	}
	return e.perform(ctx, terms.Report, Progress{MostCalls: calls, Total: len(c.Lanes)}, func(stepDone func()) (failure error) {
		for _, settings := range c.Lanes {
			_, err := e.replayer.Try(ctx, settings)
			if _, modelFailed := errors.AsType[memory.ModelError](err); err != nil && !modelFailed {
				return err
			}
			failure = cmp.Or(failure, err)
			stepDone()
		}
		return failure
	})
}

// PayForAnswers puts the question in each lane where that is not free and no answer is kept. One lane's failure does not stop the next.
func (e *Experiment) PayForAnswers(ctx context.Context, c Comparison, confirmed int) error {
	if c.Question == "" {
		return nil
	}
	asksFreely := func(s memory.Settings) bool { return policy.AsksFreely(policy.New(s)) }
	lanes, _, err := e.replayLanes(ctx, slices.DeleteFunc(slices.Clone(c.Lanes), asksFreely))
	if err != nil {
		return err
	}
	var unanswered []memory.Memory
	calls := 0
	for _, lane := range lanes {
		if lane.Replay == nil {
			continue
		}
		m := lane.Replay.Turns[c.Turn-1].After
		kept, err := e.answers.get(ctx, m, c.Question)
		if err != nil {
			return err
		}
		if kept == nil {
			unanswered = append(unanswered, m)
			calls += policy.RealCallsToAsk(m)
		}
	}
	if calls > confirmed {
		return errNotConfirmed
	}
	return e.perform(ctx, nil, Progress{}, func(func()) (failure error) {
		for _, m := range unanswered {
			failure = cmp.Or(failure, e.ask(ctx, m, []string{c.Question}, func(lab.Answer) {}))
		}
		return failure
	})
}

// CacheUse estimates how a provider's cache would bill one request of a chat. It returns nil if a replay under the chat's present settings
// sends another prompt there than the chat did.
func CacheUse(ctx context.Context, chats *chat.Service, c *chat.Chat, at lab.Moment, cache *Cache) (*cost.Request, error) {
	replay, err := OnChat(chats, c, nil, nil, cache).ReplayFromCache(ctx, c.Settings)
	if err != nil || !slices.Equal(replay.Turns[at.Turn-1].Request(at.Request).Parts, c.History[at.Turn-1].Request(at.Request).Parts) {
		return nil, err
	}
	return replay.CostAt(at), nil
}
