package handlers

import (
	"github.com/labstack/echo/v4"

	"memplay/internal/experiment"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/views"
)

// study reads what Compare and Tune share.
func (h *Handlers) study(c echo.Context) (s views.Study, e *experiment.Experiment, err error) {
	if s.Chat, err = h.chat(c); err != nil {
		return s, nil, err
	}
	e, s.Suggested = h.experimentOn(s.Chat)
	s.Facts, s.Bar = e.Facts(), h.bar()
	s.Prices, err = h.priceList().Read(c.Request().Context())
	return s, e, err
}

// experimentOn uses the chat's probes or, if it has none, suggested ones.
func (h *Handlers) experimentOn(c *chat.Chat) (e *experiment.Experiment, suggested bool) {
	probes, suggested := lab.ProbesOrSuggestions(c.Memory.Transcript, c.Probes)
	return experiment.OnChat(h.chats, c, probes, h.labCache), suggested
}
