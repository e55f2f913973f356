package collection

import (
	"fmt"
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"

	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
)

// Figures are those of one conversation. Their JSON is part of a baseline's format.
type Figures struct {
	Cost     float64 `json:"cost"`
	Requests int     `json:"requests"`
	Input    int     `json:"input_tokens"`
	Cached   int     `json:"cached_tokens"`
	// Solved is nil if the log does not say.
	Solved *bool `json:"solved,omitempty"`
}

func figuresOf(s *formats.Scenario, end lab.ReplayEnd, prices cost.Prices) Figures {
	bill, _ := end.RealBill()
	tokens := bill.Tokens()
	return Figures{Cost: prices.Cost(bill), Requests: s.Transcript.Requests(), Input: tokens.Input(), Cached: tokens[cost.Read], Solved: s.Solved}
}

// Rate sets one measure of some conversations against that of others.
type Rate struct {
	Name     string  `json:"name"`
	Baseline float64 `json:"baseline"`
	Now      float64 `json:"now"`
	// Change and Interval are shares of Baseline, except that for a measure which is a share itself they are differences.
	Change   float64    `json:"change"`
	Interval [2]float64 `json:"interval"`

	measure measure
}

// measure is the sum of one thing over the sum of another.
type measure struct {
	name, label string
	// isShare is true for one from 0 to 1, where more is better. Of any other, less is.
	isShare bool
	// servesCost is true if it matters only through the cost, so that it may get worse while that falls.
	servesCost bool
	// needsOutcome leaves out the conversations that do not say whether they were solved.
	needsOutcome bool
	format       func(float64) string
	of           func(Figures) (top, bottom float64)
}

var measures = []measure{
	{name: "cost", label: "cost for each conversation", format: cost.Money, of: func(f Figures) (float64, float64) { return f.Cost, 1 }},
	{
		name: "requests", label: "requests for each conversation", servesCost: true, format: func(n float64) string { return fmt.Sprintf("%.1f", n) },
		of: func(f Figures) (float64, float64) { return float64(f.Requests), 1 },
	},
	{
		name: "cached_share", label: "cached share of the input", isShare: true, servesCost: true, format: asPercent,
		of: func(f Figures) (float64, float64) { return float64(f.Cached), float64(f.Input) },
	},
	{
		name: "success_rate", label: "success rate", isShare: true, needsOutcome: true, format: asPercent,
		of: func(f Figures) (float64, float64) { return f.solved(), 1 },
	},
	{
		name: "cost_per_solved", label: "cost for each solved task", needsOutcome: true, format: cost.Money,
		of: func(f Figures) (float64, float64) { return f.Cost, f.solved() },
	},
}

func asPercent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func (f Figures) solved() float64 {
	if *f.Solved {
		return 1
	}
	return 0
}

// estimate is a measure with its variance, from so many conversations.
type estimate struct{ value, variance, n float64 }

// on returns false if the conversations do not give the measure.
func (m measure) on(all []Figures) (e estimate, isKnown bool) {
	var tops, bottoms float64
	all = slices.DeleteFunc(slices.Clone(all), func(f Figures) bool { return m.needsOutcome && f.Solved == nil })
	for _, f := range all {
		top, bottom := m.of(f)
		tops, bottoms = tops+top, bottoms+bottom
	}
	if len(all) < LeastForRates || bottoms == 0 || tops == 0 && !m.isShare {
		return e, false
	}
	e.value, e.n = tops/bottoms, float64(len(all))
	for _, f := range all { // the usual first-order variance of a ratio
		top, bottom := m.of(f)
		residual := (top - e.value*bottom) / bottoms
		e.variance += residual * residual * e.n / (e.n - 1)
	}
	if m.needsOutcome && m.isShare { // Agresti and Caffo's, which is not 0 when every task went the same way
		p := (tops + 1) / (e.n + 2)
		e.variance = p * (1 - p) / (e.n + 2)
	}
	return e, true
}

// LeastForRates is how many conversations each side needs to show any spread.
const LeastForRates = 2

// confidence is high, because a nightly check looks at five measures and should seldom raise a false alarm.
const confidence = 0.99

// compare uses Welch's interval. Amounts are compared as logarithms, since a few conversations cost many times the rest.
func (m measure) compare(then, now estimate) Rate {
	r := Rate{Name: m.name, Baseline: then.value, Now: now.value, measure: m}
	undo := func(difference float64) float64 { return difference }
	if !m.isShare {
		then, now, undo = then.logarithm(), now.logarithm(), math.Expm1
	}
	difference, margin := now.value-then.value, 0.0
	if variance := then.variance + now.variance; variance > 0 {
		degrees := variance * variance / (then.variance*then.variance/(then.n-1) + now.variance*now.variance/(now.n-1))
		margin = math.Sqrt(variance) * stats.InvCDF(stats.TDist{V: degrees})((1+confidence)/2)
	}
	r.Change, r.Interval = undo(difference), [2]float64{undo(difference - margin), undo(difference + margin)}
	if m.isShare {
		r.Interval = [2]float64{max(r.Interval[0], -r.Baseline), min(r.Interval[1], 1-r.Baseline)}
	}
	return r
}

func (e estimate) logarithm() estimate {
	return estimate{value: math.Log(e.value), variance: e.variance / (e.value * e.value), n: e.n}
}

// CompareRates has each measure that both sides give.
func CompareRates(baseline, now []Figures) (rates []Rate) {
	for _, m := range measures {
		then, isKnownThen := m.on(baseline)
		if fresh, isKnownNow := m.on(now); isKnownThen && isKnownNow {
			rates = append(rates, m.compare(then, fresh))
		}
	}
	return rates
}

// IsWorse reports whether the whole interval is worse than the baseline by more than a percentage of that.
func (r Rate) IsWorse(tolerance float64) bool {
	if r.measure.isShare {
		return r.Interval[1] < -tolerance/100*r.Baseline
	}
	return r.Interval[0] > tolerance/100
}

func (r Rate) finding() string {
	unit, verdict := "%", "which may be chance"
	if r.measure.isShare {
		unit = " points"
	}
	if r.Interval[0] > 0 || r.Interval[1] < 0 {
		verdict = "which is beyond chance"
	}
	return fmt.Sprintf("%s went from %s to %s: %+.1f%s, %s (%g%% interval %+.1f to %+.1f%s)", r.measure.label, r.measure.format(r.Baseline),
		r.measure.format(r.Now), 100*r.Change, unit, verdict, 100*confidence, 100*r.Interval[0], 100*r.Interval[1], unit)
}

// holdToRates is for a baseline of other conversations.
func (c *Check) holdToRates() {
	c.Rates = CompareRates(c.Limits.Baseline.Each, c.Figures)
	hasCostFallen := slices.ContainsFunc(c.Rates, func(r Rate) bool { return r.Name == measures[0].name && r.Interval[1] < 0 })
	for _, r := range c.Rates {
		c.require("rate-"+r.Name, !r.IsWorse(c.Limits.Tolerance) || r.measure.servesCost && hasCostFallen, r.finding())
	}
	saysOutcome := func(f Figures) bool { return f.Solved != nil }
	if slices.ContainsFunc(c.Limits.Baseline.Each, saysOutcome) && !slices.ContainsFunc(c.Figures, saysOutcome) {
		const finding = `the baseline has a success rate, and none of these conversations says whether it was "solved"`
		c.Conditions = append(c.Conditions, Condition{Name: "rate-success_rate", Met: true, Inconclusive: true, Finding: finding})
	}
}
