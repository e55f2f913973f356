package cost

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/model/modeltable"
	"memplay/memory/text/prose"
)

// Rule is how a provider's prompt cache works.
type Rule struct {
	provider string
	// Min is the shortest start of a prompt that is cached, in tokens, and Step is how it grows from there.
	Min, Step int
	// Life is how long an entry lasts unused, unless a longer life is paid for.
	Life time.Duration
	// Lookback is 0 if any start that an earlier prompt had can be read back. Otherwise only a start that was written can be:
	// the tools with the instructions, or a whole earlier prompt that ended within so many blocks of this one's end.
	Lookback int
	// NeedsMarks is true if nothing is cached unless the application asks for it. Its blocks are each text, call and result.
	NeedsMarks bool
	// countsWrites is false if the provider bills what it stores as fresh input.
	countsWrites bool
	// longWritePrice is the multiple of the input price that a write for a longer life costs, or 0 if there is no such life.
	longWritePrice float64
}

// The lookback and the long life of OpenAI's newer models are from its client library and a third party.
var rules = map[modeltable.CacheKind]Rule{
	modeltable.ClaudeCache:      {provider: "anthropic", Min: 1024, Step: 1, Lookback: 20, NeedsMarks: true, countsWrites: true, longWritePrice: 2},
	modeltable.NewerOpenAICache: {provider: "openai", Min: 1024, Step: 1, Lookback: 20, countsWrites: true, longWritePrice: 2.5},
	modeltable.OlderOpenAICache: {provider: "openai", Min: 1024, Step: 128},
	modeltable.GeminiCache:      {provider: "google", Min: 4096, Step: 1},
}

func ruleOf(spec string) Rule {
	row, listed := modeltable.Of(spec)
	kind := modeltable.CacheKindOf(spec)
	r := rules[kind]
	switch {
	case strings.Contains(strings.ToLower(spec), "gemini-2.5"):
		r.Min = 2048
	case kind == modeltable.OlderOpenAICache:
		r.countsWrites = !listed // a person may give it a price for writes
	}
	r.Min, r.Life = cmp.Or(row.CacheMin, r.Min), kind.Life()
	return r
}

// RuleOf returns a model's rule, with any sizes that the settings have of their own.
func RuleOf(spec string, p memory.Pricing) Rule {
	r := ruleOf(spec)
	if p.HasOwnCacheSizes() {
		r.Min, r.Step = p.CacheMin, p.CacheStep
	}
	return r
}

// readable is how much of a start that the cache holds it gives back.
func (r Rule) readable(tokens int) int {
	if tokens < r.Min {
		return 0
	}
	return tokens - (tokens-r.Min)%r.Step
}

func (r Rule) String() string {
	text := "Any start that a prompt shares with an earlier one is read from the cache"
	if r.Lookback > 0 {
		text = "The cache gives back only the tools and instructions, or a whole earlier prompt"
	}
	text += ", from " + prose.Count(r.Min, "token") + " on"
	if r.Step > 1 {
		text += fmt.Sprint(" in steps of ", r.Step)
	}
	return text + ". An entry lasts " + timeSpan(r.Life) + "."
}

func timeSpan(d time.Duration) string {
	switch {
	case d >= 48*time.Hour:
		return prose.Count(int(d.Hours()/24), "day")
	case d >= 2*time.Hour:
		return prose.Count(int(d.Hours()), "hour")
	}
	return prose.Count(int(d.Minutes()), "minute")
}
