package chat

import (
	"context"
	"errors"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/transcript"
)

// Replayer returns one for a chat's conversation, which shares its call cache. Work that may call a real model goes through Experiment.
func (s *Service) Replayer(c *Chat, probes []transcript.Probe) *lab.Replayer {
	replayer := lab.NewReplayer(c.Memory.Transcript, probes, s.client(c))
	replayer.Pace, replayer.Edit = s.person.Pace, c.Edit()
	return replayer
}

// Experiment runs work on one of the chat's replayers, and then puts its calls on the chat's bill, however it ended.
// The chat stays free meanwhile. spent hears of each call, with how many there have been.
func (s *Service) Experiment(ctx context.Context, id string, replayer *lab.Replayer, spent func(calls int), work func() error) error {
	var calls []lab.Spend
	replayer.Spent = func(call lab.Spend) {
		calls = append(calls, call)
		spent(len(calls))
	}
	failure := work()
	if calls == nil {
		return failure
	}
	ctx = context.WithoutCancel(ctx)
	_, err := s.change(ctx, id, func(d *draft) error {
		d.log(entry{Spent: calls}, nil)
		if d.PendingCalls() == 0 {
			return nil
		}
		return d.rebuild(ctx, d.client()) // the calls may be the very ones that it is waiting for
	})
	return errors.Join(failure, err)
}

// Adopt gives a chat settings that the lab has tried, and with them the very memory that the lab showed.
// Unlike Configure, it does not go on from a summary that the chat once had under the same settings.
func (s *Service) Adopt(ctx context.Context, id string, settings memory.Settings) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if err := d.setSettings(settings); err != nil {
			return err
		}
		if err := d.rebuildFrom(ctx, d.client(), memory.New(settings), nil); err != nil || d.PendingCalls() == 0 {
			return err
		}
		return d.rebuild(ctx, d.client()) // the lab lacks some answers, so the chat's own are the better start
	})
}
