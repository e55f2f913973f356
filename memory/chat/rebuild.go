package chat

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/model"
)

// rebuild derives memory afresh from the transcript, and never calls a real model. If a turn was settled under
// the same settings, it goes on from there, which is quicker and gives back the very summary that was paid for.
func (d *draft) rebuild(ctx context.Context, client model.Client) error {
	start := memory.New(d.Settings)
	notes := d.notesLike(start)
	var (
		compared *memory.Settings // turns in a row share their settings, so one comparison serves them all
		same     bool
	)
	for _, t := range slices.Backward(d.History[d.editsSince:]) {
		if t.After.Settings != compared {
			compared, same = t.After.Settings, t.After.Settings.SameSummary(d.Settings)
		}
		if same && t.After.PendingCount() == 0 {
			start.Transcript, start.State = t.After.Transcript, t.After.State
			break
		}
	}
	return d.rebuildFrom(ctx, client, start, notes)
}

// rebuildFrom takes start, and notes that may be nil, through the rest of the transcript.
func (d *draft) rebuildFrom(ctx context.Context, client model.Client, start memory.Memory, notes *memory.Notes) error {
	if d.Watched() {
		d.completeHistory(ctx)
	}
	if d.Watched() && d.Settings.IsRecorded() {
		return nil
	}
	roles := client.Roles(model.CacheOnly)
	writer := &rebuildWriter{roles: roles, scheduler: d.repository.person.Scheduler}
	d.Memory = start.Rebuild(ctx, d.logged.Transcript, d.Edit(), writer).RebuildNotes(ctx, notes, writer)
	if err := ctx.Err(); err != nil {
		return err
	}
	d.replayRecall(ctx, roles.Retriever)
	return nil
}

// rebuildWriter writes a rebuild's summaries and notes under the scheduler, which shares the processor between people.
// Once the context has ended it writes nothing, so that the rebuild finishes at once.
type rebuildWriter struct {
	roles     memory.Roles
	scheduler memory.Scheduler
}

func (w *rebuildWriter) Summarize(ctx context.Context, r memory.SummaryRequest) (memory.Completion, error) {
	return w.whenScheduled(ctx, func() (memory.Completion, error) { return w.roles.Summarizer.Summarize(ctx, r) })
}

func (w *rebuildWriter) Extract(ctx context.Context, r memory.NotesRequest) (memory.Completion, error) {
	return w.whenScheduled(ctx, func() (memory.Completion, error) { return w.roles.Extractor.Extract(ctx, r) })
}

func (w *rebuildWriter) whenScheduled(ctx context.Context, write func() (memory.Completion, error)) (answer memory.Completion, err error) {
	stopped := w.scheduler.Each(ctx, 1, func(int) error {
		answer, err = write()
		return nil
	})
	if stopped != nil {
		return memory.Completion{}, memory.ErrNotCached
	}
	return answer, err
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
func (d *draft) syncIndex(ctx context.Context, client model.Client) {
	d.Unembedded = 0
	if d.Memory.Recalls() {
		d.Unembedded = len(client.SyncIndex(ctx, d.outsideWindow()))
	}
}

func (d *draft) outsideWindow() memory.Query {
	q := d.Memory.Query("")
	q.To = d.Memory.Transcript.TurnsBegunBefore(d.Memory.WindowStart)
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
