// Package handlers turns requests into calls on the chat service, and the results into pages or JSON.
package handlers

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/internal/experiment"
	"memplay/memory/chat"
	"memplay/views"
)

func chatID(c echo.Context) string {
	id, _ := url.PathUnescape(c.Param("id")) // a bad escape finds no chat
	return id
}

func (h *Handlers) chat(c echo.Context) (*chat.Chat, error) {
	return h.chats.Get(c.Request().Context(), chatID(c))
}

func (h *Handlers) playground(c *chat.Chat, view views.View) views.Playground {
	guide, err := h.tutor().Guide(h.ctx, c)
	if err != nil {
		guide = nil // the chat matters more
		slog.Error("the progress of a lesson could not be read", "error", err)
	}
	return views.Playground{
		Chat:     c,
		Models:   h.chats.Models(),
		Example:  h.config.Example,
		View:     view,
		Timeline: experiment.TimelineOf(h.chats, c),
		Bar:      h.bar(),
		Guide:    guide,
	}
}

// turnTo is playground for a page that is about to show the view. If the room is watching the chat, it follows.
func (h *Handlers) turnTo(c *chat.Chat, view views.View) views.Playground {
	h.shareView(c.ID, view)
	return h.playground(c, view)
}

// requested is the playground that a GET's own URL names: one of the person's chats, or the broadcast.
func (h *Handlers) requested(c echo.Context) (views.Playground, error) {
	if h.follows(c) {
		return h.followed(c)
	}
	return h.own(c)
}

// own is requested for what followers may not see, such as the bill, which has the turns that were undone.
func (h *Handlers) own(c echo.Context) (views.Playground, error) {
	busy, err := h.chats.Busy(h.ctx, chatID(c)) // asked first, so that a turn that ends now is not missed
	if err != nil {
		return views.Playground{}, err
	}
	found, err := h.chat(c)
	if err != nil {
		return views.Playground{}, err
	}
	p := h.playground(found, views.ParseView(c.QueryParams()))
	p.Busy = busy
	return p, nil
}

// onShow is the view of the page that sent a request.
func onShow(c echo.Context) views.View {
	_, rawQuery, _ := strings.Cut(c.Request().Header.Get("HX-Current-URL"), "?")
	return views.DecodeView(rawQuery)
}

// backToNow is that view, brought back from any past turn.
func backToNow(c echo.Context) views.View {
	view := onShow(c)
	view.Turn = 0
	return view
}

// update answers a change with the panels, and whatever else should follow.
func (h *Handlers) update(c echo.Context, changed *chat.Chat, also ...templ.Component) error {
	return render(c, http.StatusOK, append(also, views.Panels(h.turnTo(changed, backToNow(c))))...)
}
