package handlers

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"memplay/memory"
)

type listedSessionJSON struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Turns   int       `json:"turns"`
	Updated time.Time `json:"updated"`
}

type sessionListJSON struct {
	Sessions []listedSessionJSON `json:"sessions"`
	Total    int                 `json:"total"`
	// Next is the address of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

const (
	usualPage   = 500
	largestPage = 1000
)

// ListSessions serves GET /api/sessions.
func (h *Handlers) ListSessions(c echo.Context) error {
	limit, err := strconv.Atoi(cmp.Or(c.QueryParam("limit"), strconv.Itoa(usualPage)))
	if err != nil || limit < 1 || limit > largestPage {
		return memory.Invalid("limit must be a whole number from 1 to %d", largestPage)
	}
	offset, err := strconv.Atoi(cmp.Or(c.QueryParam("offset"), "0"))
	if err != nil || offset < 0 {
		return memory.InputError("offset must be a whole number, 0 or more")
	}
	h.catchUpWithWatcher(c)
	heads, err := h.chats.List(c.Request().Context())
	if err != nil {
		return err
	}
	list, rest := sessionListJSON{Sessions: []listedSessionJSON{}, Total: len(heads)}, heads[min(offset, len(heads)):]
	for _, head := range rest[:min(limit, len(rest))] {
		list.Sessions = append(list.Sessions, listedSessionJSON{ID: head.ID, Title: head.Title, Turns: head.Turns, Updated: head.Updated.UTC()})
	}
	if len(rest) > limit {
		list.Next = fmt.Sprintf("/api/sessions?limit=%d&offset=%d", limit, offset+limit)
	}
	return c.JSON(http.StatusOK, list)
}
