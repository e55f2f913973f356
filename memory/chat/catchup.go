package chat

import (
	"cmp"
	"context"
	"errors"

	"memplay/memory"
	"memplay/memory/model"
)

// PendingCalls is the most calls that CatchUp would make.
func (c *Chat) PendingCalls() int {
	calls := c.pendingSummaryCalls() + c.Memory.Transcript.TurnsFrom(c.Memory.NotedTo())
	// A single batch goes along with the next turn's query.
	if c.Unembedded > model.EmbeddingBatch {
		calls += (c.Unembedded + model.EmbeddingBatch - 1) / model.EmbeddingBatch
	}
	return calls
}

// ExpectedCatchUp estimates the calls that PendingCalls counts. Every call for notes is taken to be as large as the first.
func (s MemoryEditor) ExpectedCatchUp(ctx context.Context, c *Chat) (all model.Expected) {
	m, own := c.Memory, c.Memory.Settings
	if calls := c.pendingSummaryCalls(); calls > 0 {
		input := m.SizeFrom(m.PendingStart) - m.WindowTokens() + calls*(own.Encoding.Count(own.SummaryPrompt)+own.SummaryLimit)
		all = model.OneCall(own.Summarizer, input, calls*own.SummaryLimit)
	}
	if calls := m.Transcript.TurnsFrom(m.NotedTo()); calls > 0 {
		var first model.Forecast
		m.TakeNotes(ctx, s.client(c).DryRun(&first).Extractor, m.Transcript.NextEnd(m.NotedTo()))
		all = all.Plus(first.ScaledTo(calls))
	}
	if c.Unembedded > model.EmbeddingBatch {
		all = all.Plus(model.OneCall(own.Embedder, m.SizeFrom(0)*c.Unembedded/max(c.Unembedded, c.Turns), 0))
	}
	all.Calls = c.PendingCalls()
	return all
}

func (c *Chat) catchesUpByReplay() bool {
	return c.Memory.PendingCount() > 0 && c.Memory.SummarySizeMovesWindow()
}

func (c *Chat) pendingSummaryCalls() int {
	m := c.Memory
	if c.catchesUpByReplay() {
		return m.Transcript.Requests() // no cut is known in advance, so any request may need one
	}
	return len(m.Backlog(c.Edit()))
}

// CatchUp makes the calls that PendingCalls counts, saving after each one. It stops at the first
// failure or when ctx is cancelled, and what it has done by then stays done.
func (s MemoryEditor) CatchUp(ctx context.Context, id string, progress func(c *Chat, done, total int)) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if d.catchesUpByReplay() {
			if err := d.catchUpByReplay(ctx, progress); err != nil {
				return err
			}
		}
		stops, total := d.Memory.Backlog(d.Edit()), d.PendingCalls()
		for done := range total {
			if err := d.checkSpace(0); err != nil {
				return err
			}
			progress(d.saved, done, total)
			var call *memory.Call
			switch roles := d.client().Roles(model.MayCall); {
			case done < len(stops):
				d.Memory, call = d.foldOutsideTurn(ctx, stops[done], CaughtUp)
			case d.Memory.NotedTo() < len(d.Memory.Transcript):
				var update *memory.NoteUpdate
				d.Memory, update = d.Memory.TakeNotes(ctx, roles.Extractor, d.Memory.Transcript.NextEnd(d.Memory.NotedTo()))
				if update != nil {
					call = d.logExtra(extra{Occasion: CaughtUp, Notes: update}, update.Call)
				}
			default:
				if e := d.client().EmbedBatch(ctx, d.outsideWindow()); e != nil {
					call = d.logExtra(extra{Occasion: CaughtUp, Embedding: e}, e.Call)
				}
			}
			if done == total-1 {
				d.replayRecall(ctx, d.client().Roles(model.CacheOnly).Retriever)
			}
			if err := d.saveCall(ctx, call); err != nil {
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
	billAttempt := func(attempt *memory.Summary) {
		if !attempt.MadeCall() || !attempt.Call.Spent() {
			return
		}
		call := d.logSummary(attempt, CaughtUp)
		failure = cmp.Or(d.saveCall(ctx, call), d.checkSpace(0))
		if failure != nil {
			stopCalling()
		}
		done++
		progress(d.saved, done, total)
	}
	summarizer := d.client().Roles(model.MayCall).Summarizer
	rebuilt := memory.New(d.Settings).RebuildEach(calling, d.logged.Transcript, d.Edit(), summarizer, billAttempt)
	d.Memory.State = rebuilt.State
	return cmp.Or(d.saveCall(ctx, nil), failure)
}

func (d *draft) foldOutsideTurn(ctx context.Context, to int, occasion Occasion) (memory.Memory, *memory.Call) {
	m, attempt := d.Memory.Fold(ctx, d.client().Roles(model.MayCall).Summarizer, to)
	if attempt == nil {
		return m, nil
	}
	return m, d.logSummary(attempt, occasion)
}

// logSummary is logExtra for an attempt at a summary.
func (d *draft) logSummary(attempt *memory.Summary, occasion Occasion) *memory.Call {
	return d.logExtra(extra{Occasion: occasion, Summary: summaryChangeFrom(d.logged, attempt)}, attempt.Call)
}

// logExtra bills a call outside a turn if a real model was asked, and returns the call.
func (d *draft) logExtra(x extra, call memory.Call) *memory.Call {
	if call.Spent() {
		d.log(d.withSettings(d.Memory.Settings, entry{Extra: &x}), nil)
	}
	return &call
}

// saveCall saves the draft, and then reports a stop or the failure of the call, which may be nil.
func (d *draft) saveCall(ctx context.Context, call *memory.Call) error {
	_, err := d.save(ctx)
	if ctx.Err() == nil && call != nil && call.Failure != "" {
		return errors.Join(memory.ModelError(call.Failure), err)
	}
	return errors.Join(ctx.Err(), err)
}
