package policy

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model/modeltable"
	"memplay/memory/text/prose"
)

// clearBatches decides when clearing moves on. Each move has the provider store the prompt anew, so it waits until that is worth it,
// or until the cache has expired anyway.
var clearBatches = Step{
	Step:     memory.Step{Name: "clear-batches", BeforeRequest: clearNextBatch},
	IsNeeded: func(s *memory.Settings) bool { return s.ClearsInBatches() },
}

// ClearBatch is the least that is worth clearing at once.
var ClearBatch = whole(Field{
	Name: "clear_batch", Label: "Clear in batches of", Help: "Nothing more is cleared until this many tokens can go at once; 0 is any",
	Max: 10_000_000, Unit: Tokens, Group: ToolsGroup, Affects: OnResults, libraryOffers: isAnthropics,
}, func(s *memory.Settings) *int { return &s.ClearBatch })

// ClearWhen can have clearing wait for a pause.
var ClearWhen = oneOf(Field{
	Name: "clear_when", Label: "Clear when", Group: ToolsGroup, Affects: OnResults,
	Help:    "With cold, results are cleared only when the provider's cache has expired, or when a batch is reached",
	Choices: []Choice{{Value: string(memory.ClearAlways), Label: "At any request"}, {Value: string(memory.ClearCold), Label: "The cache is cold"}},
}, func(s *memory.Settings) *memory.ClearWhen { return &s.ClearWhen })

func batchWords(s *memory.Settings) string {
	ways := []string{onlyIf(s.ClearWhen == memory.ClearCold, "when the cache is cold"), onlyIf(s.ClearBatch > 0, "in batches of "+prose.Number(s.ClearBatch))}
	return strings.Join(withoutEmpty(ways), " or ")
}

func clearNextBatch(_ context.Context, _ memory.Roles, m memory.Memory, answer *conversation.Message) (memory.Memory, *memory.Update) {
	s, next := m.Settings, m
	next.ClearedTo = m.Transcript.LastToolUseBefore(oldResultsEnd(memory.Prompt{Memory: m})) + 1
	switch {
	case next.ClearedTo <= m.ClearedTo:
	case s.ClearWhen == memory.ClearCold && isCold(m, answer), s.ClearBatch > 0 && sizeAsSent(m)-sizeAsSent(next) >= s.ClearBatch:
		return next, nil
	}
	return m, nil
}

// sizeAsSent is the tokens of the summary and the messages in the next request, after any shortening.
func sizeAsSent(m memory.Memory) (tokens int) {
	m.PendingStart = m.WindowStart // what awaits the summary is about to go
	parts := m.Preview().Parts
	for _, part := range []memory.Part{
		memory.PartSummary, memory.PartWindow, memory.PartInput, memory.PartSteps, memory.PartCalls, memory.PartResults, memory.PartCleared,
	} {
		tokens += parts.Of(part)
	}
	return tokens
}

// isCold reports whether the cache has expired by the request for an answer. If that is nil, the request is made as the last message arrives.
// Without times, no request is cold.
func isCold(m memory.Memory, answer *conversation.Message) bool {
	t := m.Transcript
	answer = cmp.Or(answer, t[len(t)-1])
	for i, before := range slices.Backward(t) {
		if before.Role == conversation.Assistant {
			const shortestLife = 5 * time.Minute // which spares working the life out for most requests
			pause := answer.Time.Sub(before.Time)
			return !before.Time.IsZero() && pause > shortestLife && pause > CacheLifeAfter(m.Settings, t[:i+1])
		}
	}
	return false
}

// CacheLifeAfter is how long the entry for a conversation's latest request lasts: as the settings say, or else as its usage shows,
// or else as short as its model allows.
func CacheLifeAfter(s *memory.Settings, t conversation.Transcript) time.Duration {
	if s.CacheLife != "" {
		return s.CacheLife.Duration()
	}
	for _, m := range slices.Backward(t) {
		if u := m.Usage; 2*u.LongWrittenTokens > u.WrittenTokens {
			return time.Hour
		} else if u.WrittenTokens > 0 || m.Role == conversation.Assistant && u.CachedTokens == 0 { // a read renews whatever life the entry had
			break
		}
	}
	return modeltable.CacheKindOf(ModelOf(s, t)).Life()
}

// ModelOf is the one as which a conversation's latest request is priced.
func ModelOf(s *memory.Settings, t conversation.Transcript) string {
	if spec := s.PricedAs(s.Model); spec != memory.Builtin {
		return spec
	}
	for _, m := range slices.Backward(t) {
		if m.Model != "" {
			return modeltable.SpecOf(m.Model)
		}
	}
	return modeltable.StandIn
}
