package views

import (
	"cmp"
	"slices"

	"memplay/memory"
)

// lineChart has a line for each lane, in fractions of its box.
type lineChart struct {
	title string
	top   int
	turns []int
	lines []laneLine
}

type laneLine struct {
	lane
	points []point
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

// lineCharts draws what each turn took in and gave out, over all its calls.
// In a long conversation, a point is the mean of the turns since the one before.
func (c Comparison) lineCharts(lanes []lane) []lineChart {
	return []lineChart{
		c.lineChart("Input tokens by turn", lanes, func(call memory.Call) int { return call.InputTokens }),
		c.lineChart("Output tokens by turn", lanes, func(call memory.Call) int { return call.OutputTokens }),
	}
}

func (c Comparison) lineChart(title string, lanes []lane, tokens func(memory.Call) int) lineChart {
	last := len(c.Chat.History)
	chart := lineChart{title: title, top: 10, turns: sampleTurns(last, (last+mostPoints-1)/mostPoints, 0)}
	for _, l := range lanes {
		if l.Replay == nil {
			continue
		}
		line, from := laneLine{lane: l}, 0
		for _, to := range chart.turns {
			sum := 0
			for _, t := range l.Replay.Turns[from:to] {
				for _, call := range t.Calls() {
					sum += tokens(call)
				}
			}
			mean := sum / (to - from)
			line.points = append(line.points, point{x: chart.x(to), y: float64(mean)})
			chart.top = max(chart.top, mean)
			from = to
		}
		chart.lines = append(chart.lines, line)
	}
	for i, line := range chart.lines {
		for j, p := range line.points {
			line.points[j].y = lineBottom - (lineBottom-lineTop)*p.y/float64(chart.top)
		}
		chart.lines[i].labelY = line.points[len(line.points)-1].y
	}
	chart.spreadLabels()
	return chart
}

func (c lineChart) x(turn int) float64 {
	return lineLeft + (lineRight-lineLeft)*float64(turn-1)/float64(max(1, c.turns[len(c.turns)-1]-1))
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

// slot is the stretch of the chart that selects the turn at an index of turns.
func (c lineChart) slot(i int) (x, width float64) {
	width = (lineRight - lineLeft) / float64(max(1, len(c.turns)-1))
	return c.x(c.turns[i]) - width/2, width
}
