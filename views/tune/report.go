package tune

import (
	"github.com/a-h/templ"

	"memplay/memory/lab"
	"memplay/memory/lab/collection"
)

// mostReportedLosses keeps a report to a few pages.
const mostReportedLosses = 100

func overviewOf(r collection.Report) overview {
	o := overview{Tuning: r.Tuning, advice: r.Advice(), frontier: r.Frontier(), shown: r.Chosen, billed: r.Current}
	if r.Check != nil {
		o.billed = r.Chosen
	}
	o.breakdown = o.Prices.Breakdown(o.billed.Estimate)
	o.rows, o.allRows = r.Rows(lab.UsualRows)
	return o
}

func reportTitle(r collection.Report) string {
	if r.Check != nil {
		return "Check of conversation memory"
	}
	return "Tuning of conversation memory"
}

func notPickable(lab.Result) templ.Attributes { return nil }

// tagsIn leaves out a recommendation from a check, which makes none.
func tagsIn(r collection.Report, row lab.Row) []string {
	switch {
	case r.Check == nil:
		return r.Tags(row)
	case row.Prompts == r.Chosen.Prompts:
		return []string{"checked"}
	}
	return nil
}
