package views

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
)

// chart is laid out in fractions of its box, so that it fills any width without stretching its text.
type chart struct {
	bars    []bar
	slot    float64 // the width that each bar has to itself
	top     int     // tokens at the top of the plot
	history []point // what full history would have sent
	stride  int     // turns from one bar to the next
}

type bar struct {
	turn       int // 0 for the prompt that is yet to be sent
	x          float64
	parts      memory.Parts
	label      string
	tick       string
	memoryCall bool
	selected   bool
}

func (b bar) linkAttributes() templ.Attributes {
	return templ.Attributes{"class": "bar", "aria-label": b.label, "aria-current": fmt.Sprint(b.selected)}
}

type point struct{ x, y float64 }

const (
	mostBars   = 48
	fewestBars = 12
	plotTop    = 0.1 // room for the marks above the bars
	plotBottom = 0.82
)

func (p Playground) chart() chart {
	history := p.Chat.History
	c := chart{stride: max(1, (len(history)+mostBars-1)/mostBars)}
	turns := sampleTurns(len(history), c.stride, p.turnNumber())
	c.slot = 1 / max(fewestBars, 1.03*float64(len(turns)+1)) // the last label needs room

	next := p.Chat.Memory.Preview().Parts
	tallest, fullest := next.Total(), 0
	for i, n := range turns {
		t := history[n-1]
		b := bar{
			turn:       n,
			x:          c.slot * float64(i),
			parts:      t.Parts,
			label:      barLabel(t),
			memoryCall: memoryTokens(t) > 0,
			selected:   n == p.turnNumber(),
		}
		if every := 1 + len(turns)/13; (len(turns)-1-i)%every == every-1 || every == 1 {
			b.tick = strconv.Itoa(n)
		}
		c.bars = append(c.bars, b)
		tallest, fullest = max(tallest, t.Parts.Total()), max(fullest, t.FullHistory)
	}
	nextLabel := "Next turn: " + count(next.Total(), "token") + " before your message"
	c.bars = append(c.bars, bar{x: c.slot * float64(len(turns)), parts: next, tick: "next", label: nextLabel})

	// The line of full history may run off the top, because a scale that fitted it would flatten the bars.
	c.top = max(tallest, min(fullest, 2*tallest), 100)
	for i, n := range turns {
		c.history = append(c.history, point{x: c.centre(c.bars[i]), y: c.y(history[n-1].FullHistory)})
	}
	return c
}

// sampleTurns picks every so many turns back from the last, and the selected one.
func sampleTurns(turns, stride, selected int) (picked []int) {
	for n := turns; n > 0; n -= stride {
		if selected <= n && selected > max(0, n-stride) {
			picked = append(picked, selected)
		} else {
			picked = append(picked, n)
		}
	}
	slices.Reverse(picked)
	return picked
}

func barLabel(t *memory.Turn) string {
	label := "Turn " + number(t.Number()) + ": " + count(t.Parts.Total(), "token") + "; full history " + number(t.FullHistory)
	if tokens := memoryTokens(t); tokens > 0 {
		label += "; memory calls " + number(tokens)
	}
	return label
}

func memoryTokens(t *memory.Turn) (tokens int) {
	for _, call := range t.Calls() {
		if call.ForMemory() {
			tokens += call.Tokens()
		}
	}
	return tokens
}

func (c chart) y(tokens int) float64 {
	return plotBottom - (plotBottom-plotTop)*float64(tokens)/float64(c.top)
}

func (c chart) centre(b bar) float64 { return b.x + c.slot/2 }

// stack returns a bar's parts from the bottom up. Here a segment's start and width are vertical.
func (c chart) stack(b bar) (segments []segment) {
	below := 0
	for _, part := range memory.PartOrder {
		if n := b.parts.Of(part); n > 0 {
			segments = append(segments, segment{class: partClass(part), start: c.y(below + n), width: c.y(below) - c.y(below+n)})
			below += n
		}
	}
	return segments
}

// legend lists the parts that some bar has.
func (c chart) legend() []memory.Part {
	return slices.DeleteFunc(slices.Clone(memory.PartOrder), func(part memory.Part) bool {
		return part == memory.PartFraming || !slices.ContainsFunc(c.bars, func(b bar) bool { return b.parts.Of(part) > 0 })
	})
}

// polyline writes points for a view box of 1 by 1. A lone point is doubled, so that it shows.
func polyline(points []point) string {
	var text strings.Builder
	for _, p := range append(slices.Clip(points), points[len(points)-1]) {
		fmt.Fprintf(&text, "%.4f,%.4f ", p.x, p.y)
	}
	return text.String()
}
