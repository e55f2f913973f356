package chat

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/model"
)

// rebuild derives memory afresh from the transcript, and never calls a real model. If a turn was settled under
// the same settings, it goes on from there, which is quicker and gives back the very summary that was paid for.
func (d *draft) rebuild(ctx context.Context, crew model.Crew) {
	roles, start := crew.Roles(model.CacheOnly), memory.New(d.Settings)
	notes := d.notesLike(start)
	for _, t := range slices.Backward(d.History[d.editsSince:]) {
		if t.After.Settings.SameSummary(d.Settings) && t.After.PendingCount() == 0 {
			start.Transcript, start.State = t.After.Transcript, t.After.State
			break
		}
	}
	d.Memory = start.Rebuild(ctx, d.logged.Transcript, d.Edit(), roles.Summarizer).RebuildNotes(ctx, notes, roles.Extractor)
	d.replayRecall(ctx, roles.Retriever)
}

// replayRecall searches again for the last message, if its turn ran under other settings.
func (d *draft) replayRecall(ctx context.Context, retriever memory.Retriever) {
	d.Replayed = nil
	if d.Rebuilt() {
		q := d.Memory.Query(d.Last().Input().Content)
		q.To = min(q.To, len(d.History)-1)
		d.Replayed = d.Memory.Recall(ctx, retriever, q)
	}
}

// syncIndex counts pending messages too, because they can be recalled once they are summarised.
func (d *draft) syncIndex(ctx context.Context, crew model.Crew) {
	d.Unembedded = 0
	if d.Memory.Recalls() {
		d.Unembedded = len(crew.SyncIndex(ctx, d.outsideWindow()))
	}
}

func (d *draft) outsideWindow() memory.Query {
	q := d.Memory.Query("")
	q.To = (d.Memory.WindowStart + 1) / 2
	return q
}

// notesLike returns the latest notes that were taken as m takes them. Most settings have no bearing on notes.
func (d *draft) notesLike(m memory.Memory) *memory.Notes {
	if d.Memory.Notes != nil && d.Memory.SameNotes(m) {
		return d.Memory.Notes
	}
	for _, t := range slices.Backward(d.History) {
		if t.After.SameNotes(m) {
			return t.After.Notes
		}
	}
	return nil
}
