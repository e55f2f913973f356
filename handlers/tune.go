package handlers

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/views"
)

// tuner reads a plan from the query or the form, and finds what results it has already.
func (h *Handlers) tuner(c echo.Context) (t views.Tuner, replayer *lab.Replayer, err error) {
	values, err := form(c)
	if err != nil {
		return t, nil, err
	}
	if values.Has("ticked") && !values.Has("strategies") {
		return t, nil, memory.InputError("tick at least one strategy")
	}
	if t.Study, replayer, err = h.study(c); err != nil {
		return t, nil, err
	}
	t.Plan = views.ParsePlan(values)
	if t.Goal, err = lab.ParseGoal(t.Plan.Target, t.Plan.Rank, t.Prices); err != nil {
		return t, nil, err
	}
	all, err := t.Plan.Suited(replayer.Transcript, t.Chat.Settings).Settings(t.Chat.Settings)
	if t.Goal.ByMoney {
		t.Unpriced = t.Prices.Missing(all...)
		t.Goal.ByMoney = t.Unpriced == nil
	}
	t.Sweep = lab.NewSweep(all, t.Chat.Settings)
	t.Sweep.Findings = h.labCache.findingsOn(t.Study)
	return t, replayer, err
}

// Tune shows a sweep as far as it has been run.
func (h *Handlers) Tune(c echo.Context) error {
	t, replayer, err := h.tuner(c)
	// The link to a result may reach a server that did not run the sweep, or no longer remembers it.
	if err == nil && t.Plan.Pick != "" && !slices.ContainsFunc(t.Sweep.Tuning(t.Goal).Results, t.Plan.Picks) {
		err = runForFree(c.Request().Context(), t.Sweep, replayer)
	}
	if err != nil {
		return err
	}
	if fromHTMX(c) {
		return render(c, http.StatusOK, views.Tuned(t))
	}
	return render(c, http.StatusOK, views.TunePage(t))
}

// RunSweep streams the rest of a sweep. If that needs more calls to real models than the form confirms, it only says how many.
func (h *Handlers) RunSweep(c echo.Context) error {
	t, replayer, err := h.tuner(c)
	if err != nil {
		return err
	}
	ctx, out, end := h.startJob(c)
	defer end()
	if left := t.Sweep.Left(); len(left) > 0 && len(t.Facts) > 0 {
		out.progress("running", "Starting…", 0, 1)
		confirmed, _ := strconv.Atoi(c.FormValue("confirm"))
		var calls int
		if calls, err = replayer.Forecast(ctx, left...); calls > confirmed {
			t.Calls, err = calls, replayer.Run(ctx, t.Sweep.WithoutCalls(), func() {})
		} else if err == nil {
			err = h.sweep(ctx, out, t, replayer, calls)
		}
	}
	t.Bar = h.bar()
	out.send(views.Tuned(t), h.ended(c, "running", err))
	return nil
}

func (h *Handlers) sweep(ctx context.Context, out *stream, t views.Tuner, replayer *lab.Replayer, calls int) error {
	made, drawn := 0, -1
	show := func() {
		if !out.due(progressInterval) {
			return
		}
		done, total := t.Sweep.Done(), len(t.Sweep.All)
		if done != drawn {
			drawn = done
			out.send(views.Tuned(t))
		}
		text := fmt.Sprintf("%d of %d settings tried", done, total)
		if calls > 0 {
			text, done, total = fmt.Sprintf("%s · call %d of up to %d", text, made, calls), made, calls
		}
		out.progress("running", text, done, total)
	}
	show()
	spent := func(calls int) {
		made = calls
		show()
	}
	return h.chats.Experiment(ctx, t.Chat.ID, replayer, spent, func() error { return replayer.Run(ctx, t.Sweep, show) })
}

// TuneCSV downloads a sweep's results.
func (h *Handlers) TuneCSV(c echo.Context) error {
	t, replayer, err := h.tuner(c)
	if err != nil {
		return err
	}
	if err := runForFree(c.Request().Context(), t.Sweep, replayer); err != nil {
		return err
	}
	return t.Sweep.Tuning(t.Goal).WriteCSV(download(c, t.Chat, "-tune.csv", "text/csv; charset=utf-8"))
}

// runForFree runs as much of a sweep as costs nothing.
func runForFree(ctx context.Context, sweep lab.Sweep, replayer *lab.Replayer) error {
	calls, err := replayer.Forecast(ctx, sweep.Left()...)
	if err != nil {
		return err
	}
	if calls > 0 {
		sweep = sweep.WithoutCalls()
	}
	return replayer.Run(ctx, sweep, func() {})
}
