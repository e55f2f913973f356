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
		if t.After.Settings.SameMemory(d.Settings) && t.After.PendingCount() == 0 {
			start.Transcript, start.State = t.After.Transcript, t.After.State
			break
		}
	}
	d.Memory = start.Rebuild(ctx, d.logged.Transcript, d.Edit(), roles.Summarizer).RebuildNotes(ctx, notes, roles.Extractor)

	if d.Replayed = nil; d.Rebuilt() {
		q := d.Memory.Query(d.Last().Input().Content)
		q.To = min(q.To, len(d.History)-1)
		d.Replayed = d.Memory.Recall(ctx, roles.Retriever, q)
	}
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
