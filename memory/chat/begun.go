package chat

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"memplay/memory"
)

// begunCall is a call to a real model whose outcome is not in the log. It is stored before the call is sent, and removed by the
// write that logs the outcome, so one that a kill cuts off stays on the bill. Its JSON is part of the stored format.
type begunCall struct {
	// Work is the same for the calls that one write will log.
	Work int64       `json:"work"`
	Turn int         `json:"turn"`
	Call memory.Call `json:"call"`
}

func (b begunCall) charge() Charge {
	b.Call.Failure = "no answer is recorded, so this call is still running or memplay stopped during it"
	return Charge{Call: b.Call, Occasion: Begun, Turn: b.Turn}
}

// begin adds a call to the draft. It is kept even over the size limit, as a paid call is.
func (d *draft) begin(work int64, call memory.Call) {
	d.begun = append(slices.Clip(d.begun), begunCall{Work: work, Turn: len(d.History), Call: call})
	d.mustKeep = true
}

// end removes the begun calls of some work, whose outcomes the draft logs.
func (d *draft) end(work int64) {
	d.begun = slices.DeleteFunc(slices.Clone(d.begun), func(call begunCall) bool { return call.Work == work })
}

// underLock is the work of whoever holds the chat's lock. No LabBill has it.
const underLock = 0

// storeBegun stores one of the draft's own calls and nothing else of the draft.
// The draft itself does not get the call, so its next save removes it.
func (d *draft) storeBegun(ctx context.Context, call memory.Call) error {
	alone := d.service.draftOf(d.saved, d.limit)
	alone.begin(underLock, call)
	saved, err := alone.write(ctx)
	if err == nil {
		d.saved, d.Revision = saved, saved.Revision
	}
	return err
}

// LabBill puts the calls of one piece of the lab's work on a chat's bill. The chat stays free while they run.
type LabBill struct {
	chats *Service
	id    string
	work  int64
}

// LabBill returns one for the chat with an id.
func (s *Service) LabBill(id string) LabBill {
	return LabBill{chats: s, id: id, work: 1 + rand.Int64N(math.MaxInt64)}
}

// Begin is for model.Client.BeforeCall.
func (b LabBill) Begin(ctx context.Context, call memory.Call) error {
	_, err := b.chats.change(ctx, b.id, func(d *draft) error {
		d.begin(b.work, call)
		return nil
	})
	return err
}

// Add puts calls that have ended in place of those that were begun, even if ctx has ended.
func (b LabBill) Add(ctx context.Context, calls ...LabCall) error {
	if len(calls) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	_, err := b.chats.change(ctx, b.id, func(d *draft) error {
		d.end(b.work)
		d.log(entry{Spent: calls}, nil)
		return nil
	})
	return err
}

// Finish takes the end of the work, whose calls may be the very ones that the chat is waiting for.
func (b LabBill) Finish(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	_, err := b.chats.change(ctx, b.id, func(d *draft) error {
		if !d.IsBehind() {
			return nil
		}
		return d.rebuild(ctx, d.client())
	})
	return err
}
