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
	Spans []Span `json:"spans,omitempty"`
}

// Span is the messages [From, To).
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// spans has the messages of each turn that fitted, in time order, less those that the window still holds.
func (r *Recall) spans() []Span {
	if r.Spans != nil {
		return r.Spans
	}
	turns := slices.Clone(r.AlsoFitted)
	for _, c := range r.Candidates {
		if c.Fits {
			turns = append(turns, c.Turn)
		}
	}
	slices.Sort(turns)
	spans := make([]Span, len(turns))
	for i, turn := range turns {
		spans[i] = Span{From: 2 * (turn - 1), To: min(2*turn, r.Before)} // without tools, every turn has two messages
	}
	return spans
}

// Recalled returns the indexes of the messages that fitted, in time order. r may be nil.
func (r *Recall) Recalled() (indexes []int) {
	if r == nil {
		return nil
	}
	for _, span := range r.spans() {
		for i := span.From; i < span.To; i++ {
			indexes = append(indexes, i)
		}
	}
	return indexes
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

// Warning says that the embedder failed, or is empty. r may be nil.
func (r *Recall) Warning() string {
	if r == nil || r.Embedding == nil || r.Embedding.Call.Failure == "" {
		return ""
	}
	return "Recall fell back on keywords: " + r.Embedding.Call.Failure + "."
}
