package cli

import (
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/text/prose"
)

type checkOptions struct {
	collectionOptions
	askOptions
	reportOptions
	target, maxTokens, maxCost, tolerance string
	baseline, saveBaseline, junit         string
	rates, json                           bool
}

func (o *checkOptions) define(f *pflag.FlagSet) {
	o.collectionOptions.define(f)
	f.StringVar(&o.target, "target", "100", "The `PERCENT` of probes to keep")
	f.StringVar(&o.maxTokens, "max-tokens", "", "The most tokens, `N`, that all conversations may take together")
	f.StringVar(&o.maxCost, "max-cost", "", "The most `DOLLARS` that they may cost together")
	f.StringVar(&o.saveBaseline, "save-baseline", "", "Write a baseline to `FILE`, with figures, prices and digests, and no text or value. "+
		"With such a baseline and no flag for memory, several conversations are taken as recorded")
	f.StringVar(&o.baseline, "baseline", "", "Also fail on any loss that the baseline in this `FILE` lacks, or on a higher bill")
	f.BoolVar(&o.rates, "rates", false, "The baseline is of other conversations, so compare figures for each conversation")
	f.StringVar(&o.tolerance, "tolerance", "5", "The `PERCENT` by which a figure may be worse than the baseline's")
	o.reportOptions.define(f)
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
	if o.maxCost != "" {
		ceiling, err := strconv.ParseFloat(strings.TrimPrefix(o.maxCost, "$"), 64)
		if inRange := ceiling >= 0; err != nil || !inRange {
			return limits, memory.Invalid("--max-cost must be an amount in dollars, such as 12.50, not %q", prose.Excerpt(o.maxCost, 40))
		}
		limits.MaxCost = memory.Optional[float64]{Value: ceiling, Set: true}
	}
	if o.baseline != "" {
		if limits.Baseline, err = readBaseline(o.baseline); err != nil {
			return limits, memory.Invalid("--baseline %s: %v", o.baseline, err)
		}
	}
	limits.ByRates = o.rates
	if o.rates && (!limits.Baseline.WasSaved() || len(limits.Baseline.Each) < collection.LeastForRates) {
		return limits, memory.InputError("--rates needs a --baseline that --save-baseline has written, of two or more conversations")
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
