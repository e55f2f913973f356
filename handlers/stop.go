package handlers

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"memplay/memory/chat"
	"memplay/memory/chat/documents"
)

// stopOrder carries a stop to another server. It names a job, or a chat whose jobs began before At.
type stopOrder struct {
	Job  string    `json:"job,omitempty"`
	Chat string    `json:"chat,omitempty"`
	At   time.Time `json:"at"`
}

func (o stopOrder) covers(job stopOrder) bool {
	return o.Job == job.Job || o.Chat != "" && o.Chat == job.Chat && o.At.After(job.At)
}

func (h *Handlers) stopOrders() documents.Doc[[]stopOrder] {
	return chat.PersonalDocument[[]stopOrder](h.chats, "stops")
}

func (h *Handlers) sendStopOrder(stop stopOrder) error {
	if h.config.SoleServer {
		return nil
	}
	const kept = 16
	_, err := h.stopOrders().Revise(h.ctx, func(orders *[]stopOrder) error {
		*orders = append((*orders)[max(0, len(*orders)-kept+1):], stop)
		return nil
	})
	return err
}

// stopChat cancels a chat's jobs, so that the change which follows need not wait for them.
func (h *Handlers) stopChat(id string) {
	h.jobs.stopEach(func(each job) bool { return each.chat == h.chats.Ref(id) })
	if len(id) > chat.MaxID {
		return
	}
	if err := h.sendStopOrder(stopOrder{Chat: id, At: time.Now()}); err != nil {
		slog.Warn("a stop could not be passed to other servers", "error", err)
	}
}

// watchForStop ends a job whose stop has reached another server.
func (h *Handlers) watchForStop(ctx context.Context, job stopOrder, stop func()) {
	for pause(ctx, 400*time.Millisecond) == nil {
		orders, _ := h.stopOrders().Read(ctx) // after a failure it looks again
		if slices.ContainsFunc(orders, func(o stopOrder) bool { return o.covers(job) }) {
			stop()
		}
	}
}
