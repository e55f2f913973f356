package handlers

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat/prices"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/policy"
	"memplay/views/tune"
)

// A sweep of a collection takes every core, and its size is outside any participant's quota.
var errNoCollections = echo.NewHTTPError(http.StatusForbidden, "in a workshop, collections are for the presenter; import one conversation")

// tuner reads a plan for the chat or the collection that the path names. It refuses a chat that has no turns with errEmptyChat.
func (h *Handlers) tuner(c echo.Context) (t tune.Tuner, err error) {
	values, err := form(c)
	if err != nil {
		return t, err
	}
	if values.Has("ticked") && !values.Has("strategies") {
		return t, memory.InputError("tick at least one strategy")
	}
	t.Plan, t.Bar = tune.ParseQuery(values), h.bar()
	open := h.openChat
	if strings.HasPrefix(c.Path(), "/collections/") {
		open = h.openCollection
	}
	if err := open(c, &t); err != nil {
		return t, err
	}
	if t.Sweep, err = t.SweepFor(t.Plan.SweepRequest, t.Base); err != nil {
		return t, err
	}
	if t.Study != nil {
		t.Sweep.Goal.OfNeeds = t.Study.Suggested && len(lab.AskedAtTheEnd(t.Study.Facts)) == 0
	}
	t.Sweep = t.FinishedReplays.Grown(t.Sweep)
	return t, nil
}

func (h *Handlers) openChat(c echo.Context, t *tune.Tuner) error {
	study, e, err := h.study(c)
	if err != nil {
		return err
	}
	t.Study = &study
	if study.Chat.Last() == nil {
		return errEmptyChat
	}
	var probes []formats.Probe
	for _, fact := range study.Facts {
		probes = append(probes, fact.Probe)
	}
	t.Stored = h.collections.OfChat(h.chats, study.Chat, probes, study.Prices, e.Key())
	t.Base, t.Plan.InUse = policy.WithoutRecording(study.Chat.Settings), study.Chat.SettingsInUse()
	return nil
}

func (h *Handlers) openCollection(c echo.Context, t *tune.Tuner) error {
	ctx := c.Request().Context()
	given, err := h.priceList().Read(ctx)
	if err != nil {
		return err
	}
	if t.Stored, err = h.collections.Open(ctx, c.Param("id"), given); err != nil {
		return err
	}
	t.Base = t.BaseFrom(h.chats.Defaults())
	priceAs, err := prices.ParseListed(t.Plan.PriceAs)
	if err != nil {
		return err
	}
	pricing := map[string]string{"price_as": priceAs, "cache_marks": t.Plan.CacheMarks, "cache_life": t.Plan.CacheLife}
	return policy.Change(&t.Base, func(name string) (string, bool) { return pricing[name], pricing[name] != "" })
}

// withResults gives the page what its sweep has found so far.
func withResults(t tune.Tuner) tune.Tuner {
	t.Sweep = t.FinishedReplays.Grown(t.Sweep)
	t.Tuning = t.FinishedReplays.Tuning(t.Sweep)
	return t
}

// runFreeReplays finishes all of a sweep that needs no call to a real model.
func runFreeReplays(c echo.Context, t tune.Tuner) error {
	_, err := t.Tune(c.Request().Context(), t.Sweep, t.FinishedReplays, func(int) bool { return false })
	return err
}

// Tune shows a sweep as far as it has been run.
func (h *Handlers) Tune(c echo.Context) error {
	t, err := h.tuner(c)
	switch {
	case errors.Is(err, errEmptyChat) && !fromHTMX(c):
		return render(c, http.StatusOK, tune.Page(t))
	case err != nil:
		return err
	case !fromHTMX(c):
		return render(c, http.StatusOK, tune.Page(withResults(t)))
	}
	// The link to a result may reach a server that did not run the sweep, or no longer remembers it.
	if picked, found := t.Plan.Picked(t.Sweep); !found && t.Plan.Pick != "" || slices.Contains(t.FinishedReplays.Left(t.Sweep), picked) {
		if err := runFreeReplays(c, t); err != nil {
			return err
		}
	}
	return render(c, http.StatusOK, tune.Changed(withResults(t)))
}

// RunSweep streams the rest of a sweep. If that needs more calls to real models than the form confirms, it only says how many.
func (h *Handlers) RunSweep(c echo.Context) error {
	t, err := h.tuner(c)
	if err != nil {
		return err
	}
	ctx, out, end := h.startJob(c)
	defer end()
	if len(t.FinishedReplays.Left(t.Sweep)) > 0 && !t.HasNothingToKeep() {
		confirmed, _ := strconv.Atoi(c.FormValue("confirm"))
		if confirmed > 0 { // if the stream is cut, the page must not offer calls that have been made
			out.send(tune.Changed(withResults(t)))
		}
		out.progress("running", "Starting…", 0, 1)
		t.Report = showSweep(out, t, confirmed)
		t.ToConfirm, err = t.Tune(ctx, t.Sweep, t.FinishedReplays, func(mostCalls int) bool { return mostCalls <= confirmed })
	}
	t.Bar = h.bar()
	out.send(tune.Changed(withResults(t)), h.ended(c, "running", err))
	return nil
}

// showSweep returns a progress callback that draws the results again whenever there are new ones.
func showSweep(out *stream, t tune.Tuner, mostCalls int) func(collection.Progress) {
	drawn := len(t.FinishedReplays.Left(t.Sweep))
	return func(p collection.Progress) {
		if !out.due() {
			return
		}
		// A verdict on the first few results would only flicker, so they are drawn just while calls keep the rest waiting.
		if left := len(t.FinishedReplays.Left(t.Sweep)); left != drawn && p.Calls > 0 {
			drawn = left
			out.send(tune.Changed(withResults(t)))
		}
		if mostCalls > 0 {
			out.progress("running", fmt.Sprintf("%s · call %d of up to %d", p, p.Calls, mostCalls), p.Calls, mostCalls)
		} else {
			out.progress("running", p.String(), p.Done, p.Total)
		}
	}
}

// TuneCSV downloads a sweep's results.
func (h *Handlers) TuneCSV(c echo.Context) error {
	t, err := h.tuner(c)
	if err == nil {
		err = runFreeReplays(c, t)
	}
	if err != nil {
		return err
	}
	return t.FinishedReplays.Tuning(t.Sweep).WriteCSV(download(c, t.Head.Title, "-tune.csv", "text/csv; charset=utf-8"))
}

// TuneReport downloads a sweep's verdict as one file, with no text of any conversation.
func (h *Handlers) TuneReport(c echo.Context) error {
	t, err := h.tuner(c)
	if err == nil {
		err = runFreeReplays(c, t)
	}
	if err != nil {
		return err
	}
	tuning := t.FinishedReplays.Tuning(t.Sweep)
	if len(tuning.Results) == 0 {
		return memory.InputError("no settings have been tried yet, so there is nothing to report")
	}
	report, err := t.ReportOnSweep(c.Request().Context(), tuning, false)
	if err != nil {
		return err
	}
	return tune.Report(report, time.Now()).Render(c.Request().Context(), download(c, "memplay", "-report.html", echo.MIMETextHTMLCharsetUTF8))
}

// DeleteCollection removes a collection, and leads to a chat.
func (h *Handlers) DeleteCollection(c echo.Context) error {
	h.stopChat(c.Param("id"))
	if err := h.collections.Delete(c.Request().Context(), c.Param("id")); err != nil {
		return err
	}
	return redirect(c, "/")
}
