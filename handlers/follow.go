package handlers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/lab/experiment"
	"memplay/memory/workshop/lessons"
	"memplay/memory/workshop/room"
	"memplay/views/playground"
	"memplay/views/ui"
	"memplay/views/workshop"
)

// follower shows the presenter's chat to whoever sent the request.
type follower struct{ *Handlers }

func (h *Handlers) follower() follower { return follower{Handlers: h} }

func (h follower) presentersTutor() lessons.Tutor {
	return lessons.Tutor{Course: h.config.Course, Chats: h.config.Chats}
}

// broadcast is what the presenter is showing at one moment.
type broadcast struct {
	chat       *chat.Chat
	presenting playground.Presenting
	// reply is the zero value unless one is being written.
	reply playground.LiveReply
}

func (h follower) readBroadcast(ctx context.Context) (b broadcast, err error) {
	if b.chat, err = h.config.Room.Watched(ctx); err != nil {
		return b, err
	}
	state, stateErr := h.config.Room.State(ctx)
	place, placeErr := h.presentersTutor().PlaceIn(ctx, b.chat.ID)
	reply, replying := h.presenterReplies.get(b.chat)
	stage := fmt.Sprint(place.Step, place.Behind, place.Hidden, place.Outcome != nil, place.Finished(), replying)
	b.presenting = playground.Presenting{View: ui.DecodeView(state.View), Stage: stage}
	b.reply = reply
	return b, cmp.Or(stateErr, placeErr)
}

// viewFor is the follower's own view, until the presenter turns to another.
func (b broadcast) viewFor(c echo.Context) ui.View {
	query := c.QueryParams()
	arrives := !fromHTMX(c) && len(query) == 0
	presenterTurned := query.Has("led") && query.Get("led") != b.presenting.View.Encode()
	if arrives || presenterTurned {
		return b.presenting.View
	}
	return ui.ParseView(query)
}

// shownAlready reports whether the query of a page's poll names the broadcast as it is.
func (b broadcast) shownAlready(query url.Values) bool {
	same := func(name, now string) bool { return !query.Has(name) || query.Get(name) == now }
	return query.Get("seen") == strconv.FormatInt(b.chat.Revision, 10) &&
		same("stage", b.presenting.Stage) && same("led", b.presenting.View.Encode())
}

// followerPage is the presenter's chat, read-only, and under the broadcast's id so that its links stay there.
func (h follower) followerPage(b broadcast, view ui.View) (playground.Playground, error) {
	b.chat = h.asShown(h.config.Chats, b.chat)
	shown := *b.chat
	shown.ID = ui.Broadcast
	guide, err := h.presentersTutor().Guide(h.ctx, b.chat)
	return inspected(h.ctx, playground.Playground{
		Chat: &shown, Models: h.chats.Models(), View: view, Timeline: experiment.TimelineOf(h.config.Chats, b.chat),
		Guide: guide, Following: true, Presenting: b.presenting,
	}), err
}

// followed is the broadcast in the view that the request names.
func (h follower) followed(c echo.Context) (playground.Playground, error) {
	b, err := h.readBroadcast(c.Request().Context())
	if err != nil {
		return playground.Playground{}, err
	}
	return h.followerPage(b, ui.ParseView(c.QueryParams()))
}

// follow shows the broadcast. An open page polls it, and says what it has already seen. Polling
// survives a dropped connection, and works through any proxy and with several servers.
func (h follower) follow(c echo.Context) error {
	b, err := h.readBroadcast(c.Request().Context())
	noBroadcast := errors.Is(err, room.ErrNoBroadcast)
	pageIsWaiting := c.QueryParam("seen") == ui.NothingSeen
	switch {
	case err != nil && !noBroadcast:
		return err
	case !fromHTMX(c) && noBroadcast:
		return render(c, http.StatusOK, workshop.OffAirPage(h.bar()))
	case !fromHTMX(c):
		p, err := h.followerPage(b, b.viewFor(c))
		if err != nil {
			return err
		}
		p.Bar = h.bar()
		return render(c, http.StatusOK, playground.Page(p))
	case noBroadcast != pageIsWaiting: // the broadcast has started or ended since the page was loaded
		return redirect(c, ui.ChatURL(ui.Broadcast))
	case noBroadcast, b.shownAlready(c.QueryParams()) && b.reply.Input == "":
		return c.NoContent(http.StatusNoContent)
	case b.shownAlready(c.QueryParams()):
		return render(c, http.StatusOK, playground.ReplyFollowed(b.reply))
	}
	panels, err := h.followerPanels(b, b.viewFor(c))
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, templ.Raw(panels), playground.ReplyFollowed(b.reply))
}

type panelsKey struct {
	revision   int64
	view       ui.View
	presenting playground.Presenting
}

// followerPanels draws each change once, because the whole room asks for it.
func (h follower) followerPanels(b broadcast, view ui.View) (template.HTML, error) {
	draw := sync.OnceValues(func() (template.HTML, error) {
		p, err := h.followerPage(b, view)
		if err != nil {
			return "", err
		}
		return templ.ToGoHTML(h.ctx, playground.Panels(p))
	})
	key := panelsKey{revision: b.chat.Revision, view: view, presenting: b.presenting}
	if drawn, known, _ := h.drawnPanels.PeekOrAdd(key, draw); known {
		draw = drawn
	}
	panels, err := draw()
	if err != nil {
		h.drawnPanels.Remove(key)
	}
	return panels, err
}
