package handlers

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/lab/inspection"
	"memplay/views/tune"
)

// picked returns a sweep, and the settings in it that the query picks.
func (h *Handlers) picked(c echo.Context) (t tune.Tuner, s memory.Settings, err error) {
	if t, err = h.tuner(c); err != nil {
		return t, s, err
	}
	s, found := t.Plan.Picked(t.Sweep)
	if !found {
		return t, s, memory.InputError("those settings are not in this sweep; reload the page")
	}
	return t, s, nil
}

// replayed runs the conversation that the path names, under the settings that the plan picks.
func (h *Handlers) replayed(c echo.Context) (v tune.Replayed, err error) {
	var settings memory.Settings
	if v.Tuner, settings, err = h.picked(c); err != nil {
		return v, err
	}
	number, _ := strconv.Atoi(c.Param("conversation")) // anything else is 0, which no conversation has
	v.Position = number - 1
	v.Conversation, v.Replay, err = v.Stored.Replay(c.Request().Context(), v.Position, settings)
	if err == nil {
		v.Replay.Result.Settings = settings // as the sweep has them, without the conversation's own instructions
	}
	return v, err
}

func lossesOf(c echo.Context, v tune.Replayed) tune.Losses {
	return tune.Losses{Replayed: v, Losses: inspection.LossesOf(c.Request().Context(), v.Replay, c.FormValue("fact"))}
}

// Losses opens what one conversation lost, with the prompt of one of those requests.
func (h *Handlers) Losses(c echo.Context) error {
	v, err := h.replayed(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, tune.LossSheet(lossesOf(c, v)))
}

// OpenLoss leads to the request of the loss that was on show, in the playground.
func (h *Handlers) OpenLoss(c echo.Context) error {
	v, err := h.replayed(c)
	if err != nil {
		return err
	}
	return h.openAsChat(c, v, lossesOf(c, v).URLIn)
}

func (h *Handlers) miss(c echo.Context) (v tune.Miss, err error) {
	if v.Replayed, err = h.replayed(c); err != nil {
		return v, err
	}
	answer, _ := strconv.Atoi(c.Param("answer")) // anything else is 0, which answers no request
	if v.Request, v.At = v.Replay.RequestFor(answer); v.Request == nil {
		return v, memory.InputError("the conversation has no such request; reload the page")
	}
	return v, nil
}

// Miss opens a request that missed the cache.
func (h *Handlers) Miss(c echo.Context) error {
	v, err := h.miss(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, tune.MissSheet(v))
}

// OpenMiss leads to that request in the playground.
func (h *Handlers) OpenMiss(c echo.Context) error {
	v, err := h.miss(c)
	if err != nil {
		return err
	}
	return h.openAsChat(c, v.Replayed, v.URLIn)
}

// openAsChat makes a chat of the conversation under the settings of its replay, and leads to an address in it.
// A conversation that is a chat already takes those settings.
func (h *Handlers) openAsChat(c echo.Context, v tune.Replayed, urlIn func(chatID string) string) error {
	ctx := c.Request().Context()
	if id := v.Conversation.ChatID; id != "" {
		if _, err := h.chats.Adopt(ctx, id, v.SettingsFor(v.Conversation.Scenario, v.Replay.Result.Settings)); err != nil {
			return err
		}
		return redirect(c, urlIn(id))
	}
	scenario := v.Conversation.WithSettings(*v.Replay.Memory.Settings)
	scenario.Title = cmp.Or(scenario.Title, v.Conversation.Name)
	opened, _, err := h.chats.Import(ctx, scenario)
	if err != nil {
		return err
	}
	return redirect(c, urlIn(opened.ID))
}
