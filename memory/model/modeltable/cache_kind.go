package modeltable

import (
	"strings"
	"time"
)

// StandIn is the model whose prices and cache are assumed where no other is known.
const StandIn = "openai:gpt-6-sol"

// CacheKind is a family of models whose prompt caches work alike.
type CacheKind int

// OpenAI's newer models are those that charge for writes. A model that is not known counts among its older ones.
const (
	OlderOpenAICache CacheKind = iota
	NewerOpenAICache
	ClaudeCache
	GeminiCache
)

// CacheKindOf takes a model's spec.
func CacheKindOf(spec string) CacheKind {
	row, _ := Of(spec)
	switch name := strings.ToLower(spec); {
	case strings.Contains(name, "claude") || strings.HasPrefix(name, "anthropic:") || strings.HasPrefix(name, "bedrock:"):
		return ClaudeCache
	case strings.Contains(name, "gemini"):
		return GeminiCache
	case row.Rates.Written > 0:
		return NewerOpenAICache
	}
	return OlderOpenAICache
}

// Life is how long an entry lasts unused, unless a longer life is paid for. Gemini names none, so its life is an assumption.
func (k CacheKind) Life() time.Duration {
	switch k {
	case OlderOpenAICache:
		return 24 * time.Hour
	case NewerOpenAICache:
		return 30 * time.Minute
	}
	return 5 * time.Minute
}
