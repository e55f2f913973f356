// Package handlers turns requests into calls on the chat service, and the results into pages or JSON.
package handlers

import (
	"context"
	"errors"
	"log/slog"
	"net/url"

	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/chat/prices"
	"memplay/memory/workshop/lessons"
	"memplay/memory/workshop/room"
	"memplay/views/ui"
)

// Handlers serves one request of one person, and has a method for each route.
type Handlers struct {
	*App
	// chats reaches only that person's chats.
	chats *chat.Service
	// seat is nil outside a workshop.
	seat *room.Seat
	// mayConnect is true for the person who runs the server, when they are at its machine.
	mayConnect bool
	// ctx is the request's context without its cancellation, because the page must still be drawn after a stop.
	ctx context.Context
}

func chatID(c echo.Context) string {
	id, _ := url.PathUnescape(c.Param("id")) // a bad escape finds no chat
	return id
}

func (h *Handlers) chat(c echo.Context) (*chat.Chat, error) {
	return h.chats.Get(c.Request().Context(), chatID(c))
}

func (h *Handlers) isPresenter() bool { return h.seat != nil && h.seat.Presents() }

func (h *Handlers) isParticipant() bool { return h.seat != nil && !h.seat.Presents() }

func (h *Handlers) tutor() lessons.Tutor {
	return lessons.Tutor{Course: h.config.Course, Chats: h.chats}
}

// bar returns what the top bar shows of a workshop. It only logs a failure to read that, so that the page is still drawn.
func (h *Handlers) bar() (bar ui.Bar) {
	var err error
	switch {
	case h.seat == nil:
		bar.IsWatching = h.config.Watcher != nil
	case h.seat.Presents():
		var watched *chat.Chat
		if watched, err = h.config.Room.Watched(h.ctx); err == nil {
			bar.Broadcast = watched.ID
		}
		bar.Role = ui.Presenter
	case h.seat.Capped():
		var ledger room.Ledger
		ledger, err = h.seat.Ledger(h.ctx)
		bar = ui.Bar{Role: ui.Participant, Seat: h.seat.ID, Allowance: new(h.seat.Allowance(ledger))}
	default:
		bar = ui.Bar{Role: ui.Participant, Seat: h.seat.ID}
	}
	if err != nil && !errors.Is(err, room.ErrNoBroadcast) {
		slog.Error("the room could not be read", "error", err)
	}
	return bar
}

func (h *Handlers) priceList() prices.List {
	return prices.List{Server: h.config.Prices, Own: chat.PersonalDocument[prices.Own](h.chats, prices.DocumentName)}
}
