package chat

import (
	"context"
	"strings"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/text/prose"
)

// Preview returns the charge for the call that would write c's next summary. It never calls a real model:
// if the answer is not cached, the charge has no Output.
func (s *Service) Preview(ctx context.Context, c *Chat) (Charge, error) {
	m := c.Memory
	if !m.Summarizes() {
		return Charge{}, errNoSummary
	}
	_, next := m.Summarize(ctx, s.client(c).Roles(model.CacheOnly), m.NextSummaryEnd())
	if next == nil {
		next = new(m.NextUpdate(m.Step(memory.SummaryStep), m.NextSummaryEnd()))
	}
	return UpdateCharge(m, *next, Previewed), nil
}

// NextSummary makes the call that Preview shows, and leaves memory as it is. The chat stays free while the model writes,
// so a turn may have overtaken the summary that it returns.
func (s *Service) NextSummary(ctx context.Context, id string) (*Chat, *memory.Update, error) {
	c, err := s.Get(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	m := c.Memory
	if !m.Summarizes() {
		return nil, nil, errNoSummary
	}
	client, bill := s.client(c), s.LabBill(id)
	client.BeforeCall = bill.Begin
	_, attempt := m.Summarize(ctx, client.Roles(model.MayCall), m.NextSummaryEnd())
	if attempt == nil {
		return c, nil, ctx.Err()
	}
	c, err = s.change(context.WithoutCancel(ctx), id, func(d *draft) error {
		d.end(bill.work)
		now := d.Memory.Transcript
		if *d.Memory.Settings == *m.Settings && len(now) >= attempt.To && now[:attempt.To].Digest() == m.Transcript[:attempt.To].Digest() {
			d.logExtra(attempt, Previewed)
		} else if attempt.Call.Spent() {
			// Its request can no longer be built from the chat, so it is billed without one.
			d.log(entry{Spent: []LabCall{{Call: attempt.Call, Output: attempt.Text}}}, nil)
		}
		return d.saveCall(ctx, attempt)
	})
	return c, attempt, err
}

const errNoSummary = memory.InputError("this strategy keeps no summary; choose one that does")

// EditSummary replaces the summary by hand. It must still cover the messages up to the given index.
func (s *Service) EditSummary(ctx context.Context, id, text string, covers int) (*Chat, error) {
	if err := memory.CheckText(text); err != nil {
		return nil, err
	}
	return s.change(ctx, id, func(d *draft) error {
		m, text := d.Memory, strings.TrimSpace(text)
		switch size := m.Settings.Encoding.Count(text); {
		case d.Watched():
			return errWatched
		case !m.Summarizes():
			return errNoSummary
		case covers != m.PendingStart:
			return memory.InputError("the summary has moved on since you opened it; copy your text and open it again")
		case size > m.Settings.SummaryLimit:
			return memory.Invalid("this summary has %s, over the summary cap of %s; shorten it or raise the cap",
				prose.Count(size, "token"), prose.Number(m.Settings.SummaryLimit))
		case text == m.Summary.Text:
			return nil
		}
		edit := memory.Edit{Text: text, Replaces: m.Summary.Text, Turn: len(d.History), From: m.SummaryStart, Covers: covers}
		d.log(entry{Edit: &edit}, nil)
		d.Memory = m.Edited(edit)
		return nil
	})
}

// DiscardEdits rebuilds memory as if the summary had never been edited.
func (s *Service) DiscardEdits(ctx context.Context, id string) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		d.log(entry{DiscardEdits: true}, nil)
		return d.rebuild(ctx, d.client())
	})
}
