package compare

import (
	"cmp"
	"slices"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/views/ui"
)

// lineChart has a line for each lane, in fractions of its box.
type lineChart struct {
	title string
	top   int
	// all has every turn or request, as unit says. picked and shown count in it from 1.
	all    []lab.Moment
	unit   string
	picked []int
	shown  int
	lines  []laneLine
}

type laneLine struct {
	Lane
	points []ui.Point
	// labelY keeps the letters at the ends of the lines apart.
	labelY float64
}

const (
	mostPoints = 60
	lineLeft   = 0.01
	lineRight  = 0.95
	lineTop    = 0.06
	lineBottom = 0.86
)

// lineCharts draws what each turn, or with tools each request, took in and gave out, over all its calls.
// In a long conversation, a point is the mean of those since the one before.
func (c Comparison) lineCharts() []lineChart {
	return []lineChart{
		c.lineChart("Input tokens", func(call memory.Call) int { return call.InputTokens }),
		c.lineChart("Output tokens", func(call memory.Call) int { return call.OutputTokens }),
	}
}

func (c Comparison) emptyLineChart(subject string) lineChart {
	chart := lineChart{top: 10, unit: "request", all: ui.RequestsOf(c.Chat)}
	if len(chart.all) > 1 && c.Chat.Last().Unanswered {
		chart.all = chart.all[:len(chart.all)-1]
	}
	chart.shown = 1 + slices.Index(chart.all, lab.Moment{Turn: c.Shown(), Request: c.requestNumber()})
	chart.shown = cmp.Or(chart.shown, len(chart.all))
	if chart.all == nil {
		chart.unit, chart.shown = "turn", c.Shown()
		for i := range c.Chat.History {
			chart.all = append(chart.all, lab.Moment{Turn: i + 1})
		}
	}
	chart.title = subject + " by " + chart.unit
	chart.picked = ui.SampleTurns(len(chart.all), (len(chart.all)+mostPoints-1)/mostPoints, 0)
	return chart
}

func (c Comparison) lineChart(subject string, tokens func(memory.Call) int) lineChart {
	chart := c.emptyLineChart(subject)
	for _, l := range c.Lanes {
		if l.Replay == nil {
			continue
		}
		line, from := laneLine{Lane: l}, 0
		for _, to := range chart.picked {
			sum := 0
			for _, at := range chart.all[from:to] {
				for _, call := range l.turnAt(at.Turn).CallsAt(at.Request) {
					sum += tokens(call.Call)
				}
			}
			mean := sum / (to - from)
			line.points = append(line.points, ui.Point{X: chart.x(to), Y: float64(mean)})
			chart.top = max(chart.top, mean)
			from = to
		}
		chart.lines = append(chart.lines, line)
	}
	for i, line := range chart.lines {
		for j, p := range line.points {
			line.points[j].Y = lineBottom - (lineBottom-lineTop)*p.Y/float64(chart.top)
		}
		chart.lines[i].labelY = line.points[len(line.points)-1].Y
	}
	chart.spreadLabels()
	return chart
}

func (c lineChart) x(turn int) float64 {
	return lineLeft + (lineRight-lineLeft)*float64(turn-1)/float64(max(1, c.picked[len(c.picked)-1]-1))
}

func (c lineChart) spreadLabels() {
	const gap = 0.1
	slices.SortStableFunc(c.lines, func(a, b laneLine) int { return cmp.Compare(a.labelY, b.labelY) })
	for i := 1; i < len(c.lines); i++ {
		c.lines[i].labelY = max(c.lines[i].labelY, c.lines[i-1].labelY+gap)
	}
	for i := range c.lines {
		c.lines[i].labelY = min(c.lines[i].labelY, lineBottom+gap/2-gap*float64(len(c.lines)-1-i))
	}
}

// slot is the stretch of the chart that selects the turn at an index of picked.
func (c lineChart) slot(i int) (x, width float64) {
	width = (lineRight - lineLeft) / float64(max(1, len(c.picked)-1))
	return c.x(c.picked[i]) - width/2, width
}
