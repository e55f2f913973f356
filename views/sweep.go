package views

import (
	"slices"

	"memplay/memory"
	"memplay/memory/lab"
)

// sweepPage is what the pages that tune on one chat and on a collection share.
type sweepPage struct {
	// path is the page's, without a query.
	path  string
	plan  Plan
	goal  lab.Goal
	sweep lab.Sweep
	// suited has the values that an empty list stands for.
	suited    lab.Grid
	base      memory.Settings
	usesTools bool
	// isDone is true if the page has all of its results, so that no sweep need start as it loads.
	isDone bool
}

func (p sweepPage) triggers() string {
	const always = "submit, change, revised from:document"
	if p.isDone {
		return always
	}
	return "load, " + always
}

func (p sweepPage) url(rest string) string {
	p.plan.Pick = ""
	return p.path + rest + p.plan.query()
}

func (p sweepPage) pickURL(rest string, r lab.Result) string {
	p.plan.Pick = resultKey(r.Settings)
	return p.path + rest + p.plan.query()
}

// sweepChoice is a strategy or a preset that a sweep can try.
type sweepChoice struct{ name, label, explanation string }

// strategies are our own, and the rules of base if it has any.
func (p sweepPage) strategies() (choices []sweepChoice) {
	for _, s := range memory.Strategies {
		if !s.ByRules || s.Name == p.base.MenuChoice() {
			choices = append(choices, sweepChoice{name: s.Name, label: s.Label, explanation: s.Explanation})
		}
	}
	return choices
}

func (p sweepPage) presets() (choices []sweepChoice) {
	for _, preset := range memory.Presets {
		under := p.base.WithChoice(preset.Name)
		choices = append(choices, sweepChoice{name: preset.Name, label: under.Title(), explanation: preset.Explanation})
	}
	return choices
}

// showsPresets is false for a plain chat, whose page has them folded away with the other lists.
func (p sweepPage) showsPresets() bool { return p.usesTools || p.base.Preset != "" || p.isWatched() }

func (p sweepPage) isWatched() bool { return p.sweep.Current != nil && p.sweep.Current.IsRecorded() }

// outcome is a tuning with what the page shows of it.
type outcome struct {
	lab.Tuning
	frontier []lab.Result
	best     *lab.Result
	// shown is the picked result, or the best, or failing that the one that keeps most.
	shown            lab.Result
	heading, verdict string
}

func (p sweepPage) outcome(tuning lab.Tuning) outcome {
	o := outcome{Tuning: tuning, frontier: tuning.Frontier(), best: tuning.Best(), shown: tuning.BestOrFullest(), verdict: tuning.Verdict()}
	picked := slices.IndexFunc(o.Results, p.plan.Picks)
	switch {
	case picked >= 0 && !o.isBest(o.Results[picked]):
		o.shown, o.heading, o.verdict = o.Results[picked], "Selected", o.AgainstFullHistory(o.Results[picked])
	case o.best != nil && len(o.Results) < len(p.sweep.All):
		o.heading = "Cheapest so far that keeps " + o.Aim()
	case o.best != nil:
		o.heading = "Cheapest that keeps " + o.Aim()
	default:
		o.heading = "The most that any of these keeps"
	}
	return o
}

func (o outcome) isBest(r lab.Result) bool { return o.best != nil && o.best.Settings == r.Settings }

func (o outcome) isOfCollection() bool { return o.FullHistory.Spread != nil }

func (o outcome) keptLabel() string {
	if o.OfNeeds {
		return "Needs kept"
	}
	return "Facts kept"
}

func (o outcome) plotHeading() string {
	if o.ByMoney {
		return o.keptLabel() + " against estimated cost"
	}
	return o.keptLabel() + " against tokens spent"
}

// lossesOf follows a count of what is kept, or is empty.
func lossesOf(r lab.Result) string {
	if lost := r.Lost.String(); lost != "" {
		return " (" + lost + ")"
	}
	return ""
}

// column is one of a table of results that a phone leaves out.
type column struct {
	heading string
	cell    func(lab.Result) string
}

// columns are those of the table of all results if wide is set, and else those of the frontier's.
func (o outcome) columns(wide bool) (columns []column) {
	add := func(shown bool, heading string, cell func(lab.Result) string) {
		if shown {
			columns = append(columns, column{heading: heading, cell: cell})
		}
	}
	many, priced := o.isOfCollection(), len(o.Prices) > 0
	add(many, "Lost nothing", func(r lab.Result) string { return number(r.Spread.Whole) + "/" + number(r.Spread.Conversations) })
	add(many && wide, "Median", func(r lab.Result) string { return number(r.Spread.P50) })
	add(many && wide, "p95", func(r lab.Result) string { return number(r.Spread.P95) })
	add(!many && (wide || !priced), "Peak prompt", func(r lab.Result) string { return number(r.PeakPrompt) })
	add(!many && wide, "Calls", func(r lab.Result) string { return number(r.Calls) })
	add(wide && priced, "Est. cached", func(r lab.Result) string { return number(r.CachedPercent()) + "%" })
	return columns
}
