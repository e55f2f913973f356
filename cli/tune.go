package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"memplay/internal/experiment"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/prose"
)

const tuneUsage = `Usage: memplay tune FILE [flags]

Replays a conversation with many settings, and names the cheapest that keep its probes.
If it has none, facts are suggested from its messages. The exit code is 1 if nothing meets the target.
`

type tuneOptions struct {
	grid         lab.Grid
	target, rank string
	json, csv    bool
}

func (o *tuneOptions) define(f *pflag.FlagSet) {
	const (
		strategiesHelp    = "The strategies to try, as a `LIST` with commas (default: all but none, inline-summary, trim and trim-summary)"
		summaryLimitsHelp = "The `LIST` of summary caps to try (default: a range, or with --limits or a real summariser just --summary-limit)"
	)
	f.StringVar(&o.grid.Strategies, "strategies", "", strategiesHelp)
	f.StringVar(&o.grid.Limits, "limits", "", "The `LIST` of token limits to try (default: a range that suits the conversation)")
	f.StringVar(&o.grid.Ks, "ks", "", "The `LIST` of values of k to try (default: a range that suits the conversation)")
	f.StringVar(&o.grid.SummaryLimits, "summary-limits", "", summaryLimitsHelp)
	f.StringVar(&o.target, "target", "100", "The `PERCENT` of probes to keep")
	f.StringVar(&o.rank, "rank", "tokens", "The `MEASURE` of cheapness: tokens, or money, which needs a listed model, --price-as or --price")
	f.BoolVar(&o.json, "json", false, "Print JSON instead of a table")
	f.BoolVar(&o.csv, "csv", false, "Print CSV instead of a table")
}

// plan returns the settings to try and the goal. A single setting's flag, such as --limit, counts as a list of one value.
func (o *tuneOptions) plan(s *study) (all []memory.Settings, goal lab.Goal, err error) {
	if o.json && o.csv {
		return nil, goal, memory.InputError("choose one of --json and --csv")
	}
	if s.Changed("preset") {
		o.grid.Strategies = cmp.Or(o.grid.Strategies, s.settings.MenuChoice())
	}
	for _, one := range []struct {
		list        *string
		flag, value string
	}{
		{list: &o.grid.Strategies, flag: "strategy", value: s.settings.Strategy},
		{list: &o.grid.Limits, flag: "limit", value: strconv.Itoa(s.settings.Limit)},
		{list: &o.grid.Ks, flag: "k", value: strconv.Itoa(s.settings.K)},
		{list: &o.grid.SummaryLimits, flag: "summary-limit", value: strconv.Itoa(s.settings.SummaryLimit)},
	} {
		if s.Changed(one.flag) {
			*one.list = cmp.Or(*one.list, one.value)
		}
	}
	if s.Changed("preset") {
		o.listPresetValues(s)
	}
	if goal, err = lab.ParseGoal(o.target, o.rank, nil); err != nil {
		return nil, goal, err
	}
	all, err = o.grid.Suited(s.scenario.Transcript, s.settings).Settings(s.settings)
	goal.Prices = s.pricesFor(all...)
	if missing := goal.Prices.Missing(all...); goal.ByMoney && missing != nil {
		hint := "--price " + missing[0] + "=2.50,1.25,10"
		if missing[0] == memory.Builtin {
			hint += " or --price-as gpt-6-luna"
		}
		err = memory.Invalid("--rank money needs a price for %s, such as %s", strings.Join(missing, " and "), hint)
	}
	return all, goal, err
}

// listPresetValues lets --limits, or else the setting's own flag, give the values for a preset's main setting, whatever that counts.
func (o *tuneOptions) listPresetValues(s *study) {
	knob, found := memory.FieldNamed(s.settings.Knob())
	if !found {
		return
	}
	list := o.grid.ListFor(knob.Name)
	if s.Changed("limits") {
		*list = cmp.Or(*list, o.grid.Limits)
	}
	if s.Changed(flagName(knob)) {
		*list = cmp.Or(*list, knob.Get(s.settings))
	}
}

func tune(ctx context.Context, args []string, env Env) error {
	var o tuneOptions
	s, err := newStudy("tune", tuneUsage, o.define, args, env)
	if err != nil {
		return err
	}
	defer s.close()
	all, goal, err := o.plan(s)
	if err != nil {
		return err
	}
	probes, suggested := lab.ProbesOrSuggestions(s.scenario.Transcript, s.scenario.Probes)
	if len(probes) == 0 {
		return memory.InputError(`the file has no "probes", and no message states a fact that could be suggested; add some`)
	}
	if suggested {
		fmt.Fprintf(env.Stderr, "The file has no probes, so the sweep tracks %s suggested from its messages.\n", prose.Count(len(probes), "fact"))
	}
	e, err := s.experiment(ctx, probes, all...)
	if err != nil {
		return err
	}
	sweep := e.Sweep(all, s.settings)
	// What was finished before a failure or Ctrl+C is worth printing.
	_, stopped := e.Tune(ctx, sweep, experiment.Terms{Confirmed: experiment.AnyNumber, Report: s.everyTenCalls()})
	tuning := sweep.Tuning(goal)
	if len(tuning.Results) == 0 {
		return stopped
	}

	switch {
	case o.json:
		report := tuning.JSON()
		if suggested {
			report.Suggested = probes
		}
		err = printJSON(env.Stdout, report)
	case o.csv:
		err = tuning.WriteCSV(env.Stdout)
	default:
		err = printTuning(env.Stdout, s.scenario, e.Facts(), suggested, tuning)
	}
	if caveat := lab.Caveat(all...); caveat != "" {
		fmt.Fprintln(env.Stderr, caveat)
	}
	if len(goal.Prices) > 0 {
		fmt.Fprintln(env.Stderr, lab.CostCaveat(s.settings))
	}
	if best := tuning.Best(); best != nil {
		s.warnAboutModels(best.Settings, best.PeakPrompt)
	}
	err = cmp.Or(stopped, err)
	if err == nil && tuning.Best() == nil {
		err = errors.New("no settings keep " + goal.Aim())
	}
	return err
}

// everyTenCalls returns a progress callback that prints a line after every tenth call to a model.
func (s *study) everyTenCalls() func(experiment.Progress) {
	next := 10
	return func(p experiment.Progress) {
		s.announceCalls(p)
		if p.Calls == next {
			next += 10
			fmt.Fprintf(s.env.Stderr, "Call %d of up to %d, with %d of %d settings done\n", p.Calls, p.MostCalls, p.Done, p.Total)
		}
	}
}
