package cli

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/text/prose"
)

// printCost gives a result's cost, and how far that can be trusted.
func printCost(out *strings.Builder, r lab.Result, prices cost.Prices, accuracy cost.Accuracy) {
	billed := r.Bill.Tokens()
	fmt.Fprintf(out, "Estimated cost: %s, with %d%% of the input from the provider's cache.\n", cost.Money(prices.Cost(r.Bill)), billed.ReadPercent())
	if accuracy.IsKnown() {
		fmt.Fprintf(out, "That is for %s as the provider would count them, with what the file does not hold.\n", prose.Count(billed.Total(), "token"))
	}
	printLines(out, lab.CostNotes(r, prices, accuracy)...)
}

// printLines leaves out those that are empty.
func printLines(out *strings.Builder, lines ...string) {
	for _, line := range lines {
		if line != "" {
			fmt.Fprintln(out, line)
		}
	}
}

// printBreakdown draws where a result's money goes.
func printBreakdown(out *strings.Builder, c *collection.Collection, r lab.Result) {
	b := c.Prices.Breakdown(r.Estimate)
	fmt.Fprintf(out, "Where the money goes: an estimated %s for %s\n", cost.Money(b.Total), lab.NameOf(r.Settings))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, split := range b.Splits {
		heading := split.Heading
		for _, share := range split.Shares {
			const fullBar = 30
			bar := strings.Repeat("█", int(math.Round(fullBar*share.Amount/b.Total)))
			row := fmt.Sprintf("  %s\t%s\t%10s %4s  %s", heading, prose.Excerpt(share.Label, 30), cost.Money(share.Amount), b.Percent(share.Amount), bar)
			fmt.Fprintln(table, strings.TrimRight(row, " "))
			heading = ""
		}
	}
	_ = table.Flush() // a Builder takes every write
	fmt.Fprintln(out, b.FloorSentence())
	if len(b.Misses) > 0 {
		fmt.Fprintln(out, "\nCache misses, with what they cost above a hit, and the largest of each kind")
	}
	for _, group := range b.Misses {
		fmt.Fprintf(out, "  %10s  %s: %s\n", cost.Money(c.Prices.Cost(group.Waste)), group.Cause.Label(), group.Extent())
		if len(group.Largest) > 0 && group.Cause != cost.First {
			fmt.Fprintf(out, "  %10s  %s. %s\n", "", c.RequestName(group.Largest[0]), group.Largest[0].Explanation())
		}
	}
}
