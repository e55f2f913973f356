package handlers

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/views/playground"
	"memplay/views/ui"
)

// StartLaterChat starts the person's next chat, and turns the page to the prompt that it will start from.
func (h *Handlers) StartLaterChat(c echo.Context) error {
	started, err := h.chats.StartLaterChat(c.Request().Context(), chatID(c), chat.UsualDaysLater)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, playground.Panels(h.showAndShare(started, viewOfNextPrompt(c))))
}

// PostChat serves POST /api/sessions/ID/chats.
func (h *Handlers) PostChat(c echo.Context) error {
	body := struct {
		Days int `json:"days"`
	}{Days: chat.UsualDaysLater}
	if err := bind(c, &body); err != nil {
		return err
	}
	started, err := h.chats.StartLaterChat(c.Request().Context(), chatID(c), body.Days)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, sessionOf(started))
}

// DeleteChat removes one of a person's chats.
func (h *Handlers) DeleteChat(c echo.Context) error {
	number, _ := strconv.Atoi(c.Param("number")) // anything else is no chat's
	if err := h.stopIfAsSeen(c, chatID(c), chat.Contents); err != nil {
		return err
	}
	changed, err := h.chats.DeleteChat(c.Request().Context(), chatID(c), number)
	if err != nil {
		return err
	}
	return h.update(c, changed)
}

// MemoryEditor opens a saved memory for editing.
func (h *Handlers) MemoryEditor(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, playground.MemoryEditor(current, c.FormValue("old")))
}

// CorrectMemory saves one that has been edited, or deletes it if the text is empty.
func (h *Handlers) CorrectMemory(c echo.Context) error {
	changed, err := h.chats.CorrectMemory(c.Request().Context(), chatID(c), c.FormValue("old"), c.FormValue("text"))
	if err != nil {
		return err
	}
	return h.update(c, changed, ui.CloseSheet())
}

// ForgetForm asks for a phrase.
func (h *Handlers) ForgetForm(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, playground.ForgetForm(current))
}

// FindPhrase shows where one survives. It is a POST, so that the phrase stays out of any log of addresses.
func (h *Handlers) FindPhrase(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	found, err := h.survivalsOf(c, current)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, playground.PhraseFound(found))
}

// Forget removes a phrase, and shows what a new search for it finds.
func (h *Handlers) Forget(c echo.Context) error {
	if err := h.stopIfAsSeen(c, chatID(c), chat.Contents); err != nil {
		return err
	}
	changed, err := h.chats.Forget(c.Request().Context(), chatID(c), c.FormValue("phrase"))
	if err != nil {
		return err
	}
	found, err := h.survivalsOf(c, changed)
	if err != nil {
		return err
	}
	found.IsRemoved = true
	return render(c, http.StatusOK, playground.PhraseFound(found), playground.SettingsChanged(h.showAndShare(changed, viewOfPresent(c))))
}

func (h *Handlers) survivalsOf(c echo.Context, in *chat.Chat) (found playground.Survivals, err error) {
	found.Chat, found.Phrase = in, c.FormValue("phrase")
	if found.Places, err = in.PlacesOf(found.Phrase); err == nil {
		found.Others, err = h.chats.OthersWith(c.Request().Context(), in.ID, found.Phrase)
	}
	return found, err
}
