package handlers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab/experiment"
	"memplay/memory/lab/inspection"
	"memplay/views/compare"
	"memplay/views/facts"
	"memplay/views/ui"
)

// comparison reads lanes, a turn and a question. It replays nothing.
func (h *Handlers) comparison(c echo.Context, query url.Values) (compare.Comparison, *experiment.Experiment, error) {
	study, e, err := h.study(c)
	if err != nil {
		return compare.Comparison{}, nil, err
	}
	v := compare.Comparison{
		Study:    study,
		Models:   h.chats.Models(),
		Turn:     turnIn(study.Chat, query.Get("turn")),
		Question: strings.TrimSpace(query.Get("q")),
	}
	v.Request = requestIn(study.Chat, v.Shown(), query.Get("request"))
	lanes, err := facts.ParseLanes(query, study.Chat)
	for i, settings := range compare.WithDefaultLanes(lanes, study.Chat) {
		v.Lanes = append(v.Lanes, compare.Lane{Lane: experiment.Lane{Settings: settings}, Index: i})
	}
	return v, e, cmp.Or(err, memory.CheckText(v.Question))
}

func askedFor(v compare.Comparison) experiment.Comparison {
	return experiment.Comparison{Lanes: v.Settings(), Question: v.Question, Turn: v.Shown()}
}

const factColumnsOfAllLanes = 72

// fillLanes gives the page's lanes the results that cost nothing.
func fillLanes(ctx context.Context, v *compare.Comparison, e *experiment.Experiment) error {
	lanes, toConfirm, err := e.Compare(ctx, askedFor(*v))
	for i, lane := range lanes {
		v.Lanes[i].Lane = lane
		if lane.Replay != nil {
			subject := inspection.Subject{Chat: v.Chat, Lane: &lane.Settings, Facts: v.Facts, Timeline: lane.Replay.Timeline(), Now: lane.Replay.Memory}
			v.Lanes[i].Facts = subject.Grid(ctx, factColumnsOfAllLanes/len(lanes), v.Turn)
		}
	}
	v.ToConfirm = toConfirm
	return err
}

// Compare shows a chat in several lanes, and never calls a real model. A POST brings a lane's settings, which may be too long for a URL.
func (h *Handlers) Compare(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	v, e, err := h.comparison(c, values)
	if err != nil {
		return err
	}
	if err := fillLanes(c.Request().Context(), &v, e); err != nil {
		return err
	}
	switch {
	case !fromHTMX(c):
		return render(c, http.StatusOK, compare.Page(v))
	case v.Chat.Last() == nil:
		return redirect(c, c.Request().URL.Path)
	case c.Request().Method == http.MethodPost:
		return render(c, http.StatusOK, ui.CloseSheet(), compare.Changed(v))
	}
	return render(c, http.StatusOK, compare.Changed(v))
}

// chosenLane returns a comparison, and the index of the lane that the request names.
func (h *Handlers) chosenLane(c echo.Context) (v compare.Comparison, lane int, err error) {
	values, err := form(c)
	if err == nil {
		v, _, err = h.comparison(c, values)
	}
	lane = slices.Index(facts.LaneLetters[:len(v.Lanes)], values.Get("lane"))
	if err == nil && lane < 0 {
		err = echo.ErrNotFound
	}
	return v, lane, err
}

// LaneSettings opens the settings of one lane.
func (h *Handlers) LaneSettings(c echo.Context) error {
	v, lane, err := h.chosenLane(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, compare.LaneSettings(v, lane))
}

// UseLane makes a lane's settings the chat's, and leads to its playground.
func (h *Handlers) UseLane(c echo.Context) error {
	v, lane, err := h.chosenLane(c)
	if err != nil {
		return err
	}
	_, err = h.ifStill(c, chat.Settings).Adopt(c.Request().Context(), v.Chat.ID, v.Lanes[lane].Settings)
	if err != nil {
		return err
	}
	return redirect(c, ui.NextPromptURL(v.Chat.ID))
}

// RunLanes makes the calls that the page has announced:
// those that its lanes need if they are confirmed, or else those that answer a question.
func (h *Handlers) RunLanes(c echo.Context) error {
	_, rawQuery, _ := strings.Cut(c.FormValue("lanes"), "?")
	query, _ := url.ParseQuery(rawQuery) // whatever parses is enough
	confirmed, _ := strconv.Atoi(c.FormValue("confirm"))
	if confirmed == 0 {
		query.Set("q", c.FormValue("q"))
	}
	v, e, err := h.comparison(c, query)
	if err != nil {
		return err
	}
	if v.Chat.Last() == nil {
		return errEmptyChat
	}
	ctx, out, end := h.startJob(c)
	defer end()

	out.progress("running", "Working…", 0, 1)
	showProgress := func(p experiment.Progress) {
		if p.Calls > 0 && out.due() {
			out.progress("running", fmt.Sprintf("Call %d of up to %d", p.Calls, p.MostCalls), p.Calls, p.MostCalls)
		}
	}
	if confirmed > 0 {
		err = e.PayForLanes(ctx, askedFor(v), experiment.Terms{Confirmed: confirmed, Report: showProgress})
	} else {
		err = e.PayForAnswers(ctx, askedFor(v), announcedCalls(c))
	}
	// A stop cancels the job's context and not the request's, so the results that were paid for are still shown.
	err = cmp.Or(fillLanes(c.Request().Context(), &v, e), err)
	v.Bar = h.bar()
	out.send(compare.Changed(v), h.ended(c, "running", err))
	return nil
}

const errEmptyChat = memory.InputError("this chat has no messages any more; reload the page")
