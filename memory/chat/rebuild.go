package chat

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// rebuild derives memory afresh from the transcript, and never calls a real model. If a turn was settled under
// the same settings, it goes on from there, which is quicker and gives back the very summary that was paid for.
func (d *draft) rebuild(ctx context.Context, client model.Client) error {
	start := policy.New(d.Settings)
	histories := d.historiesLike(start)
	var (
		compared *memory.Settings // turns in a row share their settings, so one comparison serves them all
		same     bool
	)
	for _, t := range slices.Backward(d.History[d.editsSince:]) {
		if t.After.Settings != compared {
			compared, same = t.After.Settings, policy.SameSummary(*t.After.Settings, d.Settings)
		}
		if same && t.After.PendingCount() == 0 {
			start.Transcript, start.State = t.After.Transcript, t.After.State
			break
		}
	}
	return d.rebuildFrom(ctx, client, start, histories)
}

// rebuildFrom takes start, and any histories that are known, through the rest of the transcript.
func (d *draft) rebuildFrom(ctx context.Context, client model.Client, start memory.Memory, histories []*memory.History) error {
	if d.Watched() {
		d.completeHistory(ctx)
	}
	if d.Watched() && d.Settings.IsRecorded() {
		return nil
	}
	start, err := client.Prepare(ctx, start, start.RecordedRequests(d.logged.Transcript, nil))
	if err != nil {
		return err
	}
	roles := client.Roles(model.CacheOnly)
	roles.Writer = scheduledWriter{Writer: roles.Writer, scheduler: d.service.person.Scheduler}
	d.Memory = start.Rebuild(ctx, roles, d.logged.Transcript, d.Edit()).Reread(ctx, roles, histories)
	if err := ctx.Err(); err != nil {
		return err
	}
	d.lookUpAgain(ctx, roles)
	return nil
}

// syncIndex counts pending messages too, because they can be recalled once they are summarised.
func (d *draft) syncIndex(ctx context.Context, client model.Client) {
	d.Unembedded = 0
	if policy.Recalls(d.Memory) {
		d.Unembedded = len(client.SyncIndex(ctx, d.outsideWindow()))
	}
}

func (d *draft) outsideWindow() memory.Query {
	q := policy.RecallQuery(d.Memory, "")
	q.To = d.Memory.Transcript.TurnsBegunBefore(d.Memory.WindowStart)
	return q
}

// scheduledWriter writes under the scheduler, which shares the processor between people.
// Once the context has ended it writes nothing, so that a rebuild finishes at once.
type scheduledWriter struct {
	memory.Writer
	scheduler memory.Scheduler
}

func (w scheduledWriter) Write(ctx context.Context, r memory.WriteRequest) (answer memory.Completion, err error) {
	stopped := w.scheduler.Each(ctx, 1, func(int) error {
		answer, err = w.Writer.Write(ctx, r)
		return nil
	})
	if stopped != nil {
		return memory.Completion{}, memory.ErrNotCached
	}
	return answer, err
}

// lookUpAgain does so for the last message, if its turn ran under other settings.
func (d *draft) lookUpAgain(ctx context.Context, roles memory.Roles) {
	d.Lookups = nil
	if t := d.Memory.Transcript; d.Rebuilt() {
		d.Lookups = d.Memory.LookUp(ctx, roles, t.Input(t.Turns()))
	}
}

// historiesLike returns the latest that each of m's steps wrote as it would now. Most settings have no bearing on that.
func (d *draft) historiesLike(m memory.Memory) (histories []*memory.History) {
	for _, step := range m.HistorySteps() {
		var history *memory.History
		if policy.SameHistory(step.Name, d.Memory.Policy, m.Policy) {
			history = d.Memory.History(step.Name)
		}
		for i := len(d.History) - 1; history == nil && i >= 0; i-- {
			if after := &d.History[i].After; policy.SameHistory(step.Name, after.Policy, m.Policy) {
				history = after.History(step.Name)
			}
		}
		if history != nil {
			histories = append(histories, history)
		}
	}
	return histories
}
