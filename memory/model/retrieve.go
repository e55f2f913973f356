package model

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/policy/recall"
)

// EmbeddingBatch is the most exchanges in one call.
const EmbeddingBatch = 64

// Rank makes at most one call, for the query and the newest exchanges that have no vector yet.
// While any lack one, it goes by keywords.
func (c *clientRun) Rank(ctx context.Context, q memory.Query) memory.Ranking {
	ranking := memory.Ranking{Method: memory.ByKeywords}
	if q.OfMessages {
		ranking.Candidates = c.Index.RankMessages(q)
		return ranking
	}
	c.syncIndex(ctx, q)
	var vector []float32
	if q.Settings.Embeds() && q.From < q.To {
		missing := c.Index.Unembedded(q.From, q.To, EmbeddingBatch+1)
		// With more than a batch missing, only a call can help: syncIndex has taken what the cache holds.
		if lastBatch := len(missing) <= EmbeddingBatch; lastBatch || c.spending != CacheOnly {
			vector, ranking.Embedding = c.embed(ctx, q, missing, lastBatch)
		}
	}
	if vector != nil {
		ranking.Method = q.Settings.Retrieval
	}
	ranking.Candidates = c.Index.Rank(q, ranking.Method, vector)
	return ranking
}

// SyncIndex brings the index up to date from the transcript and the cache.
// It returns the exchanges of q that still need a vector, the newest first.
func (c Client) SyncIndex(ctx context.Context, q memory.Query) (missing []int) {
	c.syncIndex(ctx, q)
	if !q.Settings.Embeds() {
		return nil
	}
	return c.Index.Unembedded(q.From, q.To, q.To-q.From)
}

func (c Client) syncIndex(ctx context.Context, q memory.Query) {
	s := q.Settings
	if !s.Embeds() {
		c.Index.Sync(q.History, "")
		return
	}
	// Older exchanges are restored free of charge. The newest goes on the next turn's bill, cached or not,
	// so that a replay costs the same on every run.
	for i := c.Index.Sync(q.History, s.Embedder); i < q.History.Turns()-1; i++ {
		if vector := c.storedVector(ctx, s.Embedder, recall.EmbeddedText(s, recall.Document(q.History, i))); vector != nil {
			c.Index.SetVector(i, vector)
		}
	}
}

// EmbedBatch makes one call for the next batch of q's exchanges. It returns nil if it made none.
func (c Client) EmbedBatch(ctx context.Context, q memory.Query) *memory.Update {
	_, call := c.newRun(MayCall).embed(ctx, q, c.SyncIndex(ctx, q), false)
	if call == nil {
		return nil
	}
	return new((&policy.Recall{Ranking: memory.Ranking{Embedding: call}}).Update())
}

// embedding is one text of a call: an exchange, or the query if turn is 0.
type embedding struct {
	turn   int
	text   string
	vector []float32
}

// embed gives a batch of the exchanges their vectors, and returns that of the query if it is asked for and could be had.
func (c *clientRun) embed(ctx context.Context, q memory.Query, exchanges []int, withQuery bool) (query []float32, e *memory.Embedding) {
	var batch []*embedding
	for _, i := range exchanges[:min(len(exchanges), EmbeddingBatch)] {
		batch = append(batch, &embedding{turn: i + 1, text: recall.EmbeddedText(q.Settings, recall.Document(q.History, i))})
	}
	if withQuery {
		batch = append(batch, &embedding{text: recall.EmbeddedText(q.Settings, q.Text)})
	}
	e = c.fill(ctx, q.Settings, batch)
	if e == nil || e.Call.Failure != "" {
		return nil, e
	}
	for _, item := range batch {
		if item.turn == 0 {
			query = item.vector
		} else {
			c.Index.SetVector(item.turn-1, item.vector)
		}
	}
	return query, e
}

// fill finds each text's vector, and sends only those that are not cached. The record is of
// what was sent, or of everything if nothing had to be. It is nil if a call was needed and not allowed.
func (c *clientRun) fill(ctx context.Context, s *memory.Settings, batch []*embedding) *memory.Embedding {
	// Two jobs' batches may overlap without being equal, so the lock covers all of an owner's calls to this embedder.
	release := c.claimIfSpending(ctx, s.Embedder)
	defer release()
	var unknown []*embedding
	var texts []string
	for _, item := range batch {
		item.vector = c.storedVector(ctx, s.Embedder, item.text)
		if item.vector == nil && !slices.Contains(texts, item.text) {
			unknown = append(unknown, item)
			texts = append(texts, item.text)
		}
	}
	inputTokens := func() int { return s.Encoding.CountLines(strings.Join(texts, "\n")) }
	switch {
	case len(batch) == 0:
		return nil
	case len(unknown) == 0:
		return record(s, batch, memory.Call{Cached: true}, true)
	case c.spending == dryRun:
		c.forecast.add(callKey{Model: s.Embedder, Texts: texts}.hash(), OneCall(s.Embedder, inputTokens(), 0))
		for _, item := range batch {
			item.vector = []float32{1} // so that the run goes on as a real one would
		}
		return &memory.Embedding{}
	case !c.mayCall(ctx):
		return nil
	}

	var answer embedded
	started := time.Now()
	err := c.unlessGivenUp(memory.ForEmbedding, func() (err error) {
		if err := c.announce(ctx, memory.ForEmbedding, s.Embedder, inputTokens); err != nil {
			return err
		}
		answer, err = c.Catalog.embedAll(ctx, c.Limiter, s.Embedder, texts)
		return err
	})
	call := memory.Call{Usage: answer.usage, Took: time.Since(started), Failure: memory.FailureOf(err), Retried: answer.retried}
	call.OverBudget = errors.Is(err, memory.ErrOverBudget)
	if err != nil {
		return record(s, unknown, call, answer.delivered)
	}
	for i, text := range texts {
		c.keepVector(ctx, s.Embedder, text, answer.vectors[i])
	}
	for _, item := range batch {
		if item.vector == nil {
			item.vector = answer.vectors[slices.Index(texts, item.text)]
		}
	}
	return record(s, unknown, call, true)
}

func record(s *memory.Settings, items []*embedding, call memory.Call, delivered bool) *memory.Embedding {
	e := &memory.Embedding{Call: call}
	e.Call.Purpose, e.Call.Model = memory.ForEmbedding, s.Embedder
	input := 0
	for _, item := range items {
		if item.turn == 0 {
			e.Query = true
		} else {
			e.Turns = append(e.Turns, item.turn)
		}
		input += s.Encoding.Count(item.text)
	}
	e.Call = e.Call.WithInput(input, delivered)
	return e
}
