package handlers

import (
	"github.com/labstack/echo/v4"

	"memplay/memory/lab"
	"memplay/memory/lab/experiment"
	"memplay/views/facts"
)

// study reads what Compare, Tune and the facts share. It uses the chat's probes or, if it has none, derived ones.
func (h *Handlers) study(c echo.Context) (s facts.Study, e *experiment.Experiment, err error) {
	if s.Chat, err = h.chat(c); err != nil {
		return s, nil, err
	}
	if s.Prices, err = h.priceList().Read(c.Request().Context()); err != nil {
		return s, nil, err
	}
	probes, suggested := lab.ProbesToJudge(s.Chat.Memory.Transcript, s.Chat.Probes, s.Chat.Settings)
	e = experiment.OnChat(h.chats, s.Chat, probes, s.Prices, h.labCache)
	s.Facts, s.Suggested = e.Facts(), suggested
	s.Bar, s.Watch = h.bar(), h.watchStatusOf(s.Chat)
	return s, e, nil
}
