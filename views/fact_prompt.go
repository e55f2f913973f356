package views

import (
	"context"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/policy"
)

// FactAt is one cell of a map, opened.
type FactAt struct {
	Subject
	Fact *lab.Fact
	// Turn is 0 for now.
	Turn int
	// Request is one of that turn's, or 0 for the end of the turn.
	Request int
}

// openedCell is a FactAt with what is worked out for its sheet.
type openedCell struct {
	FactAt
	where         lab.Whereabouts
	prompt        memory.Prompt
	cause         string
	summaryChange []change
	// before and after are the moments on either side, and have turn 0 if there is none. unit is what they are.
	before, after lab.Moment
	unit          string
}

func (f FactAt) moment() lab.Moment { return lab.Moment{Turn: f.Turn, Request: f.Request} }

// view is the playground at the cell's moment.
func (f FactAt) view() View {
	if f.Request > 0 {
		return View{Turn: f.Turn, Request: f.Request, Tab: TabSent}
	}
	return View{Turn: f.Turn, Tab: TabNext}
}

func (f FactAt) promptName() string {
	if f.Request > 0 {
		return "The request's prompt"
	}
	return "The prompt, were its question the next message"
}

func (cell *openedCell) findNeighbours() {
	all := cell.Timeline.Moments()
	cell.unit = "Turn"
	if len(all) > 0 && all[0].Request > 0 {
		cell.unit = "Request"
	}
	i := slices.Index(all, cell.moment())
	if i < 0 { // the end of a turn among requests, a request among the ends of turns, or now
		i = slices.IndexFunc(all, func(at lab.Moment) bool { return at.Turn == cell.Turn })
	}
	if i < 0 {
		i = len(all) - 1
	}
	if i > 0 {
		cell.before = all[i-1]
	}
	if i+1 < len(all) {
		cell.after = all[i+1]
	}
}

// FactPrompt shows the prompt with which a fact's question would be sent after a turn.
func FactPrompt(f FactAt) templ.Component {
	return prepared(func(ctx context.Context) templ.Component {
		cell := openedCell{FactAt: f}
		cell.findNeighbours()
		if f.Request > 0 {
			cell.where, cell.prompt = f.Timeline.LocateAt(ctx, f.Fact, f.moment()), f.Timeline.PromptAt(ctx, f.Fact, f.moment())
			cell.cause = strings.Join(requestRemarks(f.Timeline.Turn, f.Turn, f.Request), " ")
			if cell.where == lab.Lost {
				cell.cause = strings.TrimSpace(f.Fact.Result(cell.prompt).Cause.Explanation() + " " + cell.cause)
			}
		} else {
			cell.where, cell.prompt = f.Timeline.LocateAfter(ctx, f.Fact, f.At(f.Turn)), f.Timeline.Prompt(ctx, f.Fact, f.At(f.Turn))
			cell.cause, cell.summaryChange = f.causeOfLoss(ctx, cell.where)
		}
		return factPrompt(cell)
	})
}

// causeOfLoss says what the turn did to memory, if that is when the fact was lost.
func (f FactAt) causeOfLoss(ctx context.Context, where lab.Whereabouts) (text string, summary []change) {
	m := f.At(f.Turn)
	if f.Turn == 0 || where != lab.Lost {
		return "", nil
	}
	before := lab.Unsaid
	if f.Turn > 1 {
		before = f.Timeline.LocateAfter(ctx, f.Fact, f.At(f.Turn-1))
	}
	switch {
	case before == lab.Lost:
		return "", nil
	case len(m.Window()) == 0 && policy.Recalls(m) && m.Summary.Text == "" || before == lab.Whereabouts(policy.PartRecall):
		return "The exchanges that scored best for the question filled the recall budget, or none that holds it matched.", nil
	case before == lab.Whereabouts(policy.PartNotes):
		return "The note that held it was rewritten, or neither the window nor the question names its entity any more.", nil
	case m.Summary.Text == "":
		return policy.Explain(m), nil
	}
	text = policy.Explain(m) + " The new summary, within its cap of " + count(m.Settings.SummaryLimit, "token") + ", leaves it out:"
	return text, summaryChanges(m)
}
