package handlers

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/workshop/lessons"
	"memplay/memory/workshop/room"
	"memplay/views/workshop"
)

// Present shows the room: how to join it, what it is watching, and who is in it. An open page gets only its panels.
func (h *Handlers) Present(c echo.Context) error {
	v, err := h.roomView()
	if err != nil {
		return err
	}
	if fromHTMX(c) {
		return render(c, http.StatusOK, workshop.RosterChanged(v))
	}
	return render(c, http.StatusOK, workshop.RoomPage(v))
}

func (h *Handlers) roomView() (v workshop.Room, err error) {
	v = workshop.Room{Bar: h.bar(), Budgets: h.seat.Budgets, Origins: h.config.Origins, Course: h.config.Course}
	state, err := h.config.Room.State(h.ctx)
	if err != nil {
		return v, err
	}
	if v.Chats, err = h.chats.List(h.ctx); err != nil {
		return v, err
	}
	ledger, err := h.seat.Ledger(h.ctx)
	if err != nil {
		return v, err
	}
	v.Code, v.Spent = state.Code, ledger.Total()

	seats, err := h.config.Room.Seats(h.ctx)
	for _, seat := range seats {
		row := workshop.Attendee{Seat: seat.ID, Name: seat.Name, Spent: ledger[seat.ID]}
		if row.Chats, err = seat.Chats().List(h.ctx); err != nil {
			return v, err
		}
		if row.Progress, err = (lessons.Tutor{Course: h.config.Course, Chats: seat.Chats()}).Progress(h.ctx); err != nil {
			return v, err
		}
		v.Roster = append(v.Roster, row)
	}
	return v, err
}

// Broadcast lets the room watch the chat that the form names, or none.
func (h *Handlers) Broadcast(c echo.Context) error {
	if err := h.config.Room.Broadcast(c.Request().Context(), c.FormValue("chat")); err != nil {
		return err
	}
	h.shareView(c.FormValue("chat"), viewOfPage(c))
	c.Response().Header().Set("HX-Trigger", "revised")
	return c.NoContent(http.StatusNoContent)
}

// SetBudgets changes what participants may spend.
func (h *Handlers) SetBudgets(c echo.Context) error {
	each, eachErr := changedBudget(c, "budget")
	total, totalErr := changedBudget(c, "room_budget")
	if err := cmp.Or(eachErr, totalErr); err != nil {
		return err
	}
	if err := h.config.Room.SetBudgets(h.ctx, room.Budgets{Each: each, Room: total}); err != nil {
		return err
	}
	return redirect(c, "/present")
}

// changedBudget is room.ByDefault if the field is as its page showed it, so that a stale tab undoes no other's change.
func changedBudget(c echo.Context, name string) (int, error) {
	budget, err := formNumber(c, name)
	switch {
	case budget < 0:
		return 0, memory.InputError("a budget cannot be negative; 0 lifts it")
	case err == nil && c.FormValue(name) == c.FormValue("shown_"+name):
		return room.ByDefault, nil
	}
	return budget, err
}

// BroadcastState tells a page whether there is a broadcast. The id changes with each chat that is broadcast.
func (h *Handlers) BroadcastState(c echo.Context) error {
	var state struct {
		ID string `json:"id"`
	}
	watched, err := h.config.Room.Watched(c.Request().Context())
	if err == nil {
		state.ID = strconv.FormatInt(watched.Stamp, 36)
	} else if !errors.Is(err, room.ErrNoBroadcast) {
		return err
	}
	return c.JSON(http.StatusOK, state)
}

// RemoveSeat takes a participant out of the room.
func (h *Handlers) RemoveSeat(c echo.Context) error {
	seat := c.Param("seat")
	h.jobs.stopEach(func(each job) bool { return each.chat.Owner == seat })
	if err := h.config.Room.Remove(h.ctx, seat); err != nil {
		return err
	}
	return h.Present(c)
}

// StartOver begins a new workshop.
func (h *Handlers) StartOver(c echo.Context) error {
	h.jobs.stopParticipants()
	if err := h.config.Room.StartOver(h.ctx); err != nil {
		return err
	}
	return redirect(c, "/present")
}
