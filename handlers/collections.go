package handlers

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/internal/collection"
	"memplay/internal/prices"
	"memplay/memory"
	"memplay/memory/prose"
	"memplay/views"
)

// A sweep of a collection takes every core, and its size is outside any participant's quota.
var errNoCollections = echo.NewHTTPError(http.StatusForbidden, "in a workshop, collections are for the presenter; import one conversation")

// tuner opens the collection, and reads a plan for it.
func (h collectionPages) tuner(c echo.Context) (t views.CollectionTuner, err error) {
	ctx := c.Request().Context()
	if t.Plan, err = planIn(c); err != nil {
		return t, err
	}
	if t.Stored, err = h.collections.Open(ctx, c.Param("id")); err != nil {
		return t, err
	}
	t.Base = t.BaseFrom(h.chats.Defaults())
	if t.Base.PriceAs, err = prices.ParseListed(cmp.Or(t.Plan.PriceAs, t.Base.PriceAs)); err != nil {
		return t, err
	}
	given, err := h.priceList().Read(ctx)
	if err != nil {
		return t, err
	}
	p, err := workOut(t.Plan, t.Suited(t.Plan.Grid, t.Base), t.Base, given, t.IsWatched())
	t.Sweep, t.Goal, t.Unpriced, t.Bar = p.Sweep, p.Goal, p.Unpriced, h.bar()
	t.Goal.OfNeeds = t.OfNeeds()
	return t, err
}

// Collection shows a sweep of a collection, as far as it has been run.
func (h collectionPages) Collection(c echo.Context) error {
	t, err := h.tuner(c)
	if err != nil {
		return err
	}
	t.Tuning = t.Findings.Tuning(t.Sweep, t.Goal)
	if fromHTMX(c) {
		return render(c, http.StatusOK, views.CollectionTuned(t))
	}
	return render(c, http.StatusOK, views.CollectionPage(t))
}

// SweepCollection streams the rest of a sweep. If that needs more calls to real models than the form confirms, it says how many.
func (h collectionPages) SweepCollection(c echo.Context) error {
	t, err := h.tuner(c)
	if err != nil {
		return err
	}
	ctx, out, end := h.startJob(c)
	defer end()
	confirmed, _ := strconv.Atoi(c.FormValue("confirm"))
	t.Calls, err = t.Tune(ctx, t.Sweep, confirmed, func(p collection.Progress) {
		text := fmt.Sprintf("%s of %s replayed", prose.Number(p.Done), prose.Count(p.Total, "conversation"))
		if p.Calls > 0 {
			text += fmt.Sprintf(" · call %d of up to %d", p.Calls, confirmed)
		}
		if out.due() {
			out.progress("running", text, p.Done, p.Total)
		}
	})
	t.Tuning = t.Findings.Tuning(t.Sweep, t.Goal)
	out.send(views.CollectionTuned(t), views.Ended("running", failureMessage(err)))
	return nil
}

// CollectionCSV downloads the results of a sweep.
func (h collectionPages) CollectionCSV(c echo.Context) error {
	t, err := h.tuner(c)
	if err != nil {
		return err
	}
	if _, err := t.Tune(c.Request().Context(), t.Sweep, 0, func(collection.Progress) {}); err != nil {
		return err
	}
	return t.Findings.Tuning(t.Sweep, t.Goal).WriteCSV(download(c, t.Head.Title, "-tune.csv", "text/csv; charset=utf-8"))
}

// DeleteCollection removes a collection, and leads to a chat.
func (h collectionPages) DeleteCollection(c echo.Context) error {
	h.stopChat(c.Param("id"))
	if err := h.collections.Delete(c.Request().Context(), c.Param("id")); err != nil {
		return err
	}
	return redirect(c, "/")
}

// losses replays the conversation that the path names, under the settings that the plan picks.
func (h collectionPages) losses(c echo.Context) (v views.Losses, err error) {
	if v.CollectionTuner, err = h.tuner(c); err != nil {
		return v, err
	}
	settings, picked := v.Plan.Picked(v.Sweep)
	if !picked {
		return v, memory.InputError("those settings are not in this sweep; reload the page")
	}
	number, _ := strconv.Atoi(c.Param("conversation")) // anything else is 0, which no conversation has
	v.Position, v.Opened = number-1, c.FormValue("fact")
	if v.Conversation, err = v.At(v.Position); err != nil {
		return v, err
	}
	v.Replayed, err = v.Replay(c.Request().Context(), v.Conversation, settings)
	return v, err
}

// Losses opens what one conversation lost, with the prompt of one of those requests.
func (h collectionPages) Losses(c echo.Context) error {
	v, err := h.losses(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.LossSheet(v))
}

// OpenAsChat makes a chat of one conversation under the picked settings, and leads to the request that was on show.
// A watched conversation is a chat already, and takes those settings.
func (h collectionPages) OpenAsChat(c echo.Context) error {
	v, err := h.losses(c)
	if err != nil {
		return err
	}
	if id := v.Conversation.ChatID; id != "" {
		if _, err := h.chats.Adopt(c.Request().Context(), id, *v.Replayed.Memory.Settings); err != nil {
			return err
		}
		return redirect(c, v.URLIn(id))
	}
	scenario := v.Conversation.WithSettings(*v.Replayed.Memory.Settings)
	scenario.Title = cmp.Or(scenario.Title, v.Conversation.Name)
	opened, _, err := h.chats.Import(c.Request().Context(), scenario)
	if err != nil {
		return err
	}
	return redirect(c, v.URLIn(opened.ID))
}
