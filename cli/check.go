package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/policy"
)

var checkHelp = help{
	usage: `Usage: memplay check FILE|FOLDER... [flags]

Replays conversations with one choice of settings, and names each thing that a request needed and did not have.
The exit code is 0 if every condition is met, 1 if one is not or a conversation cannot be read, and 2 for bad usage.
`,
	examples: [2]string{
		`memplay check logs/ --preset langchain-trim --limit 4000`,
		`memplay check logs/ --memory-command "python3 trim.py" --baseline baseline.json --junit report.xml`,
	},
	groups: []flagGroup{
		{title: "Conversations", flags: "all conversation as-person needs"},
		{title: "Memory", flags: "strategy preset limit memory-command"},
		{title: "Conditions", flags: "target max-tokens max-cost baseline rates tolerance ask sample"},
		{title: "Output", flags: "json junit save-baseline report report-values"},
	},
}

func check(ctx context.Context, args []string, env Env) (err error) {
	var o checkOptions
	s, err := parseStudy(checkHelp, o.define, args, env)
	if err != nil {
		return err
	}
	defer s.close(ctx, &err)
	limits, err := o.limits()
	if err := cmp.Or(err, o.validateAsk(s), o.validateReport()); err != nil {
		return err
	}
	if err := removeAll(o.junit, o.report); err != nil { // a run that breaks off must not leave an earlier one's results
		return err
	}
	o.ownFiles = []string{o.baseline, o.saveBaseline}
	guardsCost := o.saveBaseline != "" || limits.Baseline.WasSaved()
	o.defaultsToRecorded = guardsCost
	c, err := o.openCollection(ctx, "check", s)
	if err != nil {
		return err
	}
	if limits.ByRates && len(c.Survey.Listed) < collection.LeastForRates {
		return memory.InputError("--rates needs two or more conversations, and can tell little with fewer than dozens")
	}
	if limits.Baseline.WasSaved() {
		if s.Changed("price") {
			fmt.Fprintln(env.Stderr, "The baseline's prices hold for the models that it has, whatever --price says. To change them, save it again.")
		}
		s.prices = append(s.prices, limits.Baseline.Prices...)
		c.Prices = s.prices
	}
	if err := s.prepare(ctx, c, s.settings); err != nil {
		return err
	}
	expected, err := c.Forecast(ctx, s.settings)
	if err != nil {
		return err
	}
	if expected.Calls > 0 {
		s.announce(expected.Calls)
	}
	judgement, err := c.Judge(ctx, s.settings)
	if err != nil {
		return err
	}
	if judgement.Probes == 0 && !limits.MaxTokens.Set && !limits.MaxCost.Set && !guardsCost && judgement.WithoutTask == 0 {
		return errNothingToKeep
	}
	asked, err := o.runAsk(ctx, s, c, s.settings)
	if err != nil {
		return err
	}
	limits.Prices, limits.OfNeeds = s.prices, c.OfNeeds()
	result := c.Check(judgement, asked, limits)
	if o.json {
		err = printJSON(env.Stdout, result.JSON())
	} else {
		err = printCheck(env.Stdout, result)
	}
	s.printCaveat(s.settings)
	s.warnAboutModels(s.settings, result.PeakInput)
	return cmp.Or(err, o.writeFiles(ctx, env, c, result), failureOf(result))
}

func (o *checkOptions) writeFiles(ctx context.Context, env Env, c *collection.Collection, result collection.Check) error {
	if o.baseline != "" && filepath.Clean(o.baseline) == filepath.Clean(o.saveBaseline) && !result.Passed() {
		fmt.Fprintln(env.Stderr, "The baseline stays as it was, since the check failed. To accept the change, save it without --baseline.")
		o.saveBaseline = ""
	}
	return errors.Join(
		writeFile(o.junit, result.WriteJUnit),
		writeFile(o.saveBaseline, func(w io.Writer) error { return printJSON(w, result.Baseline()) }),
		o.writeReport(ctx, func(showsValues bool) (collection.Report, error) { return c.ReportOnCheck(ctx, result, showsValues) }),
		addToJobSummary(env.Getenv("GITHUB_STEP_SUMMARY"), result),
	)
}

// removeAll skips a path that is empty, missing or no plain file.
func removeAll(paths ...string) (err error) {
	for _, path := range paths {
		if info, missing := os.Lstat(path); missing == nil && info.Mode().IsRegular() {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// addToJobSummary does nothing outside GitHub Actions, where the path is empty.
func addToJobSummary(path string, result collection.Check) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(result.WriteSummary(file), file.Close())
}

const errNothingToKeep = memory.InputError(`there are no "probes", and no need or fact could be derived from the messages; add some`)

func failureOf(result collection.Check) error {
	var findings []string
	for _, condition := range result.Conditions {
		if !condition.Met {
			findings = append(findings, condition.Finding)
		}
	}
	if findings == nil {
		return nil
	}
	return errors.New("the check failed: " + strings.Join(findings, "; "))
}

// printCheck writes each loss in a line, and then the figures and the conditions.
func printCheck(w io.Writer, c collection.Check) error {
	var out strings.Builder
	for position, losses := range c.Losses {
		for _, loss := range losses {
			fmt.Fprintln(&out, loss)
		}
		if faults := c.FaultsIn(position); len(faults) > 0 { // the rest mostly follow from the first
			fmt.Fprintln(&out, faults[0])
		}
	}
	if out.Len() > 0 {
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "%s\n%s\n", policy.Label(c.Settings), c.Limits.Describe(c.Result))
	printCost(&out, c.Result, c.Limits.Prices, c.Accuracy)
	fmt.Fprintln(&out, lab.ReplayCaveat)
	printAsked(&out, c.Asked)
	out.WriteString("\n")
	for _, condition := range c.Conditions {
		fmt.Fprintf(&out, "%-4s  %s\n", condition.Mark(), condition.Finding)
	}
	_, err := io.WriteString(w, strings.Map(printable, out.String()))
	return err
}
