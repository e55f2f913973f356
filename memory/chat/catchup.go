package chat

import (
	"cmp"
	"context"
	"errors"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// dueCall is one in which a step that is behind reads up to an index.
type dueCall struct {
	step *memory.Step
	to   int
}

// dueCalls lists those of the summary, and then those of the other steps, which read turn by turn.
func (c *Chat) dueCalls() (due []dueCall) {
	m := c.Memory
	for _, to := range m.SummaryBacklog(c.Edit()) {
		due = append(due, dueCall{step: m.Step(memory.SummaryStep), to: to})
	}
	for _, step := range m.HistorySteps() {
		for from, end := m.Unread(step); from < end; from = m.Transcript.NextEnd(from) {
			due = append(due, dueCall{step: step, to: m.Transcript.NextEnd(from)})
		}
	}
	return due
}

// dueEmbeddings counts the calls that would bring the index up to date. A single batch goes along with the next turn's query.
func (c *Chat) dueEmbeddings() int {
	if c.Unembedded <= model.EmbeddingBatch {
		return 0
	}
	return (c.Unembedded + model.EmbeddingBatch - 1) / model.EmbeddingBatch
}

// IsBehind reports whether CatchUp has any call to make.
func (c *Chat) IsBehind() bool { return c.Memory.MostUnread()+c.dueEmbeddings() > 0 }

func (c *Chat) catchesUpByReplay() bool {
	return c.Memory.PendingCount() > 0 && policy.SummarySizeMovesWindow(c.Memory)
}

// dueByStep is the most calls that each step would make.
func (c *Chat) dueByStep() map[string]int {
	calls := map[string]int{}
	for _, due := range c.dueCalls() {
		calls[due.step.Name]++
	}
	if c.catchesUpByReplay() {
		calls[memory.SummaryStep] = c.Memory.Transcript.Requests() // no cut is known in advance, so any request may need one
	}
	return calls
}

// PendingCalls is the most calls that CatchUp would make.
func (c *Chat) PendingCalls() int {
	total := c.dueEmbeddings()
	for _, calls := range c.dueByStep() {
		total += calls
	}
	return total
}

// ExpectedCatchUp estimates the calls that PendingCalls counts.
func (s *Service) ExpectedCatchUp(ctx context.Context, c *Chat) (all model.Expected) {
	m, own, calls := c.Memory, c.Memory.Settings, c.dueByStep()
	if summaries := calls[memory.SummaryStep]; summaries > 0 {
		input := m.SizeFrom(m.PendingStart) - m.WindowTokens() + summaries*(own.Encoding.Count(own.SummaryPrompt)+own.SummaryLimit)
		all = model.OneCall(own.Summarizer, input, summaries*own.SummaryLimit)
	}
	for _, step := range m.HistorySteps() { // each call is taken to be as large as the first
		if calls[step.Name] > 0 {
			var first model.Forecast
			from, _ := m.Unread(step)
			m.Write(ctx, s.client(c).DryRun(&first), step, m.Transcript.NextEnd(from))
			all = all.Plus(first.ScaledTo(calls[step.Name]))
		}
	}
	if c.dueEmbeddings() > 0 {
		all = all.Plus(model.OneCall(own.Embedder, m.SizeFrom(0)*c.Unembedded/max(c.Unembedded, c.Turns), 0))
	}
	all.Calls = c.PendingCalls()
	return all
}

// CatchUp makes the calls that memory is waiting for, saving after each one. It stops at the first
// failure or when ctx is cancelled, and what it has done by then stays done.
func (s *Service) CatchUp(ctx context.Context, id string, progress func(c *Chat, done, total int)) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if d.catchesUpByReplay() {
			if err := d.catchUpByReplay(ctx, progress); err != nil {
				return err
			}
		}
		due := d.dueCalls()
		total := len(due) + d.dueEmbeddings()
		for done := range total {
			if err := d.checkSpace(0); err != nil {
				return err
			}
			progress(d.saved, done, total)
			var made *memory.Update
			if done < len(due) {
				d.Memory, made = d.Memory.Write(ctx, d.client().Roles(model.MayCall), due[done].step, due[done].to)
			} else {
				made = d.client().EmbedBatch(ctx, d.outsideWindow())
			}
			d.logExtra(made, CaughtUp)
			if done == total-1 {
				d.lookUpAgain(ctx, d.client().Roles(model.CacheOnly))
			}
			if err := d.saveCall(ctx, made); err != nil {
				return err
			}
		}
		return nil
	})
}

// catchUpByReplay writes the summaries by going through the whole chat again, with the cache answering for those that it has.
func (d *draft) catchUpByReplay(ctx context.Context, progress func(c *Chat, done, total int)) error {
	calling, stopCalling := context.WithCancel(ctx)
	defer stopCalling()
	var failure error
	done, total := 0, d.PendingCalls()
	progress(d.saved, done, total)
	roles := d.client().Roles(model.MayCall)
	roles.Wrote = func(attempt memory.Update) {
		if !attempt.Call.Spent() {
			return
		}
		d.logExtra(&attempt, CaughtUp)
		failure = cmp.Or(d.saveCall(ctx, &attempt), d.checkSpace(0))
		if failure != nil {
			stopCalling()
		}
		done++
		progress(d.saved, done, total)
	}
	rebuilt := policy.New(d.Settings).Rebuild(calling, roles, d.logged.Transcript, d.Edit())
	d.Memory.State = rebuilt.State
	return cmp.Or(d.saveCall(ctx, nil), failure)
}

// logExtra bills an update outside a turn, which may be nil, if a real model was asked for it.
func (d *draft) logExtra(u *memory.Update, occasion Occasion) {
	if u.MadeCall() && u.Call.Spent() {
		x := &extra{Occasion: occasion, Update: logUpdate(latestText(d.logged, u.Step), *u)}
		d.log(d.withSettings(d.Memory.Settings, entry{Extra: x}), nil)
	}
}

// saveCall saves the draft, and then reports a stop or the failure of an update, which may be nil.
func (d *draft) saveCall(ctx context.Context, u *memory.Update) error {
	_, err := d.save(ctx)
	if ctx.Err() == nil && u != nil && u.Failed() {
		return errors.Join(memory.ModelError(u.Call.Failure), err)
	}
	return errors.Join(ctx.Err(), err)
}
