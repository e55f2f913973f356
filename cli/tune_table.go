package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// printTuning writes a sweep for people: the verdict, where the money goes, and at most so many rows of results.
func printTuning(w io.Writer, t tuned, mostRows int) error {
	var out strings.Builder
	heading, survey := t.collection.Survey.Size(), t.collection.Survey
	if t.Conversations() == 1 {
		heading = cmp.Or(survey.Listed[0].Title, "Tune") + ": " + prose.Count(survey.Turns, "turn")
	}
	fmt.Fprintf(&out, "%s, %s, %s\n\n", heading, prose.Count(t.FullHistory.Probes, t.Noun()), prose.Count(len(t.Results), "setting"))

	for _, tip := range t.Tips() {
		fmt.Fprintf(&out, "First, with nothing lost: %s\n\n", strings.TrimSpace(tip.Text+" "+tip.Example))
	}
	advice := t.Advice()
	printLines(&out, advice.Do, advice.Saves, advice.Risks)
	if t.Verdict.Switch {
		fmt.Fprintf(&out, "As flags: %s\n", lab.Flags(t.Verdict.Choice.Settings))
	}
	printContributions(&out, t.Tuning)
	if own := t.ProgramAdvice(); own != nil {
		fmt.Fprintf(&out, "\n%s\n", strings.Join(append([]string{own.Text}, own.Lines...), "\n  "))
	}
	out.WriteString("\n")
	if t.IsFree {
		fmt.Fprintln(&out, lab.FreeNotice)
	} else {
		printBreakdown(&out, t.collection, t.Current)
		out.WriteString("\n")
		printLines(&out, lab.CostNotes(t.Current, t.Prices, t.Accuracy)...)
	}
	out.WriteString("\n")
	printRows(&out, t.Tuning, mostRows)
	printLines(&out, t.Unjudged(), t.FalseEconomy(), t.NearMiss())
	printSuggested(&out, t.derived)
	printAsked(&out, t.asked)
	fmt.Fprintf(&out, "\nKept is a match of the text, not a judgement of meaning. %s\n", lab.ReplayCaveat)
	_, err := io.WriteString(w, strings.Map(printable, out.String()))
	return err
}

func printSuggested(out *strings.Builder, derived []*lab.Fact) {
	for i, f := range lab.AskedAtTheEnd(derived) {
		if i == 0 {
			out.WriteString("\nSuggested facts:\n")
		}
		fmt.Fprintf(out, "  turn %d: %s → %s\n", f.Said, f.Question, f.Label())
	}
}

func printRows(out *strings.Builder, t lab.Tuning, most int) {
	rows, all := t.Rows(most)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	heads := "Kept\tTokens\t"
	if !t.IsFree {
		heads += "Cached\tEst. cost\t"
	}
	fmt.Fprintln(table, heads+"Change\t  Settings")
	for _, row := range rows {
		fmt.Fprintf(table, "%d/%d\t%s\t", row.Kept, row.Probes, prose.Number(t.Tokens(row.Result)))
		if !t.IsFree {
			fmt.Fprintf(table, "%d%%\t%s\t", row.Bill.Tokens().ReadPercent(), cost.Money(t.Prices.Cost(row.Bill)))
		}
		label := policy.Label(row.Settings)
		if tags := t.Tags(row); tags != nil {
			label += " (" + strings.Join(tags, "; ") + ")"
		}
		fmt.Fprintf(table, "%s\t  %s\n", t.Change(row.Result), label)
	}
	_ = table.Flush() // writing to a strings.Builder cannot fail
	if len(rows) < all {
		fmt.Fprintf(out, "These are %d of %s; --rows 0 prints them all.\n", len(rows), prose.Count(all, "row"))
	}
}

func printContributions(out *strings.Builder, t lab.Tuning) {
	for i, c := range t.Contributions() {
		if i == 0 {
			fmt.Fprintf(out, "\nWhat each part contributes. %s\n", lab.ContributionsCaveat)
		}
		fmt.Fprintf(out, "%8s  %s (%s)\n", c.Change(), c.Part, c.Losses(t.Noun()))
	}
}
