package model

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"

	"memplay/memory"
)

// Cache keeps the answers to memory calls. Each entry belongs to a chat or a replayed file.
type Cache interface {
	// Cached returns nil if there is no such entry.
	Cached(ctx context.Context, owner, key string) ([]byte, error)
	Cache(ctx context.Context, owner, key string, value []byte) error
}

// Spending says whether a call that is not cached may be made.
type Spending bool

// The built-in model costs nothing, so it runs under either.
const (
	CacheOnly Spending = false
	MayCall   Spending = true
)

// Summarizer returns a summariser that follows each request's settings, and answers from the owner's cache when it can.
func (c *Catalog) Summarizer(cache Cache, owner string, spending Spending) memory.Summarizer {
	return cachedSummarizer{c, cache, owner, spending}
}

type cachedSummarizer struct {
	catalog  *Catalog
	cache    Cache
	owner    string
	spending Spending
}

func (s cachedSummarizer) Summarize(ctx context.Context, r memory.SummaryRequest) (memory.Completion, error) {
	model, unavailable := s.catalog.Get(r.Settings.Summarizer)
	if r.Settings.Summarizer == memory.Builtin {
		return model.Summarize(ctx, r)
	}
	// A Stop must neither hide an answer that is stored nor lose one that was paid for.
	storeCtx, key := context.WithoutCancel(ctx), summaryKey(r)
	answer := memory.Completion{Cached: true}
	stored, err := s.cache.Cached(storeCtx, s.owner, key)
	switch {
	case err != nil:
		return memory.Completion{}, fmt.Errorf("the call cache cannot be read: %w", err)
	case stored != nil:
		err := json.Unmarshal(stored, &answer)
		return answer, err
	case s.spending == CacheOnly, ctx.Err() != nil:
		return memory.Completion{}, memory.ErrNotCached
	case unavailable != nil:
		return memory.Completion{}, unavailable
	}

	answer, err = model.Summarize(ctx, r)
	if err == nil && strings.TrimSpace(answer.Text) != "" {
		value, _ := json.Marshal(answer) // strings and numbers always encode
		if err := s.cache.Cache(storeCtx, s.owner, key, value); err != nil {
			slog.Warn("a summary could not be cached", "error", err)
		}
	}
	return answer, err
}

// summaryKey hashes the model, its parameters and its input. The transcript's digest stands
// for the messages, so that a lookup costs the same however many are pending.
func summaryKey(r memory.SummaryRequest) string {
	s := r.Settings
	identity, _ := json.Marshal(struct {
		Model, Prompt, Previous string
		Sampling                memory.Sampling
		Cap, From               int
		History                 [sha256.Size]byte
	}{s.Summarizer, s.SummaryPrompt, r.Previous, r.Sampling(), s.SummaryLimit, r.From, r.History.Digest()})
	sum := sha256.Sum256(identity)
	return hex.EncodeToString(sum[:])
}
