package chat

import (
	"context"
	"errors"

	"memplay/memory"
	"memplay/memory/model"
)

// Progress hears how a turn is going. Its methods run on the caller's goroutine.
type Progress interface {
	// Replying has all of the reply so far.
	Replying(text string)
	// Answered has the chat with the exchange committed, before memory is updated.
	Answered(c *Chat)
}

// Quiet is a Progress that ignores everything.
type Quiet struct{}

// Replying does nothing.
func (Quiet) Replying(string) {}

// Answered does nothing.
func (Quiet) Answered(*Chat) {}

// Send runs one turn. Cancelling ctx stops it and keeps the reply so far, if there is any.
// A failed summary is no error: it shows in the turn's Warning.
func (s *Service) Send(ctx context.Context, id, input string, progress Progress) (*Chat, error) {
	if err := memory.CheckInput(input); err != nil {
		return nil, err
	}
	return s.change(ctx, id, func(d *draft) error {
		replier, err := s.models.Get(d.Settings.Model)
		if err != nil {
			return err
		}
		turn, err := d.Memory.Ask(ctx, replier, input, progress.Replying)
		if err != nil {
			d.log(entry{FailedReply: &turn.Call}, nil)
			_, saveErr := d.save(ctx)
			return errors.Join(err, saveErr)
		}
		return d.complete(ctx, turn, progress)
	})
}

// SendScripted runs one turn whose reply is given.
func (s *Service) SendScripted(ctx context.Context, id, input, reply string, progress Progress) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		t := d.Memory.Transcript.Append(memory.NewMessage(memory.User, input), memory.NewMessage(memory.Assistant, reply))
		return d.complete(ctx, d.Memory.Record(t), progress)
	})
}

// complete commits the exchange before it updates memory, so that a crash
// between the two leaves messages pending and loses nothing.
func (d *draft) complete(ctx context.Context, turn memory.Turn, progress Progress) error {
	d.log(d.exchangeEntry(turn), turn.After.Transcript)
	d.Memory = turn.After
	answered, err := d.save(ctx)
	if err != nil {
		return err
	}
	progress.Answered(answered)

	if turn = turn.Settle(ctx, d.summarizer(model.MayCall)); turn.Fold != nil {
		d.log(entry{Fold: turn.Fold}, nil)
		d.Memory = turn.After
	}
	return nil
}

// Undo removes the last turn, which must be the given one. Its calls stay on the bill.
func (s *Service) Undo(ctx context.Context, id string, turn int) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if turn != len(d.History) || turn == 0 {
			return memory.Invalid("turn %d is not the last turn, so nothing was undone; reload to see the chat as it is now", turn)
		}
		d.log(entry{Undo: true}, nil)
		d.rebuild(ctx, d.summarizer(model.CacheOnly))
		return nil
	})
}
