package memory

import "memplay/memory/conversation"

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
	History  conversation.Transcript
	From, To int
	// OfMessages has From and To count messages. They are then ranked by keywords alone, and a Candidate's Turn is a message's index.
	OfMessages bool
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
