package views

import (
	"context"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/lab"
)

// FactAt is one cell of a map, opened.
type FactAt struct {
	Subject
	Fact *lab.Fact
	// Turn is 0 for now.
	Turn int
}

// openedCell is a FactAt with what is worked out for its sheet.
type openedCell struct {
	FactAt
	where         lab.Whereabouts
	prompt        memory.Prompt
	cause         string
	summaryChange []change
}

// FactPrompt shows the prompt with which a fact's question would be sent after a turn.
func FactPrompt(f FactAt) templ.Component {
	return prepared(func(ctx context.Context) templ.Component {
		m := f.At(f.Turn)
		cell := openedCell{FactAt: f, where: f.Timeline.Locate(ctx, f.Fact, m), prompt: f.Timeline.Prompt(ctx, f.Fact, m)}
		cell.cause, cell.summaryChange = f.causeOfLoss(ctx)
		return factPrompt(cell)
	})
}

// causeOfLoss says what the turn did to memory, if that is when the fact was lost.
func (f FactAt) causeOfLoss(ctx context.Context) (text string, summary []change) {
	m := f.At(f.Turn)
	if f.Turn == 0 || f.Timeline.Locate(ctx, f.Fact, m) != lab.Lost {
		return "", nil
	}
	before := lab.Unsaid
	if f.Turn > 1 {
		before = f.Timeline.Locate(ctx, f.Fact, f.At(f.Turn-1))
	}
	switch {
	case before == lab.Lost:
		return "", nil
	case len(m.Window()) == 0 && m.Recalls() && m.Summary.Text == "" || before == lab.Whereabouts(memory.PartRecall):
		return "The exchanges that scored best for the question filled the recall budget, or none that holds it matched.", nil
	case before == lab.Whereabouts(memory.PartNotes):
		return "The note that held it was rewritten, or neither the window nor the question names its entity any more.", nil
	case m.Summary.Text == "":
		return m.Explain(), nil
	}
	text = m.Explain() + " The new summary, within its cap of " + count(m.Settings.SummaryLimit, "token") + ", leaves it out:"
	return text, summaryChanges(m)
}
