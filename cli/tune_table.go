package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/prose"
	"memplay/memory/transcript"
)

// printTuning writes a sweep for people: every result, the cheapest first, and then the verdict.
func printTuning(w io.Writer, file *transcript.Scenario, facts []*lab.Fact, suggested bool, t lab.Tuning) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s, %s, %s\n\n", cmp.Or(file.Title, "Tune"), prose.Count(file.Transcript.Turns(), "turn"),
		prose.Count(len(facts), "fact"), prose.Count(len(t.Results), "setting"))
	if suggested {
		out.WriteString("Suggested facts:\n")
		for _, f := range facts {
			fmt.Fprintf(&out, "  turn %d: %s → %s\n", f.Said, f.Question, f.Label())
		}
		out.WriteString("\n")
	}
	printResults(&out, t)
	out.WriteString("\n* on the frontier: nothing cheaper keeps as much. Kept is a match of the text, not a judgement of meaning.\n\n")
	if best := t.Best(); best != nil {
		fmt.Fprintf(&out, "Cheapest that keeps %s: %s\n", t.Aim(), flagsOf(best.Settings))
	}
	fmt.Fprintln(&out, strings.TrimSpace(t.Verdict()+"\n"+t.FalseEconomy(t.Best())))
	_, err := io.WriteString(w, strings.Map(printable, out.String()))
	return err
}

func printResults(out io.Writer, t lab.Tuning) {
	table, frontier := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight), t.Frontier()
	costHead := ""
	if len(t.Prices) > 0 {
		costHead = "Cached\tEst. cost\t"
	}
	fmt.Fprintln(table, "Kept\tTokens\tPeak prompt\t"+costHead+"    Settings")
	for _, r := range t.Ranked() {
		fmt.Fprintf(table, "%d/%d\t%s\t%s\t", r.Kept, r.Probes, prose.Number(r.Tokens()), prose.Number(r.PeakPrompt))
		if costHead != "" {
			fmt.Fprintf(table, "%d%%\t%s\t", r.CachedPercent(), t.Prices.CostText(r.Bill))
		}
		mark := " "
		if r.In(frontier) {
			mark = "*"
		}
		fmt.Fprintf(table, "  %s %s\n", mark, r.Settings.Label())
	}
	_ = table.Flush() // writing to a strings.Builder cannot fail
}

// flagsOf returns the command-line flags for those settings of s that a sweep varies.
func flagsOf(s memory.Settings) string {
	text, strategy := "--strategy "+s.Strategy, memory.StrategyNamed(s.Strategy)
	if s.Preset != "" {
		text = "--preset " + s.Preset
	}
	if knob, ok := memory.FieldNamed(s.Knob()); ok {
		text += " --" + flagName(knob) + " " + knob.Get(s)
	}
	if strategy.Summarizes {
		text += fmt.Sprint(" --summary-limit ", s.SummaryLimit)
	}
	return text
}
