package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/lab/whynot"
	"memplay/views/playground"
)

// WhyNot explains which passages on a turn's question were in its prompt, and why the others were not.
func (h *Handlers) WhyNot(c echo.Context) error {
	p, err := h.requestedPlayground(c)
	if err != nil {
		return err
	}
	turn := turnIn(p.Chat, c.Param("turn"))
	if turn == 0 {
		return memory.InputError("that turn is gone; reload to see the chat as it is now")
	}
	return render(c, http.StatusOK, playground.WhyNot(p, whynot.Explain(p.Chat.History, turn)))
}
