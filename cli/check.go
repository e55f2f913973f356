package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

var checkHelp = help{
	usage: `Usage: memplay check FILE|FOLDER... [flags]

Replays conversations with one choice of settings, and names each thing that a request needed and did not have.
The exit code is 0 if every condition is met, 1 if one is not or a conversation cannot be read, and 2 for bad usage.
`,
	examples: [2]string{
		`memplay check logs/ --preset langchain-trim --limit 4000`,
		`memplay check logs/ --strategy token --limit 4000 --baseline baseline.json --junit report.xml`,
	},
	groups: []flagGroup{
		{title: "Conversations", flags: "all conversation needs"},
		{title: "Memory", flags: "strategy preset limit"},
		{title: "Conditions", flags: "target max-tokens baseline tolerance ask sample"},
		{title: "Output", flags: "json junit"},
	},
}

type checkOptions struct {
	collectionOptions
	askOptions
	target, maxTokens, tolerance string
	baseline, junit              string
	json                         bool
}

func (o *checkOptions) define(f *pflag.FlagSet) {
	o.collectionOptions.define(f)
	f.StringVar(&o.target, "target", "100", "The `PERCENT` of probes to keep")
	f.StringVar(&o.maxTokens, "max-tokens", "", "The most tokens, `N`, that all conversations may take together")
	f.StringVar(&o.baseline, "baseline", "", "Also fail on any loss that this `FILE`, from an earlier check --json, lacks")
	f.StringVar(&o.tolerance, "tolerance", "5", "The `PERCENT` by which the total may be above the baseline's")
	f.StringVar(&o.junit, "junit", "", "Write a JUnit report to `FILE`")
	f.BoolVar(&o.json, "json", false, "Print JSON instead of text")
	o.askOptions.define(f, "these settings")
}

func (o *checkOptions) limits() (limits collection.Limits, err error) {
	if limits.Goal, err = lab.ParseGoal(o.target, "", nil); err != nil {
		return limits, err
	}
	if limits.Target > 0 && limits.Target < 1 { // it would let nearly anything pass
		return limits, memory.Invalid("--target is a percentage; write %.4g, not %g", 100*limits.Target, limits.Target)
	}
	limits.Tolerance, err = strconv.ParseFloat(strings.TrimSuffix(o.tolerance, "%"), 64)
	if inRange := limits.Tolerance >= 0; err != nil || !inRange {
		return limits, memory.Invalid("--tolerance must be a percentage of 0 or more, not %q", prose.Excerpt(o.tolerance, 40))
	}
	if o.maxTokens != "" {
		ceiling, err := strconv.Atoi(strings.ReplaceAll(o.maxTokens, ",", ""))
		if err != nil || ceiling < 0 {
			return limits, memory.Invalid("--max-tokens must be a whole number, not %q", prose.Excerpt(o.maxTokens, 40))
		}
		limits.MaxTokens = memory.Optional[int]{Value: ceiling, Set: true}
	}
	if o.baseline != "" {
		if limits.Baseline, err = readBaseline(o.baseline); err != nil {
			return limits, memory.Invalid("--baseline %s: %v", o.baseline, err)
		}
	}
	return limits, nil
}

// readBaseline allows for UTF-16, in which PowerShell saves a command's output.
func readBaseline(path string) (*collection.Baseline, error) {
	text, err := os.ReadFile(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return nil, err
	}
	return collection.ParseBaseline(text)
}

func check(ctx context.Context, args []string, env Env) error {
	var o checkOptions
	s, err := parseStudy(checkHelp, o.define, args, env)
	if err != nil {
		return err
	}
	defer s.close()
	limits, err := o.limits()
	if err := cmp.Or(err, o.validateAsk(s)); err != nil {
		return err
	}
	o.baselinePath = o.baseline
	c, err := o.openCollection(ctx, "check", s)
	if err != nil {
		return err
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
	if judgement.Probes == 0 && !limits.MaxTokens.Set {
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
	junitErr := o.writeJUnit(result)
	return cmp.Or(err, junitErr, failureOf(result))
}

const errNothingToKeep = memory.InputError(`there are no "probes", and no need or fact could be derived from the messages; add some`)

func (o *checkOptions) writeJUnit(result collection.Check) error {
	if o.junit == "" {
		return nil
	}
	var report bytes.Buffer
	if err := result.WriteJUnit(&report); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(o.junit), 0o755); err != nil {
		return err
	}
	return os.WriteFile(o.junit, report.Bytes(), 0o644)
}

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
	for _, loss := range slices.Concat(c.Losses...) {
		fmt.Fprintln(&out, loss)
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
		mark := "ok  "
		if !condition.Met {
			mark = "FAIL"
		} else if condition.Inconclusive {
			mark = "?   "
		}
		fmt.Fprintf(&out, "%s  %s\n", mark, condition.Finding)
	}
	_, err := io.WriteString(w, strings.Map(printable, out.String()))
	return err
}
