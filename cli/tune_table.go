package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"memplay/memory/lab"
	"memplay/memory/prose"
)

// mostRows is how many results are printed in full. Of more, a table has only the frontier and full history.
const mostRows = 100

// printTuning writes a sweep for people: the results, the cheapest first, and then the verdict.
func printTuning(w io.Writer, t tuned) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s, %s, %s\n\n", t.heading, prose.Count(t.FullHistory.Probes, t.Noun()), prose.Count(len(t.Results), "setting"))
	printDerived(&out, t)
	rows, note := t.Ranked(), "* on the frontier: nothing cheaper keeps as much."
	if len(rows) > mostRows {
		rows, note = t.Frontier(), "This is the frontier, where nothing cheaper keeps as much; --csv has the rest."
	}
	printResults(&out, t.Tuning.Tuning, rows)
	fmt.Fprintf(&out, "\n%s Kept is a match of the text, not a judgement of meaning.\n\n", note)
	printVerdict(&out, t)
	printAsked(&out, t.asked)
	fmt.Fprintf(&out, "\n%s\n", lab.ReplayCaveat)
	_, err := io.WriteString(w, strings.Map(printable, out.String()))
	return err
}

func printDerived(out *strings.Builder, t tuned) {
	var suggested, needs []string
	for _, f := range t.derived {
		if f.At == 0 {
			suggested = append(suggested, fmt.Sprintf("  turn %d: %s → %s\n", f.Said, f.Question, f.Label()))
		} else {
			needs = append(needs, fmt.Sprintf("  message %d: %s, from turn %d\n", t.sources[f.At], prose.Excerpt(f.Label(), 60), f.Said))
		}
	}
	if suggested != nil {
		fmt.Fprintf(out, "Suggested facts:\n%s\n", strings.Join(suggested, ""))
	}
	if needs != nil {
		fmt.Fprintf(out, "Needs:\n%s\n", strings.Join(needs, ""))
	}
}

func printResults(out io.Writer, t lab.Tuning, rows []lab.Result) {
	table, frontier := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight), t.Frontier()
	heads := "Kept\tTokens\tPeak prompt\t"
	if t.FullHistory.Spread != nil {
		heads = "Kept\tLost nothing\tTokens\tMedian\tp95\t"
	}
	if len(t.Prices) > 0 {
		heads += "Cached\tEst. cost\t"
	}
	fmt.Fprintln(table, heads+"    Settings")
	for _, r := range rows {
		fmt.Fprintf(table, "%d/%d\t", r.Kept, r.Probes)
		if s := r.Spread; s != nil {
			fmt.Fprintf(table, "%d/%d\t%s\t%s\t%s\t", s.Whole, s.Conversations, prose.Number(r.Tokens()), prose.Number(s.P50), prose.Number(s.P95))
		} else {
			fmt.Fprintf(table, "%s\t%s\t", prose.Number(r.Tokens()), prose.Number(r.PeakPrompt))
		}
		if len(t.Prices) > 0 {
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

func printVerdict(out *strings.Builder, t tuned) {
	chosen := t.BestOrFullest()
	var lines []string
	if t.Best() != nil {
		lines = append(lines, "Cheapest that keeps "+t.Aim()+": "+lab.Flags(chosen.Settings))
	}
	lines = append(lines, t.Verdict())
	if t.Best() == nil && (t.Current != nil || t.asked != nil || chosen.Spread != nil) {
		lines = append(lines, "The most that any of these keeps: "+lab.Flags(chosen.Settings))
	}
	if chosen.Spread != nil {
		lines = append(lines, t.Describe(chosen))
	}
	lines = append(lines, t.AgainstCurrent(chosen), chosen.InputWarning(), t.FalseEconomy(t.Best()))
	if t.Holdout != nil {
		lines = append(lines, t.Holdout.Outcome(t.Goal), t.Holdout.Choices())
	}
	for _, line := range lines {
		if line != "" {
			fmt.Fprintln(out, line)
		}
	}
}
