package handlers

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/lab/collection"
	"memplay/memory/lab/experiment"
	"memplay/views/ui"
	"memplay/views/watching"
)

// watching reads the state of the watcher, and the conversations that it has recorded.
func (h *Handlers) watching() (w watching.Watching, err error) {
	if watcher := h.config.Watcher; watcher != nil {
		w.Upstream, w.Activity = watcher.Upstream(), watcher.Activity()
	}
	w.Conversations, err = h.chats.ListWatched(h.ctx)
	w.CollectionID, w.TTL = collection.WatchedID(w.Conversations), h.chats.TTL()
	w.Version = fmt.Sprintf("%s-%d-%d", w.CollectionID, min(1, w.Activity.Running), w.Activity.Unrecorded)
	return w, err
}

// Watching says how to point an application here, and lists the watched conversations. An open page polls it with the version
// that it has seen. If it had no conversation then, it is led to the first.
func (h *Handlers) Watching(c echo.Context) error {
	w, err := h.watching()
	if err != nil {
		return err
	}
	w.Origin, w.Bar = "http://"+c.Request().Host, h.bar()
	switch {
	case !fromHTMX(c):
	case c.QueryParam("seen") == w.Version:
		return c.NoContent(http.StatusNoContent)
	case c.QueryParams().Has("empty") && len(w.Conversations) > 0:
		return redirect(c, ui.ChatURL(w.Conversations[0].ID))
	}
	if w.Prices, err = h.priceList().Read(h.ctx); err != nil {
		return err
	}
	if w.Bills, err = experiment.RecordedBills(h.ctx, h.chats, w.Listed(), w.Prices, h.labCache); err != nil {
		return err
	}
	if !fromHTMX(c) {
		return render(c, http.StatusOK, watching.Page(w))
	}
	return render(c, http.StatusOK, watching.Changed(w))
}

// ExportWatched downloads every watched conversation, each on a line.
func (h *Handlers) ExportWatched(c echo.Context) error {
	h.catchUpWithWatcher(c)
	w, err := h.watching()
	if err != nil {
		return err
	}
	all, err := h.collections.Open(c.Request().Context(), w.CollectionID, nil)
	if err != nil {
		return err
	}
	return all.WriteWatched(download(c, "watched", ".jsonl", "application/jsonl"))
}

// WatchStatus answers the poll of a watched chat's page. It has the page drawn again if the chat has changed.
func (h *Handlers) WatchStatus(c echo.Context) error {
	w, err := h.watching()
	if err != nil {
		return err
	}
	shown, _ := strconv.ParseInt(c.QueryParam("revision"), 10, 64) // anything else is no revision
	status := w.StatusOf(chat.Head{ID: c.QueryParam("chat"), Revision: shown})
	switch {
	case status.IsBehind():
		c.Response().Header().Set("HX-Trigger", "revised")
	case c.QueryParam("seen") != w.Version:
		return render(c, http.StatusOK, watching.StatusChanged(status))
	}
	return c.NoContent(http.StatusNoContent)
}

// longestCatchUp is how long a program that reads sessions is kept waiting for the calls that have just been answered.
const longestCatchUp = 5 * time.Second

// catchUpWithWatcher lets a program read the conversation of a call that it has just made.
func (h *Handlers) catchUpWithWatcher(c echo.Context) {
	if h.config.Watcher != nil {
		ctx, cancel := context.WithTimeout(c.Request().Context(), longestCatchUp)
		defer cancel()
		h.config.Watcher.CatchUp(ctx)
	}
}

// watchStatusOf is the zero value unless the chat is watched. It only logs a failure, so that the page is still drawn.
func (h *Handlers) watchStatusOf(c *chat.Chat) watching.Status {
	if !c.Watched() {
		return watching.Status{}
	}
	w, err := h.watching()
	if err != nil {
		slog.Error("the watched conversations could not be listed", "error", err)
	}
	return w.StatusOf(c.Head)
}
