// Package handlers turns requests into calls on the chat service, and the results into pages or JSON.
package handlers

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory"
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
	return views.Playground{Chat: c, Models: h.chats.Models(), Example: h.config.Example, View: view, Timeline: h.chats.Timeline(c), Bar: h.bar(), Guide: guide}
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
	busy := h.chats.Busy(h.ctx, chatID(c)) // asked first, so that a turn that ends now is not missed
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
	query, _ := url.ParseQuery(rawQuery) // whatever parses is enough
	return views.ParseView(query)
}

// backToNow is that view, brought back from any past turn.
func backToNow(c echo.Context) views.View {
	view := onShow(c)
	view.Turn = 0
	return view
}

// update answers a change with the panels, and whatever else should follow.
func (h *Handlers) update(c echo.Context, changed *chat.Chat, also ...templ.Component) error {
	return render(c, http.StatusOK, append(also, views.Panels(h.playground(changed, backToNow(c))))...)
}

// render buffers, so that a failure cannot leave half a page.
func render(c echo.Context, status int, components ...templ.Component) error {
	var page bytes.Buffer
	if err := templ.Join(components...).Render(c.Request().Context(), &page); err != nil {
		return err
	}
	return c.HTMLBlob(status, page.Bytes())
}

func wantsJSON(c echo.Context) bool {
	path := c.Request().URL.Path
	return strings.HasPrefix(path, "/api/") || path == "/healthz"
}

func fromHTMX(c echo.Context) bool { return c.Request().Header.Get("HX-Request") == "true" }

func redirect(c echo.Context, to string) error {
	if !fromHTMX(c) {
		return c.Redirect(http.StatusSeeOther, to)
	}
	c.Response().Header().Set("HX-Redirect", to)
	return c.NoContent(http.StatusNoContent)
}

// form returns the request's fields with plain line breaks.
func form(c echo.Context) (url.Values, error) {
	values, err := c.FormParams()
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, "the form cannot be read").WithInternal(err)
	}
	for _, each := range values {
		for i := range each {
			each[i] = strings.ReplaceAll(each[i], "\r\n", "\n")
		}
	}
	return values, nil
}

func formNumber(c echo.Context, name string) (int, error) {
	n, err := strconv.Atoi(c.FormValue(name))
	if err != nil {
		return 0, memory.Invalid("%s must be a whole number", name)
	}
	return n, nil
}
