package inspection

import (
	"context"
	"slices"

	"memplay/memory/lab"
)

// Grid says where each fact is at each of some moments.
type Grid struct {
	Subject
	// Moments are the columns. Turn 0 stands for now.
	Moments []lab.Moment
	Rows    []lab.FactRow
	// Hidden is how many facts have no row.
	Hidden int
	// Selected is the turn of the column that holds the turn on show, or 0.
	Selected int
}

// IsSelected reports whether a column holds the turn on show.
func (g Grid) IsSelected(column int) bool {
	return g.Selected > 0 && g.Moments[column].Turn == g.Selected
}

// mostFactRows keeps a map of hundreds of probes quick and legible.
const mostFactRows = 40

// factsToShow puts those that are lost after the turn first, if there is no room for all.
func (s Subject) factsToShow(ctx context.Context, turn int) []*lab.Fact {
	if len(s.Facts) <= mostFactRows {
		return s.Facts
	}
	var lost, others []*lab.Fact
	for i, where := range s.Locate(ctx, turn) {
		if where == lab.Lost || where == lab.Stale {
			lost = append(lost, s.Facts[i])
		} else {
			others = append(others, s.Facts[i])
		}
	}
	return slices.Concat(lost, others)[:mostFactRows]
}

// Grid maps the facts in at most so many columns, of which one may hold a selected turn.
// A chat that has been rebuilt gets one more, for what its memory holds now.
func (s Subject) Grid(ctx context.Context, columns, selected int) Grid {
	shown := s.factsToShow(ctx, selected)
	m := s.Timeline.Map(ctx, shown, columns)
	g := Grid{Subject: s, Moments: m.Moments, Hidden: len(s.Facts) - len(shown)}
	if i, _ := slices.BinarySearch(m.Turns, selected); i < len(m.Turns) && selected > 0 {
		g.Selected = m.Turns[i]
	}
	last := s.Chat.Last()
	rebuilt := s.Lane == nil && (last == nil || s.Chat.Rebuilt() || last.After.State != s.Now.State)
	if rebuilt {
		g.Moments = append(g.Moments, lab.Moment{})
	}
	for _, row := range m.Rows {
		if rebuilt {
			row = s.withPresent(ctx, row)
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

// withPresent adds the cell for what memory holds now, which decides the outcome unless a request did.
func (s Subject) withPresent(ctx context.Context, row lab.FactRow) lab.FactRow {
	if row.At != 0 {
		row.Cells = append(row.Cells, lab.Unneeded)
		return row
	}
	row.Counted, row.LostAt, row.LostAtRequest = s.Timeline.Locate(ctx, row.Fact, s.Now), 0, 0
	row.Cells = append(row.Cells, row.Counted)
	return row
}
