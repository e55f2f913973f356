package handlers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/prose"
	"memplay/memory/transcript"
	"memplay/views"
)

// Facts opens the list of tracked facts.
func (h factPages) Facts(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.FactList(current, suggestions(current), true))
}

// suggestions returns facts that the chat could track, without those whose phrase is tracked already.
func suggestions(c *chat.Chat) []transcript.Probe {
	return slices.DeleteFunc(lab.Suggest(c.Memory.Transcript), func(s transcript.Probe) bool {
		return slices.ContainsFunc(c.Probes, func(p transcript.Probe) bool { return prose.Fold(p.Expected()) == prose.Fold(s.Expected()) })
	})
}

// Selection offers to track text that was selected in a message.
func (h factPages) Selection(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	n, err := formNumber(c, "message")
	if err != nil || n < 1 || n > len(current.Memory.Transcript) {
		return memory.InputError("that message is gone; reload to see the chat as it is now")
	}
	probe, err := lab.Selected(current.Memory.Transcript[n-1], c.QueryParam("text"))
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.SelectedFact(current, probe))
}

// Track adds a typed fact, a suggested one, or all that are suggested.
func (h factPages) Track(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	question, expect := strings.TrimSpace(values.Get("question")), strings.TrimSpace(values.Get("expect"))
	probes := []transcript.Probe{{Question: question, Expect: []string{expect}}}
	if values.Has("suggested") {
		notChosen := func(p transcript.Probe) bool { return values.Has("fact") && p.Key() != values.Get("fact") }
		probes = slices.DeleteFunc(suggestions(current), notChosen)
	} else if question == "" || expect == "" {
		return memory.InputError("a fact needs both a question and an expected phrase")
	}
	if current, err = h.chats.Track(c.Request().Context(), current.ID, probes...); err != nil {
		return err
	}
	if values.Has("close") {
		return revised(c, views.CloseSheet())
	}
	return revised(c, views.FactList(current, suggestions(current), !values.Has("suggested")))
}

// Untrack removes the fact that the query names, or all of them.
func (h factPages) Untrack(c echo.Context) error {
	key := c.QueryParam("fact")
	matches := func(p transcript.Probe) bool { return key == "" || p.Key() == key }
	current, err := h.ifStill(c, chat.Facts).Untrack(c.Request().Context(), chatID(c), matches)
	if err != nil {
		return err
	}
	return revised(c, views.FactList(current, suggestions(current), false))
}

// revised answers a change that is made in a sheet, and has whichever page is under it draw itself again.
func revised(c echo.Context, sheet templ.Component) error {
	c.Response().Header().Set("HX-Trigger", "revised")
	return render(c, http.StatusOK, sheet)
}
