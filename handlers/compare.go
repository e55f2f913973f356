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
	"golang.org/x/sync/errgroup"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/views"
)

func (h *Handlers) study(c echo.Context) (s views.Study, replayer *lab.Replayer, err error) {
	if s.Chat, err = h.chat(c); err != nil {
		return s, nil, err
	}
	replayer, s.Suggested = h.replayer(s.Chat)
	s.Facts, s.Bar = replayer.Facts, h.bar()
	s.Prices, err = h.chats.Prices(c.Request().Context())
	return s, replayer, err
}

// comparison reads lanes, a turn and a question. It replays nothing.
func (h *Handlers) comparison(c echo.Context, query url.Values) (views.Comparison, *lab.Replayer, error) {
	study, replayer, err := h.study(c)
	if err != nil {
		return views.Comparison{}, nil, err
	}
	v := views.Comparison{
		Study:    study,
		Models:   h.chats.Models(),
		Turn:     turnIn(study.Chat, query.Get("turn")),
		Question: strings.TrimSpace(query.Get("q")),
	}
	lanes, err := views.ParseLanes(query, study.Chat)
	for _, settings := range views.WithDefaultLanes(lanes, study.Chat) {
		v.Lanes = append(v.Lanes, views.Lane{Settings: settings})
	}
	return v, replayer, cmp.Or(err, memory.CheckText(v.Question))
}

// replayLanes fills in the lanes from the cache, and counts the calls that it lacks.
func (h *Handlers) replayLanes(ctx context.Context, v *views.Comparison, replayer *lab.Replayer) (err error) {
	if v.Calls, err = replayer.Forecast(ctx, v.Settings()...); err != nil || v.Chat.Last() == nil {
		return err
	}
	var lanes errgroup.Group
	for i := range v.Lanes {
		lanes.Go(func() error {
			// A replay that lacks some answers has totals that no real run would have.
			if v.Calls > 0 {
				if calls, err := replayer.Forecast(ctx, v.Lanes[i].Settings); err != nil || calls > 0 {
					return err
				}
			}
			replay, err := h.labCache.replay(ctx, v.Chat, replayer, v.Lanes[i].Settings)
			if err == nil && replay.Whole() {
				v.Lanes[i].Replay = replay
			}
			return err
		})
	}
	return lanes.Wait()
}

// askLanes puts the question in each lane. Unless it may spend, a lane in which that costs something gets its last answer, if it has one.
func (h *Handlers) askLanes(ctx context.Context, v views.Comparison, replayer *lab.Replayer, maySpend bool) (failure error) {
	for i, l := range v.Lanes {
		if v.Question == "" || l.Replay == nil {
			continue
		}
		key := answerKeyOf(v.Chat, l.Replay.Turns[v.Shown()-1].After, v.Question)
		if maySpend || l.Replay.Memory.AsksFreely() {
			err := replayer.Ask(
				ctx,
				l.Replay.Turns[v.Shown()-1].After,
				[]string{v.Question},
				func(_ int, a lab.Answer) { h.labCache.answers.Add(key, a) },
			)
			failure = cmp.Or(failure, err)
		}
		if answer, known := h.labCache.answers.Get(key); known {
			v.Lanes[i].Answer = &answer
		}
	}
	return failure
}

// Compare shows a chat in several lanes, and never calls a real model. A POST brings a lane's settings, which may be too long for a URL.
func (h *Handlers) Compare(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	v, replayer, err := h.comparison(c, values)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	if err := h.replayLanes(ctx, &v, replayer); err != nil {
		return err
	}
	if err := h.askLanes(ctx, v, replayer, false); err != nil {
		return err
	}
	switch {
	case !fromHTMX(c):
		return render(c, http.StatusOK, views.ComparePage(v))
	case v.Chat.Last() == nil:
		return redirect(c, c.Request().URL.Path)
	case c.Request().Method == http.MethodPost:
		return render(c, http.StatusOK, views.CloseSheet(), views.Compared(v))
	}
	return render(c, http.StatusOK, views.Compared(v))
}

// chosenLane returns a comparison, and the index of the lane that the request names.
func (h *Handlers) chosenLane(c echo.Context) (v views.Comparison, lane int, err error) {
	values, err := form(c)
	if err == nil {
		v, _, err = h.comparison(c, values)
	}
	if lane = slices.Index(views.LaneLetters[:len(v.Lanes)], values.Get("lane")); err == nil && lane < 0 {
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
	return render(c, http.StatusOK, views.LaneSettings(v, lane))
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
	return redirect(c, views.NextPromptURL(v.Chat.ID))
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
	v, replayer, err := h.comparison(c, query)
	if err != nil {
		return err
	}
	if v.Chat.Last() == nil {
		return errEmptyChat
	}
	ctx, out, end := h.startJob(c)
	defer end()

	out.progress("running", "Working…", 0, 1)
	spent := func(calls int) {
		if confirmed > 0 && out.due(progressInterval) {
			out.progress("running", fmt.Sprintf("Call %d of up to %d", calls, confirmed), calls, confirmed)
		}
	}
	err = h.chats.Experiment(ctx, v.Chat.ID, replayer, spent, func() error {
		failure := makeCalls(ctx, replayer, v.Settings(), confirmed)
		// What was paid for is shown even after a stop.
		if err := h.replayLanes(c.Request().Context(), &v, replayer); err != nil {
			return err
		}
		return cmp.Or(failure, h.askLanes(ctx, v, replayer, confirmed == 0))
	})
	v.Bar = h.bar()
	out.send(views.Compared(v), h.ended(c, "running", err))
	return nil
}

const errEmptyChat = memory.InputError("this chat has no messages any more; reload the page")

// makeCalls does nothing if the settings need more calls than were confirmed, as when the chat has grown since.
func makeCalls(ctx context.Context, replayer *lab.Replayer, all []memory.Settings, confirmed int) error {
	if calls, err := replayer.Forecast(ctx, all...); err != nil || calls == 0 || calls > confirmed {
		return err
	}
	return replayer.Run(ctx, lab.NewSweep(all, all[0]), func() {})
}
