package lab

import (
	"context"
	"slices"
	"sort"
	"sync"

	"memplay/memory"
)

// Timeline is a conversation's memory after each turn, in a replay or as a chat had it.
type Timeline struct {
	Transcript memory.Transcript
	// After counts turns from 1.
	After func(turn int) memory.Memory
	// Retriever makes no calls, and is used only under Lock.
	Retriever memory.Retriever
	Lock      sync.Locker
}

// PromptFor returns the prompt that a question would be sent with, given m, a state of the timeline's conversation.
func (t Timeline) PromptFor(ctx context.Context, m memory.Memory, question *memory.Message) memory.Prompt {
	return m.PromptFor(ctx, wholeIndex{Timeline: t}, question)
}

// Prompt is PromptFor for a fact's question.
func (t Timeline) Prompt(ctx context.Context, f *Fact, m memory.Memory) memory.Prompt {
	return t.PromptFor(ctx, m, f.question)
}

// wholeIndex searches an earlier state with the index of the whole conversation, which gives
// the same scores and spares the index from being cut back and built again.
type wholeIndex struct{ Timeline }

func (w wholeIndex) Rank(ctx context.Context, q memory.Query) memory.Ranking {
	w.Lock.Lock()
	defer w.Lock.Unlock()
	q.History = w.Transcript
	return w.Retriever.Rank(ctx, q)
}

// Whereabouts is where a fact lives at one moment: a part of the prompt, or nowhere.
type Whereabouts string

// The whereabouts of a fact that no part holds.
const (
	Unsaid Whereabouts = "unsaid"
	Lost   Whereabouts = "lost"
)

// Kept reports whether a part holds the fact.
func (w Whereabouts) Kept() bool { return w != Unsaid && w != Lost }

// Locate says where a fact lives in m. One that is spread over several parts goes by the first.
func (t Timeline) Locate(ctx context.Context, f *Fact, m memory.Memory) Whereabouts {
	turn := m.Transcript.Turns()
	if turn < f.Said {
		return Unsaid
	}
	// A summary can hold words that no message has.
	if parts := f.where(t.Prompt(ctx, f, m)); len(parts) > 0 {
		return Whereabouts(parts[0])
	}
	if f.Said == 0 {
		return Unsaid
	}
	return Lost
}

// FactMap is facts by turns.
type FactMap struct {
	// Turns are the columns. In a long conversation they are evenly spread, and end with the last turn.
	Turns []int
	Rows  []FactRow
}

// FactRow is one fact's whereabouts after each of the map's turns.
type FactRow struct {
	*Fact
	Cells []Whereabouts
	// LostAt is the turn that lost it for good, or 0 if it is not lost at the end. It misses a fact that comes back and is lost
	// again between two columns.
	LostAt int
}

// Map follows facts through at most so many turns.
func (t Timeline) Map(ctx context.Context, facts []*Fact, columns int) (m FactMap) {
	last := t.Transcript.Turns()
	columns = min(columns, last)
	for i := range columns {
		m.Turns = append(m.Turns, ((i+1)*last+columns-1)/columns)
	}
	for _, f := range facts {
		row := FactRow{Fact: f}
		for _, turn := range m.Turns {
			row.Cells = append(row.Cells, t.Locate(ctx, f, t.After(turn)))
		}
		if columns > 0 && row.Cells[columns-1] == Lost {
			row.LostAt = t.lostAt(ctx, row, m.Turns)
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

// lostAt bisects from the last turn that is known to keep the fact: a column, or a turn that mentions it.
func (t Timeline) lostAt(ctx context.Context, row FactRow, turns []int) int {
	lost := func(turn int) bool { return !t.Locate(ctx, row.Fact, t.After(turn)).Kept() }
	kept := row.Said - 1
	for i, cell := range row.Cells {
		if cell.Kept() {
			kept = turns[i]
		}
	}
	for _, n := range row.needs {
		for _, turn := range []int{row.Said, t.Transcript.TurnOf(n.messages[len(n.messages)-1])} {
			if turn > kept && !lost(turn) {
				kept = turn
			}
		}
	}
	next, _ := slices.BinarySearch(turns, kept+1)
	return kept + 1 + sort.Search(turns[next]-kept-1, func(i int) bool { return lost(kept + 1 + i) })
}
