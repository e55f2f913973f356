package handlers

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/views"
)

// Bill lists a chat's model calls.
func (h *Handlers) Bill(c echo.Context) error {
	p, err := h.requested(c)
	if err != nil {
		return err
	}
	end, _ := strconv.Atoi(c.QueryParam("end")) // without it, the latest calls
	return render(c, http.StatusOK, views.Bill(p, end))
}

// Call opens one call of the bill.
func (h *Handlers) Call(c echo.Context) error {
	p, err := h.requested(c)
	if err != nil {
		return err
	}
	bill := p.Chat.Bill()
	n, err := strconv.Atoi(c.Param("call"))
	if err != nil || n < 1 || n > len(bill) {
		return echo.ErrNotFound
	}
	return render(c, http.StatusOK, views.BilledCall(p, bill[n-1], n))
}
