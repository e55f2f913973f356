package lab

import (
	"context"
	"slices"
	"sort"
)

// FactMap is facts by turns or, in a conversation with tools, by requests.
type FactMap struct {
	// Moments are the columns. In a long conversation they are evenly spread, and end with the last turn.
	Moments []Moment
	// Turns has the turn of each.
	Turns []int
	Rows  []FactRow
}

// FactRow is one fact's whereabouts at each of the map's moments.
type FactRow struct {
	*Fact
	Cells []Whereabouts
	// Counted is where it is when it counts: at the request that needs it, or else at the end.
	Counted Whereabouts
	// LostAt is the turn of that request or the one that lost it for good, or 0 if the outcome is no loss.
	// It misses a fact that comes back and is lost again between two columns.
	LostAt int
	// LostAtRequest is the first request of that turn that lacked it, or 0 if the loss showed only after the turn.
	LostAtRequest int
}

// Map follows facts through at most so many moments.
func (t Timeline) Map(ctx context.Context, facts []*Fact, columns int) (m FactMap) {
	all := t.Moments()
	picked := make([]int, min(columns, len(all)))
	for i := range picked {
		picked[i] = ((i+1)*len(all) - 1) / len(picked)
		m.Moments = append(m.Moments, all[picked[i]])
		m.Turns = append(m.Turns, all[picked[i]].Turn)
	}
	for _, f := range facts {
		row := FactRow{Fact: f}
		for _, at := range m.Moments {
			row.Counted = t.LocateAt(ctx, f, at)
			row.Cells = append(row.Cells, row.Counted)
		}
		var lost Moment
		switch {
		case f.At != 0 && t.Turn != nil:
			row.Counted = t.LocateAt(ctx, f, f.Needed)
			// The first column that is not before the request shows the outcome, even if the request has no column of its own.
			row.Cells[slices.IndexFunc(m.Moments, func(at Moment) bool { return t.messagesBefore(at) >= f.At })] = row.Counted
			lost = f.Needed
		case row.Counted == Lost:
			lost = all[t.lostAt(ctx, row, all, picked)]
		}
		if row.Counted == Lost {
			row.LostAt, row.LostAtRequest = lost.Turn, lost.Request
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

// lostAt returns an index of all. It bisects from the last moment that is known to keep the fact:
// one of the picked columns, or the first after a message that mentions it.
func (t Timeline) lostAt(ctx context.Context, row FactRow, all []Moment, picked []int) int {
	lost := func(i int) bool { return !t.LocateAt(ctx, row.Fact, all[i]).Kept() }
	firstAfter := func(message int) int {
		return sort.Search(len(all), func(i int) bool { return t.messagesBefore(all[i]) > message })
	}
	said := firstAfter(row.saidIn)
	kept := said - 1
	for i, cell := range row.Cells {
		if cell.Kept() {
			kept = picked[i]
		}
	}
	for _, n := range row.required {
		for _, i := range []int{said, firstAfter(n.messages[len(n.messages)-1])} {
			if i > kept && !lost(i) {
				kept = i
			}
		}
	}
	next, _ := slices.BinarySearch(picked, kept+1)
	return kept + 1 + sort.Search(picked[next]-kept-1, func(i int) bool { return lost(kept + 1 + i) })
}
