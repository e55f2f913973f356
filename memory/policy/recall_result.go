package policy

import (
	"slices"

	"memplay/memory"
)

// Recall is what a search of the past found for one message.
type Recall struct {
	// Ranking keeps the best candidates that fit, and the best few that do not.
	memory.Ranking
	// AlsoFitted holds the turns of the rest that fit. Their scores would make a large budget costly to store.
	AlsoFitted []int `json:"also_fitted,omitempty"`
	Searched   int   `json:"searched"` // exchanges
	Budget     int   `json:"budget"`
	// Before is the index of the first message that the prompt holds anyway.
	Before int `json:"before"`
	// Spans holds the messages of the turns that fit. It is nil in a conversation without tools, where their numbers are enough.
	Spans []memory.Span `json:"spans,omitempty"`
}

// Step makes it the details of an update.
func (*Recall) Step() string { return recallName }

// Update is the search as the engine records it.
func (r *Recall) Update() memory.Update {
	u := memory.Update{Step: recallName, Details: r}
	if r.Embedding != nil {
		u.Call = r.Embedding.Call
	}
	return u
}

// RecallIn returns the search among some lookups, or nil if the past was not searched.
func RecallIn(lookups []memory.Update) *Recall {
	for _, u := range lookups {
		if r, isRecall := u.Details.(*Recall); isRecall {
			return r
		}
	}
	return nil
}

// Recalled returns the messages that fitted, in time order, less those that the window still holds. r may be nil.
func (r *Recall) Recalled() (spans []memory.Span) {
	if r == nil {
		return nil
	}
	add := func(next memory.Span) {
		if last := len(spans) - 1; last >= 0 && spans[last].To == next.From {
			spans[last].To = next.To
		} else if next.From < next.To {
			spans = append(spans, next)
		}
	}
	for _, span := range r.Spans {
		add(span)
	}
	if r.Spans != nil {
		return spans
	}
	turns := slices.Clone(r.AlsoFitted)
	for _, c := range r.Candidates {
		if c.Fits {
			at, _ := slices.BinarySearch(turns, c.Turn)
			turns = slices.Insert(turns, at, c.Turn)
		}
	}
	for _, turn := range turns {
		add(memory.Span{From: 2 * (turn - 1), To: min(2*turn, r.Before)}) // without tools, every turn has two messages
	}
	return spans
}

// Holds reports whether the message with an index was recalled. r may be nil.
func (r *Recall) Holds(index int) bool { return memory.Section{Quotes: r.Recalled()}.QuotesAny(index) }

// Warning says that the embedder failed, or is empty. r may be nil.
func (r *Recall) Warning() string {
	if r == nil || r.Embedding == nil || r.Embedding.Call.Failure == "" {
		return ""
	}
	return "Recall fell back on keywords: " + r.Embedding.Call.Failure + "."
}
