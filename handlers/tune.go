package handlers

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"memplay/internal/experiment"
	"memplay/memory/lab"
	"memplay/views"
)

// tuner reads a plan, and finds what results it has already.
func (h labPages) tuner(c echo.Context) (t views.Tuner, e *experiment.Experiment, err error) {
	if t.Plan, err = planIn(c); err != nil {
		return t, nil, err
	}
	if t.Study, e, err = h.study(c); err != nil {
		return t, nil, err
	}
	base := t.Chat.Settings.WithoutRecording()
	p, err := workOut(t.Plan, t.Plan.Suited(t.Chat.Memory.Transcript, base), base, t.Prices, t.Chat.Watched())
	t.Sweep, t.Goal, t.Prices, t.Unpriced = e.WithFindings(p.Sweep), p.Goal, p.Goal.Prices, p.Unpriced
	t.Goal.OfNeeds = t.Suggested && len(lab.AskedAtTheEnd(t.Facts)) == 0
	return t, e, err
}

// Tune shows a sweep as far as it has been run.
func (h labPages) Tune(c echo.Context) error {
	t, e, err := h.tuner(c)
	// The link to a result may reach a server that did not run the sweep, or no longer remembers it.
	if err == nil && t.Plan.Pick != "" && !slices.ContainsFunc(t.Sweep.Tuning(t.Goal).Results, t.Plan.Picks) {
		_, err = e.Tune(c.Request().Context(), t.Sweep, experiment.Terms{})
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
func (h labPages) RunSweep(c echo.Context) error {
	t, e, err := h.tuner(c)
	if err != nil {
		return err
	}
	ctx, out, end := h.startJob(c)
	defer end()
	if len(t.Sweep.Left()) > 0 && len(t.Facts) > 0 {
		out.progress("running", "Starting…", 0, 1)
		confirmed, _ := strconv.Atoi(c.FormValue("confirm"))
		t.Calls, err = e.Tune(ctx, t.Sweep, experiment.Terms{Confirmed: confirmed, Report: showSweep(out, t)})
	}
	t.Bar = h.bar()
	out.send(views.Tuned(t), h.ended(c, "running", err))
	return nil
}

// showSweep returns a progress callback that draws the results again whenever there are new ones.
func showSweep(out *stream, t views.Tuner) func(experiment.Progress) {
	drawn := -1
	return func(p experiment.Progress) {
		if !out.due() {
			return
		}
		if p.Done != drawn {
			drawn = p.Done
			out.send(views.Tuned(t))
		}
		text := fmt.Sprintf("%d of %d settings tried", p.Done, p.Total)
		if p.MostCalls > 0 {
			out.progress("running", fmt.Sprintf("%s · call %d of up to %d", text, p.Calls, p.MostCalls), p.Calls, p.MostCalls)
		} else {
			out.progress("running", text, p.Done, p.Total)
		}
	}
}

// TuneCSV downloads a sweep's results.
func (h labPages) TuneCSV(c echo.Context) error {
	t, e, err := h.tuner(c)
	if err != nil {
		return err
	}
	if _, err := e.Tune(c.Request().Context(), t.Sweep, experiment.Terms{}); err != nil {
		return err
	}
	return t.Sweep.Tuning(t.Goal).WriteCSV(download(c, t.Chat.Title, "-tune.csv", "text/csv; charset=utf-8"))
}
