package handlers

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/views/playground"
	"memplay/views/sheets"
	"memplay/views/ui"
)

// Home leads to a page of the chat that changed last, or of a new one.
// While an application is being watched, the bare address leads to its latest conversation, or else says how to make one.
func (h *Handlers) Home(c echo.Context) error {
	if h.config.Watcher != nil && c.Path() == "/" {
		w, err := h.watching()
		if err != nil {
			return err
		}
		return redirect(c, w.LatestURL())
	}
	latest, err := h.latest()
	if err == nil && latest.ID == "" {
		var created *chat.Chat
		if created, err = h.chats.Create(c.Request().Context(), "", 0, h.chats.Defaults()); err == nil {
			latest = created.Head
		}
	}
	if err != nil {
		return err
	}
	return redirect(c, ui.ChatURL(latest.ID)+string(ui.ParseSection(c.Path())))
}

// latest is the zero Head if the person has no chat.
func (h *Handlers) latest() (chat.Head, error) {
	all, err := h.chats.List(h.ctx)
	if len(all) == 0 {
		return chat.Head{}, err
	}
	return all[0], err
}

// NewChat starts a chat with the server's default settings, unless the one that the form names as "from" is still empty.
func (h *Handlers) NewChat(c echo.Context) error {
	id, err := h.chats.Blank(c.Request().Context(), c.FormValue("from"))
	if err != nil {
		return err
	}
	return redirect(c, ui.ChatURL(id))
}

// Playground shows a chat: the whole page, or the panels of one that is open.
func (h *Handlers) Playground(c echo.Context) error {
	if h.follows(c) {
		return h.follower().follow(c)
	}
	p, err := h.ownPlayground(c)
	if err != nil {
		return err
	}
	if !isRedraw(c) { // a redraw can arrive after a click that has turned to another view
		h.shareView(p.Chat.ID, p.View)
	}
	if fromHTMX(c) {
		return render(c, http.StatusOK, playground.SettingsChanged(p))
	}
	return render(c, http.StatusOK, playground.Page(p))
}

// Prompt returns the whole of the prompt on show, as text.
func (h *Handlers) Prompt(c echo.Context) error {
	p, err := h.requestedPlayground(c)
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, p.PromptText())
}

// Menu lists the chats, even if the open one has been deleted.
func (h *Handlers) Menu(c echo.Context) error {
	var open chat.Head
	if found, err := h.chat(c); err == nil {
		open = found.Head
	} else if !errors.Is(err, chat.ErrNotFound) {
		return err
	}
	all, err := h.chats.List(c.Request().Context())
	if err != nil {
		return err
	}
	var collections []chat.Head
	if !h.isParticipant() {
		if collections, err = h.collections.List(c.Request().Context()); err != nil {
			return err
		}
	}
	return render(c, http.StatusOK, sheets.ChatsMenu(open, all, collections, ui.ParseSection(c.QueryParam("from"))))
}

// Rename gives a chat a title.
func (h *Handlers) Rename(c echo.Context) error {
	renamed, err := h.chats.Rename(c.Request().Context(), chatID(c), c.FormValue("title"))
	if err != nil {
		return err
	}
	return h.update(c, renamed)
}

// Fork copies a chat, or the broadcast, up to a turn, and leads to the copy.
func (h *Handlers) Fork(c echo.Context) error {
	turn, err := formNumber(c, "turn")
	if err != nil {
		return err
	}
	var source *chat.Chat
	if h.follows(c) {
		source, err = h.config.Room.Watched(c.Request().Context())
	} else {
		source, err = h.chat(c)
	}
	if err != nil {
		return err
	}
	if err := chat.MessagesTo(turn).Check(source, c.FormValue(seenField)); err != nil {
		return err
	}
	fork, err := h.chats.Fork(c.Request().Context(), source, turn)
	if err != nil {
		return err
	}
	return redirect(c, ui.ChatURL(fork.ID))
}

// Clear empties a chat.
func (h *Handlers) Clear(c echo.Context) error {
	if err := h.stopIfAsSeen(c, chatID(c), chat.Contents); err != nil {
		return err
	}
	cleared, err := h.chats.Clear(c.Request().Context(), chatID(c))
	if err != nil {
		return err
	}
	return h.update(c, cleared, playground.Working(""))
}

// Delete removes a chat and leads to another.
func (h *Handlers) Delete(c echo.Context) error {
	if err := h.stopIfAsSeen(c, chatID(c), chat.Whole); err != nil {
		return err
	}
	if err := h.chats.Delete(c.Request().Context(), chatID(c)); err != nil {
		return err
	}
	return redirect(c, "/")
}
