package playground

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/prompts"
	"memplay/views/ui"
)

// chart is laid out in fractions of its box, so that it fills any width without stretching its text.
type chart struct {
	bars    []bar
	slot    float64    // the width that each bar has to itself
	top     int        // tokens at the top of the plot
	history []ui.Point // what full history would have sent
	unit    string     // what a bar stands for: a turn or a request
	stride  int        // of those, from one bar to the next

	backURL, onURL string
	canGoBack      bool
}

type bar struct {
	turn        int // 0 for the prompt that is yet to be sent
	id, url     string
	fullHistory int
	x           float64
	parts       memory.Parts
	label       string
	tick        string
	memoryCall  bool
	selected    bool
}

func (b bar) linkAttributes() templ.Attributes {
	return templ.Attributes{"class": "bar", "aria-label": b.label, "aria-current": fmt.Sprint(b.selected)}
}

const (
	mostBars   = 48
	fewestBars = 12
	plotTop    = 0.1 // room for the marks above the bars
	plotBottom = 0.82
)

func (p Playground) chart() chart {
	requests := ui.RequestsOf(p.Chat)
	c, total, selected := chart{unit: "turn"}, len(p.Chat.History), p.turnNumber()
	momentAt := func(n int) lab.Moment { return lab.Moment{Turn: n} }
	if requests != nil {
		c.unit, total = "request", len(requests)
		selected = 1 + slices.Index(requests, lab.Moment{Turn: p.turnNumber(), Request: p.requestNumber()})
		momentAt = func(n int) lab.Moment { return requests[n-1] }
	}
	c.stride = max(1, (total+mostBars-1)/mostBars)
	picked := ui.SampleTurns(total, c.stride, selected)
	c.slot = 1 / max(fewestBars, 1.03*float64(len(picked)+1)) // the last label needs room

	next := p.Chat.Memory.Preview().Parts
	tallest, fullest := next.Total(), 0
	for i, n := range picked {
		b := p.barAt(momentAt(n))
		b.id, b.x, b.selected = "bar-"+strconv.Itoa(n), c.slot*float64(i), n == selected
		if every := 1 + len(picked)/13; (len(picked)-1-i)%every == every-1 || every == 1 {
			b.tick = strconv.Itoa(n)
		}
		c.bars = append(c.bars, b)
		tallest, fullest = max(tallest, b.parts.Total()), max(fullest, b.fullHistory)
	}
	// The line of full history may run off the top, because a scale that fitted it would flatten the bars.
	c.top = max(tallest, min(fullest, 2*tallest), 100)
	for _, b := range c.bars {
		c.history = append(c.history, ui.Point{X: c.centre(b), Y: c.y(b.fullHistory)})
	}
	nextLabel := "Next turn: " + prose.Count(next.Total(), "token") + " before your message"
	if p.offers(ui.TabNext) {
		c.bars = append(c.bars, bar{x: c.slot * float64(len(picked)), parts: next, tick: "next", label: nextLabel})
	}
	c.addStepURLs(p, momentAt, selected, total)
	return c
}

// addStepURLs leads to the bars on either side of the selected one. After the last comes the present.
func (c *chart) addStepURLs(p Playground, momentAt func(int) lab.Moment, selected, total int) {
	if total == 0 {
		return
	}
	c.canGoBack, c.backURL, c.onURL = selected > 1, p.momentURL(momentAt(max(1, selected-1))), p.turnURL(0)
	if selected < total {
		c.onURL = p.momentURL(momentAt(selected + 1))
	}
}

func (p Playground) momentURL(at lab.Moment) string {
	if at.Request == 0 {
		return p.turnURL(at.Turn)
	}
	return p.requestURL(at)
}

// barAt is the bar of a request or, if the moment names none, of a whole turn.
func (p Playground) barAt(at lab.Moment) bar {
	t := p.turnAt(at.Turn)
	r, name, memoryCalls := t.Request(at.Request), "Turn "+prose.Number(at.Turn), 0
	if at.Request > 0 {
		name += ", request " + prose.Number(at.Request)
	}
	for _, call := range t.CallsAt(at.Request) {
		if call.ForMemory() {
			memoryCalls += call.Tokens()
		}
	}
	b := bar{turn: at.Turn, url: p.momentURL(at), parts: r.Parts, fullHistory: r.FullHistory, memoryCall: memoryCalls > 0}
	b.label = name + ": " + prose.Count(r.Parts.Total(), "token") + "; full history " + prose.Number(r.FullHistory)
	if memoryCalls > 0 {
		b.label += "; memory calls " + prose.Number(memoryCalls)
	}
	if t.Unanswered {
		b.label += "; not sent"
	}
	return b
}

func (c chart) y(tokens int) float64 {
	return plotBottom - (plotBottom-plotTop)*float64(tokens)/float64(c.top)
}

func (c chart) centre(b bar) float64 { return b.x + c.slot/2 }

// stack returns a bar's parts from the bottom up. Here a segment's start and width are vertical.
func (c chart) stack(b bar) (segments []ui.Segment) {
	below := 0
	for _, part := range policy.PartOrder {
		if n := b.parts.Of(part); n > 0 {
			segments = append(segments, ui.Segment{Class: prompts.PartClass(part), Start: c.y(below + n), Width: c.y(below) - c.y(below+n)})
			below += n
		}
	}
	return segments
}

// legend lists the parts that some bar has.
func (c chart) legend() []memory.Part {
	return slices.DeleteFunc(slices.Clone(policy.PartOrder), func(part memory.Part) bool {
		return part == memory.PartFraming || !slices.ContainsFunc(c.bars, func(b bar) bool { return b.parts.Of(part) > 0 })
	})
}
