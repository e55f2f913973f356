package chat

import (
	"context"
	"errors"

	"memplay/memory/lab"
	"memplay/memory/transcript"
)

// Replayer returns one for a chat's conversation, which shares its call cache. Work that may call a real model goes through Experiment.
func (s *Service) Replayer(c *Chat, probes []transcript.Probe) *lab.Replayer {
	replayer := lab.NewReplayer(c.Memory.Transcript, probes, s.client(c))
	replayer.Pace = s.person.Pace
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
	_, err := s.change(context.WithoutCancel(ctx), id, func(d *draft) error {
		d.log(entry{Spent: calls}, nil)
		return nil
	})
	return errors.Join(failure, err)
}
