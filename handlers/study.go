package handlers

import (
	"github.com/labstack/echo/v4"

	"memplay/internal/experiment"
	"memplay/views"
)

// study reads what Compare and Tune share.
func (h labPages) study(c echo.Context) (s views.Study, e *experiment.Experiment, err error) {
	if s.Chat, err = h.chat(c); err != nil {
		return s, nil, err
	}
	e, s.Suggested = h.experimentOn(s.Chat)
	s.Facts = e.Facts()
	s.Bar, s.Watch = h.bar(), h.watchStatusOf(s.Chat)
	s.Prices, err = h.priceList().Read(c.Request().Context())
	return s, e, err
}
