package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
	"memplay/views/facts"
	"memplay/views/ui"
)

// Facts opens the list of tracked facts.
func (h *Handlers) Facts(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, facts.List(current, suggestions(current), true))
}

// suggestions returns the facts and the needs that the chat could track, without those that are tracked already.
func suggestions(c *chat.Chat) []formats.Probe {
	derived, _ := lab.ProbesToJudge(c.Memory.Transcript, nil, c.Settings)
	return slices.DeleteFunc(derived[:min(len(derived), mostSuggested)], func(s formats.Probe) bool {
		isSame := func(p formats.Probe) bool {
			return p.At == s.At && prose.Fold(p.Expected()) == prose.Fold(s.Expected())
		}
		return slices.ContainsFunc(c.Probes, isSame)
	})
}

// mostSuggested keeps the list short in a very long chat.
const mostSuggested = 200

// Selection offers to track text that was selected in a message.
func (h *Handlers) Selection(c echo.Context) error {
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
	return render(c, http.StatusOK, facts.Selected(current, probe))
}

// Track adds a typed fact, a suggested one, or all that are suggested.
func (h *Handlers) Track(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	var probes []formats.Probe
	if values.Has("suggested") {
		notChosen := func(p formats.Probe) bool { return values.Has("fact") && p.Key() != values.Get("fact") }
		probes = slices.DeleteFunc(suggestions(current), notChosen)
	} else {
		typed, err := typedProbe(values, current.Memory.Transcript)
		if err != nil {
			return err
		}
		probes = append(probes, typed)
	}
	if current, err = h.chats.Track(c.Request().Context(), current.ID, probes...); err != nil {
		return err
	}
	if values.Has("close") {
		return revised(c, ui.CloseSheet())
	}
	return revised(c, facts.List(current, suggestions(current), !values.Has("suggested")))
}

// typedProbe reads the form of a fact, which names a request by its turn and its number there.
func typedProbe(values url.Values, t conversation.Transcript) (p formats.Probe, err error) {
	typed := func(name string) string { return strings.TrimSpace(values.Get(name)) }
	p.Question = typed("question")
	if typed("expect") != "" {
		p.Expect = []string{typed("expect")}
	}
	if typed("forbid") != "" {
		p.Forbid = []string{typed("forbid")}
	}
	if typed("turn")+typed("request") != "" {
		turn, _ := strconv.Atoi(typed("turn")) // anything else is 0, which is refused
		request, _ := strconv.Atoi(cmp.Or(typed("request"), "1"))
		if p.At, err = lab.AnswerTo(t, turn, request); err != nil {
			return p, err
		}
	}
	if p.Question == "" && p.At == 0 || p.Expect == nil && p.Forbid == nil {
		return p, memory.InputError("a fact needs both a question (or a turn) and an expected phrase (or a forbidden one)")
	}
	return p, nil
}

// Untrack removes the fact that the query names, or all of them.
func (h *Handlers) Untrack(c echo.Context) error {
	key := c.QueryParam("fact")
	matches := func(p formats.Probe) bool { return key == "" || p.Key() == key }
	current, err := h.ifStill(c, chat.Facts).Untrack(c.Request().Context(), chatID(c), matches)
	if err != nil {
		return err
	}
	return revised(c, facts.List(current, suggestions(current), false))
}

// revised answers a change that is made in a sheet, and has whichever page is under it draw itself again.
func revised(c echo.Context, sheet templ.Component) error {
	c.Response().Header().Set("HX-Trigger", "revised")
	return render(c, http.StatusOK, sheet)
}
