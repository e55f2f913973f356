package handlers

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/views/playground"
)

// Bill lists a chat's model calls.
func (h *Handlers) Bill(c echo.Context) error {
	p, err := h.ownPlayground(c)
	if err != nil {
		return err
	}
	if p.Prices, err = h.priceList().Read(c.Request().Context()); err != nil {
		return err
	}
	end, _ := strconv.Atoi(c.QueryParam("end")) // without it, the latest calls
	return render(c, http.StatusOK, playground.Bill(p, end))
}

// Call opens one call of the bill.
func (h *Handlers) Call(c echo.Context) error {
	p, err := h.ownPlayground(c)
	if err != nil {
		return err
	}
	bill := p.Chat.Charges()
	n, err := strconv.Atoi(c.Param("call"))
	if err != nil || n < 1 || n > len(bill) {
		return echo.ErrNotFound
	}
	return render(c, http.StatusOK, playground.BilledCall(p, bill[n-1], n))
}

// CatchUp makes the calls that memory waits for, and streams its progress.
func (h *Handlers) CatchUp(c echo.Context) error {
	return h.runJob(c, viewOfPresent(c), "catch-up", func(ctx context.Context, s *stream) error {
		_, err := h.chats.CatchUp(ctx, chatID(c), func(now *chat.Chat, done, total int) {
			s.show(now, playground.Working(fmt.Sprintf("Catching up: call %d of %d…", done+1, total)))
		})
		return err
	})
}

// Step opens one of the calls that an agent made in a turn. The last is the reply.
func (h *Handlers) Step(c echo.Context) error {
	p, err := h.requestedPlayground(c)
	if err != nil {
		return err
	}
	current := p.Chat
	// What is not a number counts as 0, which is out of range.
	turn, _ := strconv.Atoi(c.Param("turn"))
	step, _ := strconv.Atoi(c.Param("step"))
	if turn < 1 || turn > len(current.History) || step < 1 || step > len(current.History[turn-1].AgentSteps)+1 {
		return echo.ErrNotFound
	}
	return render(c, http.StatusOK, playground.StepCall(chat.StepCharge(current.History[turn-1], step-1), step))
}
