package tune

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// scatter plots facts kept against what is spent, in fractions of its box.
// Spending has a logarithmic scale, because it spans orders of magnitude.
type scatter struct {
	low, high float64
	// isStretched gives the top few percent most of the height, because with many facts the choice lies there.
	isStretched bool
	ticks       []tick
	dots        []dot
	baseline    float64 // where full history stands
	// current is where the user's own settings stand, or nil if those are only taken to be full history.
	current *ui.Point
	// series join the results that differ only in their limit or k, and steps follow the frontier.
	series  []series
	steps   []ui.Point
	choices []sweepChoice
}

type tick struct {
	x     float64
	label string
}

type dot struct {
	ui.Point
	lab.Result
	onFrontier bool
}

type series struct {
	// like is their settings with the main one left out.
	like   memory.Settings
	points []ui.Point
}

const (
	scatterTop    = 0.07
	scatterBottom = 0.92
	scatterMargin = 0.04
)

func (s scatter) y(share float64) float64 {
	lost := 1 - share
	if s.isStretched {
		lost = math.Cbrt(lost)
	}
	return scatterTop + (scatterBottom-scatterTop)*lost
}

// shares are those that get a line and a label.
func (s scatter) shares() []float64 {
	if s.isStretched {
		return []float64{0, 0.5, 0.9, 0.99, 1}
	}
	return []float64{0, 0.5, 1}
}

func (s scatter) x(spend float64) float64 {
	return scatterMargin + (1-2*scatterMargin)*math.Log(max(spend, s.low)/s.low)/math.Log(s.high/s.low)
}

func (o overview) scatter() (s scatter) {
	ranked := o.Ranked()
	s.isStretched = o.FullHistory.Probes >= 100
	for _, r := range ranked {
		s.low = cmp.Or(s.low, o.Spend(r))
		s.high = o.Spend(r)
	}
	s.high = max(s.high, o.Spend(o.FullHistory))
	s.low = cmp.Or(min(s.low, o.Spend(o.FullHistory)), s.low, 1)
	if now := o.Spend(o.Current); now > 0 {
		s.low, s.high = min(s.low, now), max(s.high, now)
	}
	if s.high < 2*s.low {
		s.low, s.high = s.low/1.3, max(s.high, s.low)*1.3
	}
	s.addTicks(o.ByMoney)
	for _, r := range o.Results {
		s.join(r, s.place(o, r))
	}
	for _, r := range ranked {
		d := dot{Point: s.place(o, r), Result: r, onFrontier: r.In(o.frontier)}
		s.dots = append(s.dots, d)
		if d.onFrontier {
			if n := len(s.steps); n > 0 {
				s.steps = append(s.steps, ui.Point{X: d.X, Y: s.steps[n-1].Y})
			}
			s.steps = append(s.steps, d.Point)
		}
	}
	s.steps = append(s.steps, ui.Point{X: 1, Y: s.steps[len(s.steps)-1].Y})
	slices.Reverse(s.dots) // so that the cheaper of two lies on top
	s.baseline = s.x(o.Spend(o.FullHistory))
	if !o.IsCurrentAssumed {
		s.current = new(s.place(o, o.Current))
	}
	return s
}

func (s scatter) place(o overview, r lab.Result) ui.Point {
	return ui.Point{X: s.x(o.Spend(r)), Y: s.y(float64(r.Kept) / float64(r.Probes))}
}

func (s *scatter) join(r lab.Result, at ui.Point) {
	like := r.Settings
	if knob := policy.Knob(like); knob != nil {
		_ = knob.Set(&like, "1") // every main setting takes that
	} else {
		like.SummaryLimit = 0
	}
	i := slices.IndexFunc(s.series, func(line series) bool { return line.like == like })
	if i < 0 {
		i = len(s.series)
		s.series = append(s.series, series{like: like})
	}
	if choice := (sweepChoice{name: like.MenuChoice(), label: policy.Title(r.Settings)}); !slices.Contains(s.choices, choice) {
		s.choices = append(s.choices, choice)
	}
	s.series[i].points = append(s.series[i].points, at)
}

// addTicks takes the finest set of round numbers of which at most six fit.
func (s *scatter) addTicks(money bool) {
	for _, multiples := range [][]float64{{1, 1.5, 2, 3, 4, 5, 7}, {1, 2, 5}, {1, 3}, {1}} {
		s.ticks = nil
		for exponent := math.Floor(math.Log10(s.low)); exponent <= math.Log10(s.high); exponent++ {
			for _, multiple := range multiples {
				value := multiple * math.Pow(10, exponent)
				label := prose.Number(int(math.Round(value)))
				if value >= 1e6 {
					label = strconv.FormatFloat(value/1e6, 'f', -1, 32) + "M"
				}
				if money {
					label = "$" + strconv.FormatFloat(value, 'f', -1, 32)
				}
				if value >= s.low && value <= s.high {
					s.ticks = append(s.ticks, tick{x: s.x(value), label: label})
				}
			}
		}
		if len(s.ticks) <= 6 {
			return
		}
	}
}

// shapes tell strategies apart without their colours. They are in the order of policy.Strategies, and wrap around.
var shapes = []string{
	"M-5-1.5h10v3h-10z",
	"M0-7 1.9-2.4 6.7-2.2 3 1 4.1 5.7 0 3.1-4.1 5.7-3 1-6.7-2.2-1.9-2.4z",
	"M-4-4h8v8h-8z",
	"M-4.6 0a4.6 4.6 0 1 0 9.2 0a4.6 4.6 0 1 0-9.2 0",
	"M0 5.5 5.5-4h-11z",
	"M0-5.5 5.5 4h-11z",
	"M-4-5.5 5.5 0-4 5.5z",
	"M0-6 6 0 0 6-6 0z",
	"M-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z",
}

// shapeOf takes the name of a strategy or a preset. A preset's shape is hollow, so it can be one that a strategy has too.
func shapeOf(choice string) string {
	if i := slices.Index(policy.Presets, policy.PresetNamed(choice)); i >= 0 {
		return shapes[(2+i)%len(shapes)]
	}
	return shapes[slices.Index(policy.AllStrategies, policy.StrategyNamed(choice))%len(shapes)]
}

func markClass(choice string) string {
	if policy.PresetNamed(choice) != nil {
		return "of-preset"
	}
	return "strategy-" + choice
}

func (d dot) class() string { return markClass(d.Settings.MenuChoice()) }
