package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
)

var tuneHelp = help{
	usage: `Usage: memplay tune FILE|FOLDER... [flags]

Replays conversations with many settings. It says where their money goes, and whether any settings keep what they need for less.
The exit code is 1 if nothing meets the target.
`,
	examples: [2]string{
		`memplay tune logs/ --target 99`,
		`memplay tune chat.json --strategies token,summary-buffer --vary limit=500,2000`,
	},
	groups: []flagGroup{
		{title: "Conversations", flags: "all conversation as-person needs"},
		{title: "What to try", flags: "strategies presets vary"},
		{title: "What to look for", flags: "target rank current memory-command price-as ask sample"},
		{title: "Output", flags: "rows json csv report report-values"},
	},
}

type tuneOptions struct {
	collectionOptions
	planOptions
	askOptions
	reportOptions
	json, csv bool
	rows      int
}

func (o *tuneOptions) define(f *pflag.FlagSet) {
	o.collectionOptions.define(f)
	o.planOptions.define(f)
	f.IntVar(&o.rows, "rows", lab.UsualRows, "Print at most `N` rows in the table; 0 is all")
	f.BoolVar(&o.json, "json", false, "Print JSON instead of a table")
	f.BoolVar(&o.csv, "csv", false, "Print CSV instead of a table")
	o.reportOptions.define(f)
	o.askOptions.define(f, "the best settings")
}

func (o *tuneOptions) validate(s *study) error {
	switch {
	case o.json && o.csv:
		return memory.InputError("choose one of --json and --csv")
	case o.rows < 0:
		return memory.InputError("--rows must be 0 or more")
	}
	return cmp.Or(o.validateAsk(s), o.validateReport())
}

// tuned is a sweep that has been run.
type tuned struct {
	lab.Tuning
	collection *collection.Collection
	// derived are the facts of a single conversation that has no probes of its own. sources are its messages' indexes in its file.
	derived []*lab.Fact
	sources []int
	asked   *collection.Asked
}

func tune(ctx context.Context, args []string, env Env) (err error) {
	var o tuneOptions
	s, err := parseStudy(tuneHelp, o.define, args, env)
	if err != nil {
		return err
	}
	defer s.close(ctx, &err)
	if err := o.validate(s); err != nil {
		return err
	}
	c, err := o.openCollection(ctx, "tune", s)
	if err != nil {
		return err
	}
	c.Alone = s.scenario != nil
	sweep, err := o.plan(s, c)
	if err != nil {
		return err
	}
	t := tuned{collection: c}
	if c.Alone && (len(s.scenario.Probes) == 0 || c.NeedsOnly) {
		t.derived, t.sources = lab.Track(s.scenario.Transcript, c.Probes(s.scenario, s.settings)), s.scenario.Sources
		if len(t.derived) == 0 {
			return errNothingToKeep
		}
		fmt.Fprintf(env.Stderr, "The sweep tracks %s, from the file's messages.\n", lab.DescribeDerived(t.derived))
	}

	// What was finished before a failure or Ctrl+C is worth printing.
	var stopped error
	t.Tuning, stopped = runSweep(ctx, s, c, sweep)
	switch {
	case len(t.Results) == 0:
		return stopped
	case t.FullHistory.Probes == 0:
		return errNothingToKeep
	case stopped == nil:
		t.asked, stopped = o.runAsk(ctx, s, c, t.settingsToAsk())
	}
	err = cmp.Or(stopped, o.print(env, t))
	if err == nil {
		err = o.writeReport(ctx, func(showsValues bool) (collection.Report, error) {
			report, err := c.ReportOnSweep(ctx, t.Tuning, showsValues)
			report.Asked = t.asked
			return report, err
		})
	}
	s.printCaveat(sweep.All...)
	if best := t.Verdict.Best; best != nil {
		s.warnAboutModels(best.Settings, best.PeakInput)
	} else if err == nil {
		err = errors.New("no settings can be relied on to keep " + t.Aim())
	}
	return err
}

func runSweep(ctx context.Context, s *study, c *collection.Collection, sweep lab.Sweep) (lab.Tuning, error) {
	if err := s.prepare(ctx, c, sweep.Needed()...); err != nil {
		return lab.Tuning{}, err
	}
	// Replays make much garbage and keep little, so collecting it less often saves a fifth of their time.
	usualPercent := debug.SetGCPercent(250)
	defer debug.SetGCPercent(usualPercent)
	var findings collection.FinishedReplays
	_, err := c.Tune(ctx, sweep, &findings, func(mostCalls int) bool {
		s.announce(mostCalls)
		return true
	})
	return findings.Tuning(sweep), err
}

// settingsToAsk are the best or, if nothing meets the target, the cheapest that keep most.
func (t tuned) settingsToAsk() memory.Settings {
	frontier := t.Frontier()
	return cmp.Or(t.Verdict.Best, &frontier[len(frontier)-1]).Settings
}

func (o *tuneOptions) print(env Env, t tuned) error {
	switch {
	case o.json:
		report := collection.TuningJSON{TuningJSON: t.JSON(), Skipped: append([]collection.Skipped{}, t.collection.Survey.Skipped...), Asked: t.asked}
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
	return printTuning(env.Stdout, t, o.rows)
}
