package handlers

import (
	"bytes"
	"errors"
	"net/http"
	"strconv"
	"sync"

	"github.com/labstack/echo/v4"

	"memplay/memory/room"
	"memplay/views"
)

// follows reports whether the request is for the broadcast. Its id is none that a chat can have, so a change finds nothing under it.
func (h *Handlers) follows(c echo.Context) bool { return h.seat != nil && chatID(c) == views.Broadcast }

// followed is the presenter's chat, read-only, and under the broadcast's id so that its links stay there.
func (h *Handlers) followed(c echo.Context) (views.Playground, error) {
	watched, err := h.config.Room.Watched(c.Request().Context())
	if err != nil {
		return views.Playground{}, err
	}
	shown, view := *watched, views.ParseView(c.QueryParams())
	shown.ID = views.Broadcast
	return views.Playground{Chat: &shown, Models: h.chats.Models(), View: view, Timeline: h.config.Chats.Timeline(watched), Following: true}, nil
}

type frameKey struct {
	revision int64
	view     views.View
}

// follow shows the broadcast. An open page asks again and again with the revision that it has seen, which
// outlasts a dropped connection, and works through any proxy and on any server of several.
func (h *Handlers) follow(c echo.Context) error {
	p, err := h.followed(c)
	offAir, seen := errors.Is(err, room.ErrNoBroadcast), c.QueryParam("seen")
	switch {
	case err != nil && !offAir:
		return err
	case !fromHTMX(c) && offAir:
		return render(c, http.StatusOK, views.OffAirPage(h.bar()))
	case !fromHTMX(c):
		p.Bar = h.bar()
		return render(c, http.StatusOK, views.Page(p))
	case offAir != (seen == views.NothingSeen):
		return redirect(c, views.ChatURL(views.Broadcast))
	case offAir, seen == strconv.FormatInt(p.Chat.Revision, 10):
		return c.NoContent(http.StatusNoContent)
	}

	// The whole room asks for each change, which is drawn once.
	draw := sync.OnceValues(func() ([]byte, error) {
		var frame bytes.Buffer
		err := views.Panels(p).Render(h.ctx, &frame)
		return frame.Bytes(), err
	})
	if drawn, known, _ := h.frames.PeekOrAdd(frameKey{p.Chat.Revision, p.View}, draw); known {
		draw = drawn
	}
	frame, err := draw()
	if err != nil {
		return err
	}
	return c.HTMLBlob(http.StatusOK, frame)
}
