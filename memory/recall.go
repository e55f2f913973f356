package memory

import (
	"slices"
)

// Retrieval is a way of finding past exchanges.
type Retrieval string

// Without an embedder, each of them falls back on keywords.
const (
	Fused        Retrieval = "fused"
	ByEmbeddings Retrieval = "embeddings"
	ByKeywords   Retrieval = "keywords"
)

// Query asks how like Text each of the exchanges [From, To) of History is. They count from 0.
type Query struct {
	Settings *Settings
	Text     string
	History  Transcript
	From, To int
	// Most is how many of the best are wanted, or 0 for all.
	Most int
}

// Ranking is the answer to a Query.
type Ranking struct {
	// Method is how the exchanges were really ranked, which a failed call can change.
	Method Retrieval `json:"method"`
	// Candidates are the exchanges with a score above 0, the best first.
	Candidates []Candidate `json:"candidates"`
	Embedding  *Embedding  `json:"embedding,omitempty"`
}

// Embedding is one call to an embedder, for some turns and perhaps the new message.
type Embedding struct {
	Turns []int `json:"turns,omitempty"`
	Query bool  `json:"query,omitempty"`
	Call  Call  `json:"call"`
}

// Candidate is one past exchange.
type Candidate struct {
	Turn int `json:"turn"`
	// Score blends the two figures after it, and adds a share of the neighbouring exchanges' scores.
	Score      float64 `json:"score"`
	Keywords   float64 `json:"keywords"`   // BM25
	Similarity float64 `json:"similarity"` // cosine
	Tokens     int     `json:"tokens"`
	Fits       bool    `json:"fits"`
}

// Recall is what a search of the past found for one message.
type Recall struct {
	// Ranking keeps the best candidates that fit, and the best few that do not.
	Ranking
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
		from, to := plainMessagesOf(turn)
		spans[i] = Span{From: from, To: min(to, r.Before)}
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

// Warning says that the embedder failed, or is empty. r may be nil.
func (r *Recall) Warning() string {
	if r == nil || r.Embedding == nil || r.Embedding.Call.Failure == "" {
		return ""
	}
	return "Recall fell back on keywords: " + r.Embedding.Call.Failure + "."
}
