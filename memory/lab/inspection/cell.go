package inspection

import (
	"context"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Cell is one fact at one moment, with the prompt by which it is judged. Turn 0 stands for now.
type Cell struct {
	Subject
	lab.Moment
	Fact   *lab.Fact
	Where  lab.Whereabouts
	Prompt memory.Prompt
	// Cause says what memory did at that moment, if it bears on the fact.
	Cause string
	// LeftOutOfSummary is true if the fact was lost when the summary was rewritten.
	LeftOutOfSummary bool
	// Before and After are the moments on either side, and have turn 0 if there is none. Unit is what they are.
	Before, After lab.Moment
	Unit          string
}

// Cell opens one of a grid's cells.
func (s Subject) Cell(ctx context.Context, f *lab.Fact, at lab.Moment) Cell {
	cell := Cell{Subject: s, Moment: at, Fact: f}
	cell.findNeighbours()
	if at.Request == 0 {
		cell.Where, cell.Prompt = s.Timeline.LocateAfter(ctx, f, s.At(at.Turn)), s.Timeline.Prompt(ctx, f, s.At(at.Turn))
		cell.Cause, cell.LeftOutOfSummary = cell.causeOfLoss(ctx)
		return cell
	}
	cell.Where, cell.Prompt = s.Timeline.LocateAt(ctx, f, at), s.Timeline.PromptAt(ctx, f, at)
	cell.Cause = strings.Join(Remarks(s.Timeline.Turn, at.Turn, at.Request), " ")
	if cell.Where == lab.Lost {
		cell.Cause = strings.TrimSpace(f.Result(cell.Prompt).Cause.Explanation() + " " + cell.Cause)
	}
	return cell
}

func (cell *Cell) findNeighbours() {
	all := cell.Timeline.Moments()
	cell.Unit = "Turn"
	if len(all) > 0 && all[0].Request > 0 {
		cell.Unit = "Request"
	}
	i := slices.Index(all, cell.Moment)
	if i < 0 { // the end of a turn among requests, a request among the ends of turns, or now
		i = slices.IndexFunc(all, func(at lab.Moment) bool { return at.Turn == cell.Turn })
	}
	if i < 0 {
		i = len(all) - 1
	}
	if i > 0 {
		cell.Before = all[i-1]
	}
	if i+1 < len(all) {
		cell.After = all[i+1]
	}
}

// causeOfLoss says what the turn did to memory, if that is when the fact was lost.
func (cell Cell) causeOfLoss(ctx context.Context) (text string, leftOutOfSummary bool) {
	m := cell.At(cell.Turn)
	if cell.Turn == 0 || cell.Where != lab.Lost {
		return "", false
	}
	before := lab.Unsaid
	if cell.Turn > 1 {
		before = cell.Timeline.LocateAfter(ctx, cell.Fact, cell.At(cell.Turn-1))
	}
	switch {
	case before == lab.Lost:
		return "", false
	case len(m.Window()) == 0 && policy.Recalls(m) && m.Summary.Text == "" || before == lab.Whereabouts(policy.PartRecall):
		return "The exchanges that scored best for the question filled the recall budget, or none that holds it matched.", false
	case before == lab.Whereabouts(policy.PartNotes):
		return "The note that held it was rewritten, or neither the window nor the question names its entity any more.", false
	case m.Summary.Text == "":
		return policy.Explain(m), false
	}
	text = policy.Explain(m) + " The new summary, within its cap of " + prose.Count(m.Settings.SummaryLimit, "token") + ", leaves it out:"
	return text, true
}
