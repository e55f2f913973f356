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
	Replying(memory.Partial)
	// Answered has the chat with the exchange committed, before memory is updated.
	Answered(c *Chat)
}

// Quiet is a Progress that ignores everything.
type Quiet struct{}

// Replying does nothing.
func (Quiet) Replying(memory.Partial) {}

// Answered does nothing.
func (Quiet) Answered(*Chat) {}

// Send runs one turn. Cancelling ctx stops it and keeps the reply so far, if there is any.
// A failed memory call is no error: it shows in the turn's Warning.
func (s *Service) Send(ctx context.Context, id, input string, progress Progress) (*Chat, error) {
	if err := memory.CheckInput(input); err != nil {
		return nil, err
	}
	return s.change(ctx, id, func(d *draft) error {
		if _, err := s.models.Get(d.Settings.Model); err != nil {
			return err
		}
		turn, err := d.Memory.Ask(ctx, d.crew().Roles(model.MayCall), input, progress.Replying)
		if err != nil {
			d.log(entry{Abandoned: turn.Calls()}, nil)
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
		return d.complete(ctx, d.Memory.Record(ctx, d.crew().Roles(model.MayCall), t), progress)
	})
}

// complete commits the exchange before it updates memory, so that a crash
// between the two leaves messages pending and loses nothing.
func (d *draft) complete(ctx context.Context, turn memory.Turn, progress Progress) error {
	d.log(d.exchangeEntry(turn), turn.After.Transcript)
	d.Memory, d.Replayed = turn.After, nil
	answered, err := d.save(ctx)
	if err != nil {
		return err
	}
	progress.Answered(answered)

	turn = turn.Settle(ctx, d.crew().Roles(model.MayCall))
	d.logSettling(turn)
	d.Memory = turn.After
	return nil
}

func (d *draft) logSettling(t memory.Turn) {
	if t.Fold != nil || t.Noted != nil {
		d.log(entry{Fold: t.Fold, Noted: t.Noted}, nil)
	}
}

// Undo removes the last turn, which must be the given one. Its calls stay on the bill.
func (s *Service) Undo(ctx context.Context, id string, turn int) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if turn != len(d.History) || turn == 0 {
			return memory.Invalid("turn %d is not the last turn, so nothing was undone; reload to see the chat as it is now", turn)
		}
		d.log(entry{Undo: true}, nil)
		d.rebuild(ctx, d.crew())
		return nil
	})
}
