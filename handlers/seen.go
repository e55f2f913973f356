package handlers

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/lab/experiment"
	"memplay/views/ui"
)

// A form's field "seen" holds the version of what it would overwrite. The header "Seen" gives the page the version to send next.
const (
	seenField  = "seen"
	seenHeader = "Seen"
)

// ifStill returns a service that refuses a change if the aspect is no longer as the request's page showed it.
func (h *Handlers) ifStill(c echo.Context, aspect chat.Aspect) *chat.Service {
	return h.chats.IfStill(aspect, c.FormValue(seenField))
}

// offerToOverwrite answers a stale save of some text with what it would replace. Saving again then goes through.
// Any other error is returned as it is.
func (h *Handlers) offerToOverwrite(c echo.Context, err error, aspect chat.Aspect, conflict func(now *chat.Chat) templ.Component) error {
	stale, isStale := errors.AsType[chat.StaleError](err)
	if !isStale {
		return err
	}
	now, err := h.chat(c)
	if err != nil {
		return err
	}
	c.Response().Header().Set(seenHeader, aspect.Version(now))
	return render(c, http.StatusConflict, conflict(now), ui.Toast(stale.Error()+"; your text is kept"))
}

// announcedCalls is the most calls that the request's page said it would take. A script that names no number is not held to one.
func announcedCalls(c echo.Context) int {
	calls, err := strconv.Atoi(c.FormValue("most_calls"))
	if err != nil {
		return experiment.AnyNumber
	}
	return calls
}

// stopIfAsSeen ends a chat's jobs, unless the aspect is no longer as the request's page showed it.
// The request's next change to the chat is checked again, since a turn that was not stopped may come between.
func (h *Handlers) stopIfAsSeen(c echo.Context, id string, aspect chat.Aspect) error {
	if current, err := h.chats.Get(c.Request().Context(), id); err == nil {
		if err := aspect.Check(current, c.FormValue(seenField)); err != nil {
			return err
		}
	}
	h.stopChat(id)
	h.chats = h.chats.IfStillOnceStopped(aspect, c.FormValue(seenField))
	return nil
}
