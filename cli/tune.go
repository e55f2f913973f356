package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"memplay/internal/collection"
	"memplay/internal/experiment"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/prose"
	"memplay/memory/transcript"
)

const tuneUsage = `Usage: memplay tune FILE|FOLDER... [flags]

Replays conversations with many settings, and names the cheapest that keep their probes. For one that has none,
they are derived from its messages. The exit code is 1 if nothing meets the target.
`

type tuneOptions struct {
	collectionOptions
	planOptions
	askOptions
	json, csv bool
}

func (o *tuneOptions) define(f *pflag.FlagSet) {
	o.collectionOptions.define(f)
	o.planOptions.define(f)
	f.BoolVar(&o.json, "json", false, "Print JSON instead of a table")
	f.BoolVar(&o.csv, "csv", false, "Print CSV instead of a table")
	o.askOptions.define(f, "the best settings")
}

// tuned is a sweep that has been run.
type tuned struct {
	collection.Tuning
	heading string
	skipped []collection.Skipped
	// derived are the facts of a single conversation that has no probes of its own. sources are its messages' indexes in its file.
	derived []*lab.Fact
	sources []int
	asked   *collection.Asked
	// stopped says why a sweep of one conversation lacks some results.
	stopped error
}

func tune(ctx context.Context, args []string, env Env) error {
	var o tuneOptions
	s, err := parseStudy(tuneUsage, o.define, args, env)
	if err != nil {
		return err
	}
	defer s.close()
	if o.json && o.csv {
		return memory.InputError("choose one of --json and --csv")
	}
	if err := o.validateAsk(s); err != nil {
		return err
	}
	c, err := o.openCollection(ctx, "tune", s)
	if err != nil {
		return err
	}
	plan, err := o.plan(s, c)
	if err != nil {
		return err
	}
	run := tuneMany
	if s.scenario != nil {
		run = tuneOne
	}
	result, err := run(ctx, s, c, plan.Sweep, plan.Goal)
	if err != nil {
		return err
	}
	if result.stopped == nil {
		result.asked, result.stopped = o.runAsk(ctx, s, c, result.BestOrFullest().Settings)
	}
	printErr := o.print(env, result)
	err = cmp.Or(result.stopped, printErr)
	s.printCaveats(len(plan.Goal.Prices) > 0, plan.Sweep.All...)
	if best := result.Best(); best != nil {
		s.warnAboutModels(best.Settings, best.PeakPrompt)
	} else if err == nil {
		err = errors.New("no settings keep " + result.Aim())
	}
	return err
}

// tuneOne has results even if it ends early, since what was finished before a failure or Ctrl+C is worth printing.
func tuneOne(ctx context.Context, s *study, c *collection.Collection, sweep lab.Sweep, goal lab.Goal) (t tuned, err error) {
	c.Alone = true
	probes := c.Probes(s.scenario, s.settings)
	if len(probes) == 0 {
		return t, errNothingToKeep
	}
	sweep = withOwnTexts(sweep, c, s.scenario)
	e, err := s.experiment(ctx, probes, sweep.Needed()...)
	if err != nil {
		return t, err
	}
	if len(s.scenario.Probes) == 0 || c.NeedsOnly {
		goal.OfNeeds = len(lab.AskedAtTheEnd(e.Facts())) == 0
		t.derived, t.sources = e.Facts(), s.scenario.Sources
		fmt.Fprintf(s.env.Stderr, "The sweep tracks %s, from the file's messages.\n", lab.DescribeDerived(t.derived))
	}
	_, t.stopped = e.Tune(ctx, sweep, experiment.Terms{Confirmed: experiment.AnyNumber, Report: s.everyTenCalls()})
	t.Tuning.Tuning = sweep.Tuning(goal)
	t.heading = cmp.Or(s.scenario.Title, "Tune") + ": " + prose.Count(s.scenario.Transcript.Turns(), "turn")
	if len(t.Results) == 0 {
		return t, t.stopped
	}
	return t, nil
}

// withOwnTexts gives each of a sweep's settings the instructions that a replay of the conversation with them would have.
func withOwnTexts(sweep lab.Sweep, c *collection.Collection, conversation *transcript.Scenario) lab.Sweep {
	withTexts := func(s memory.Settings) memory.Settings { return c.SettingsFor(conversation, s) }
	for i, s := range sweep.All {
		sweep.All[i] = withTexts(s)
	}
	if sweep.Current != nil {
		sweep.Current = new(withTexts(*sweep.Current))
	}
	return sweep
}

func tuneMany(ctx context.Context, s *study, c *collection.Collection, sweep lab.Sweep, goal lab.Goal) (t tuned, err error) {
	if err := s.prepare(ctx, c, sweep.Needed()...); err != nil {
		return t, err
	}
	// Replays make much garbage and keep little, so collecting it less often saves a fifth of their time.
	usualPercent := debug.SetGCPercent(250)
	defer debug.SetGCPercent(usualPercent)
	var findings collection.Findings
	if err := c.Try(ctx, sweep.Needed(), &findings); err != nil {
		return t, err
	}
	goal.OfNeeds = c.OfNeeds()
	t = tuned{Tuning: findings.Tuning(sweep, goal), skipped: c.Survey.Skipped, heading: c.Survey.Size()}
	if t.FullHistory.Probes == 0 {
		return t, errNothingToKeep
	}
	return t, nil
}

func (o *tuneOptions) print(env Env, t tuned) error {
	switch {
	case o.json:
		report := t.JSON(t.skipped)
		report.Asked = t.asked
		for _, fact := range t.derived {
			report.Suggested = append(report.Suggested, fact.InFile(t.sources))
		}
		return printJSON(env.Stdout, report)
	case o.csv:
		var asked strings.Builder
		printAsked(&asked, t.asked)
		fmt.Fprint(env.Stderr, strings.Map(printable, asked.String()))
		return t.WriteCSV(env.Stdout)
	}
	return printTuning(env.Stdout, t)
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
