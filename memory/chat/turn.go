package chat

import (
	"context"
	"errors"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model"
	"memplay/memory/policy/saved"
)

// Progress receives updates on a running turn. Its methods run on the caller's goroutine.
type Progress interface {
	// Replying is called with all of the reply so far.
	Replying(memory.Partial)
	// Answered is called once the exchange is committed, before memory is updated.
	Answered(c *Chat)
}

// Quiet is a Progress that ignores everything.
type Quiet struct{}

// Replying does nothing.
func (Quiet) Replying(memory.Partial) {}

// Answered does nothing.
func (Quiet) Answered(*Chat) {}

// Send runs one turn. Cancelling ctx stops it and keeps the reply so far, if there is any. A failed memory call is no error.
// messageID is empty, or of the sender's choosing, who may send it again if they miss the answer: if a turn has it, no other is made.
func (s *Service) Send(ctx context.Context, id, messageID, input string, progress Progress) (*Chat, error) {
	if err := memory.CheckInput(input); err != nil {
		return nil, err
	}
	if messageID != "" && !validID.MatchString(messageID) {
		return nil, memory.InputError("message_id " + idRule)
	}
	return s.change(ctx, id, func(d *draft) error {
		if d.Watched() {
			return errWatched
		}
		if stored := d.TurnOf(messageID); stored != nil {
			if stored.Input().Content != input {
				return memory.Invalid("message_id was used in turn %d for another text; give each message its own", stored.Number())
			}
			progress.Answered(d.saved)
			return nil
		}
		if _, err := s.models.Get(d.Settings.Model); err != nil {
			return err
		}
		if err := d.checkSpace(len(input)); err != nil {
			return err
		}
		prepared, err := d.client().Prepare(ctx, d.Memory, d.Memory.NextRequest(d.Memory.Transcript, input, s.now()))
		if err != nil {
			return err
		}
		turn, err := prepared.Ask(ctx, d.client().Roles(model.MayCall), input, progress.Replying)
		if err != nil {
			d.logUnanswered(input, turn)
			_, saveErr := d.save(ctx)
			return errors.Join(err, saveErr)
		}
		turn.MessageID = messageID
		return d.complete(ctx, turn, progress)
	})
}

// logUnanswered bills the calls of a turn that got no reply, and keeps their prompt.
func (d *draft) logUnanswered(input string, t memory.Turn) {
	e := entry{}
	e.Unanswered, _ = exchangeOf(d.logged, t, input)
	for _, call := range t.Calls() {
		e.Abandoned = append(e.Abandoned, call.Call)
	}
	d.log(d.withSettings(d.Memory.Settings, e), nil)
}

// HasMessage reports whether a turn has the message with the given id. It first waits for any turn that is running.
func (s *Service) HasMessage(ctx context.Context, id, messageID string) (bool, error) {
	c, err := s.GetWhenIdle(ctx, id)
	return err == nil && c.TurnOf(messageID) != nil, unlessMissing(err)
}

// SendScripted runs one turn whose messages are given, from the user's on.
func (s *Service) SendScripted(ctx context.Context, id string, turn []conversation.ChatMessage, progress Progress) (*Chat, error) {
	var messages []*conversation.Message
	size := 0
	for _, m := range turn {
		messages = append(messages, m.Message())
		size += len(m.Content)
	}
	return s.change(ctx, id, func(d *draft) error {
		if d.Watched() {
			return errWatched
		}
		if err := d.checkSpace(size); err != nil {
			return err
		}
		t := d.Memory.Transcript.Append(messages...)
		prepared, err := d.client().Prepare(ctx, d.Memory, d.Memory.RecordedRequests(t, nil))
		if err != nil {
			return err
		}
		return d.complete(ctx, prepared.Record(ctx, d.client().Roles(model.MayCall), t, nil), progress)
	})
}

// complete commits the exchange before it updates memory, so that a crash
// between the two leaves messages pending and loses nothing.
func (d *draft) complete(ctx context.Context, turn memory.Turn, progress Progress) error {
	turn.Input().Time = d.now()
	d.log(d.exchangeEntry(turn), turn.After.Transcript)
	d.Memory, d.Lookups = turn.After, nil
	answered, err := d.save(ctx)
	if err != nil {
		return err
	}
	progress.Answered(answered)

	d.mustKeep = true
	turn = turn.UpdateMemory(ctx, d.client().Roles(model.MayCall))
	d.logMemoryUpdate(turn)
	d.Memory = turn.After
	return nil
}

func (d *draft) logMemoryUpdate(t memory.Turn) {
	if t.Updates != nil {
		d.log(entry{Updates: logUpdates(d.logged, t.Updates)}, nil)
	}
}

// Undo removes the last turn, which must be the given one, and returns the user's message. Its calls stay on the bill.
// If a new chat has been started since, it takes back only that.
func (s *Service) Undo(ctx context.Context, id string, turn int) (c *Chat, input string, err error) {
	c, err = s.change(ctx, id, func(d *draft) error {
		if d.Watched() {
			return errWatched
		}
		if turn != len(d.History) || turn == 0 {
			return memory.Invalid("turn %d is not the last turn, so nothing was undone; reload to see the chat as it is now", turn)
		}
		if since := d.logged.Transcript.Afterwards(); since.NextChat != nil {
			d.log(entry{Afterwards: &conversation.Afterwards{Corrections: since.Corrections}}, nil)
		} else {
			input = d.Last().Input().Content
			d.undoLastTurn()
		}
		return d.rebuild(ctx, d.client())
	})
	return c, input, err
}

// undoLastTurn keeps any corrections of earlier memories that were made after it.
func (d *draft) undoLastTurn() {
	t := d.logged.Transcript
	ofEarlier := saved.CorrectionsWithout(t, t.StartOfLast(1), len(t))[len(t)-1]
	d.log(entry{Undo: true}, nil)
	if ofEarlier != nil && d.Last() != nil {
		since := d.logged.Transcript.Afterwards()
		since.Corrections = slices.Concat(since.Corrections, ofEarlier)
		d.log(entry{Afterwards: &since}, nil)
	}
}
