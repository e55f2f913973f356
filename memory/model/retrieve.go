package model

import (
	"context"
	"encoding/binary"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/recall"
)

const (
	// EmbeddingBatch is the most exchanges in one call.
	EmbeddingBatch = 64
	// embeddedTokens of a text are embedded. Small embedders take no more, and some refuse the rest.
	embeddedTokens = 480
)

// Rank makes at most one call, for the query and the newest exchanges that have no vector yet.
// While any lack one, it goes by keywords.
func (c *cast) Rank(ctx context.Context, q memory.Query) memory.Ranking {
	ranking := memory.Ranking{Method: memory.ByKeywords}
	var vector []float32
	if missing := c.Unembedded(ctx, q); q.Settings.Embeds() && q.From < q.To {
		complete := len(missing) <= EmbeddingBatch
		if vector, ranking.Embedding = c.embed(ctx, q, missing, complete); vector != nil {
			ranking.Method = q.Settings.Retrieval
		}
	}
	ranking.Candidates = c.Index.Rank(q, ranking.Method, vector)
	return ranking
}

// Unembedded brings the index up to date, and lists the exchanges of q that still need a vector, the newest first.
func (c Crew) Unembedded(ctx context.Context, q memory.Query) []int {
	if !q.Settings.Embeds() {
		c.Index.Sync(q.History, "")
		return nil
	}
	// Older exchanges are restored free of charge. The newest goes on the next turn's bill, cached or not,
	// so that a replay costs the same on every run.
	for i := c.Index.Sync(q.History, q.Settings.Embedder); i < q.History.Turns()-1; i++ {
		if vector := c.storedVector(ctx, q.Settings.Embedder, EmbeddedText(q.Settings, recall.Document(q.History, i))); vector != nil {
			c.Index.SetVector(i, vector)
		}
	}
	return c.Index.Unembedded(q.From, q.To)
}

// EmbedBatch makes one call for the next batch of q's exchanges. It returns nil if it made none.
func (c Crew) EmbedBatch(ctx context.Context, q memory.Query) *memory.Embedding {
	_, call := (&cast{Crew: c, spending: MayCall}).embed(ctx, q, c.Unembedded(ctx, q), false)
	return call
}

// embed gives a batch of the exchanges their vectors, and returns that of the query if it is asked for and could be had.
func (c *cast) embed(ctx context.Context, q memory.Query, exchanges []int, withQuery bool) ([]float32, *memory.Embedding) {
	s, exchanges := q.Settings, exchanges[:min(len(exchanges), EmbeddingBatch)]
	e := &memory.Embedding{Query: withQuery, Call: memory.Call{Purpose: memory.ForEmbedding, Model: s.Embedder}}
	var texts []string
	for _, i := range exchanges {
		texts, e.Turns = append(texts, EmbeddedText(s, recall.Document(q.History, i))), append(e.Turns, i+1)
	}
	if withQuery {
		texts = append(texts, EmbeddedText(s, q.Text))
	}
	if len(texts) == 0 {
		return nil, nil
	}

	vectors, err := c.vectors(ctx, s, texts, &e.Call)
	switch {
	case err != nil:
		e.Call.Failure = err.Error()
		return nil, e
	case vectors == nil:
		return nil, nil
	}
	for _, text := range texts {
		e.Call.InputTokens += s.Encoding.Count(text)
	}
	for n, i := range exchanges {
		c.Index.SetVector(i, vectors[n])
	}
	if !withQuery {
		return nil, e
	}
	return vectors[len(exchanges)], e
}

// vectors sends only the texts that are not cached. It returns nil if that would take a call which it may not make.
func (c *cast) vectors(ctx context.Context, s *memory.Settings, texts []string, call *memory.Call) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	var unknown []string
	for i, text := range texts {
		if vectors[i] = c.storedVector(ctx, s.Embedder, text); vectors[i] == nil {
			unknown = append(unknown, text)
		}
	}
	switch call.Cached = len(unknown) == 0; {
	case call.Cached:
		return vectors, nil
	case c.spending == dryRun:
		c.misses++
		return nil, nil
	case !c.mayCall(ctx):
		return nil, nil
	}

	started := time.Now()
	fresh, usage, err := c.Catalog.Embed(ctx, s.Embedder, unknown)
	if call.Took, call.Usage = time.Since(started), usage; err != nil {
		return nil, err
	}
	for i, text := range texts {
		if vectors[i] == nil {
			vectors[i], fresh = fresh[0], fresh[1:]
			value, _ := binary.Append(nil, binary.LittleEndian, vectors[i]) // floats have a fixed size
			c.keep(ctx, vectorKey(s.Embedder, text), value)
		}
	}
	return vectors, nil
}

// storedVector returns nil for an entry that cannot be read, which is then embedded again.
func (c Crew) storedVector(ctx context.Context, spec, text string) []float32 {
	value, err := c.lookUp(ctx, vectorKey(spec, text))
	vector := make([]float32, len(value)/4)
	if _, decodeErr := binary.Decode(value, binary.LittleEndian, vector); err != nil || decodeErr != nil || len(vector) == 0 {
		return nil
	}
	return vector
}

func vectorKey(spec, text string) string {
	return callKey{Model: spec, Purpose: memory.ForEmbedding, Texts: []string{text}}.hash()
}

// EmbeddedText is what an embedder is sent for a text: its start, and never nothing.
func EmbeddedText(s *memory.Settings, text string) string {
	if len(text) > embeddedTokens {
		text = s.Encoding.Truncate(strings.ToValidUTF8(text[:min(len(text), 8*embeddedTokens)], ""), embeddedTokens)
	}
	if strings.TrimSpace(text) == "" {
		return "(empty)"
	}
	return text
}
