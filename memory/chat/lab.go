package chat

import (
	"context"
	"errors"

	"memplay/memory/lab"
	"memplay/memory/transcript"
)

// Bench puts a chat on the lab's bench, with its own call cache. Work that may call a real model goes through Experiment.
func (s *Service) Bench(c *Chat, probes []transcript.Probe) *lab.Bench {
	bench := lab.NewBench(c.Memory.Transcript, probes, s.crew(c))
	bench.Pace = s.person.Pace
	return bench
}

// Experiment runs work on one of the chat's benches, and then puts its calls on the chat's bill, however it ended.
// The chat stays free meanwhile. spent hears of each call, with how many there have been.
func (s *Service) Experiment(ctx context.Context, id string, bench *lab.Bench, spent func(calls int), work func() error) error {
	var calls []lab.Spend
	bench.Spent = func(call lab.Spend) {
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
