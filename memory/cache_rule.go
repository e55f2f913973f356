package memory

import (
	"cmp"
	"fmt"
	"strings"

	"memplay/internal/modeltable"
	"memplay/memory/prose"
)

// OpenAI's rule is the default of the settings, and stands for any model whose own is not known.
const (
	openAICacheMin  = 1024
	openAICacheStep = 128
)

// CacheRule says which starts of prompts a provider caches. One with no Step caches none.
type CacheRule struct {
	// Min is the shortest start, in tokens, and Step is how it grows from there.
	Min, Step int
	// ByMarks is true for a provider that caches only what an application marks.
	ByMarks bool
}

// Takes reports whether a prompt, or a shared start, of this size is cached.
func (r CacheRule) Takes(tokens int) bool { return r.Step > 0 && tokens >= r.Min }

func (r CacheRule) String() string {
	if r.Step == 0 {
		return "Nothing counts as cached, because this provider caches only the prompts that an application marks, and memplay marks none."
	}
	text := "The start that a prompt shares with the one before counts as cached from " + prose.Count(r.Min, "token") + " on"
	if r.Step > 1 {
		text += fmt.Sprint(", in steps of ", r.Step)
	}
	return text + "."
}

// PricedAs returns the model whose price a call to spec takes.
func (s *Settings) PricedAs(spec string) string {
	if spec == Builtin {
		return cmp.Or(s.PriceAs, spec)
	}
	return spec
}

// CacheRuleOf returns a model's rule, unless the settings have a minimum or a step of their own.
func (s *Settings) CacheRuleOf(spec string) CacheRule {
	spec = s.PricedAs(spec)
	row, _ := modeltable.Of(spec)
	provider, name, _ := strings.Cut(spec, ":")
	needsMarks := provider == "anthropic" || provider == "bedrock" || strings.Contains(name, "claude")
	switch {
	case s.CacheMin != openAICacheMin || s.CacheStep != openAICacheStep:
		return CacheRule{Min: s.CacheMin, Step: s.CacheStep, ByMarks: needsMarks}
	case needsMarks && !s.CacheMarks:
		return CacheRule{ByMarks: true}
	case needsMarks:
		return CacheRule{Min: cmp.Or(row.CacheMin, 1024), Step: 1, ByMarks: true}
	case strings.Contains(name, "gemini-2.5"):
		return CacheRule{Min: cmp.Or(row.CacheMin, 2048), Step: 1}
	case strings.Contains(name, "gemini"):
		return CacheRule{Min: cmp.Or(row.CacheMin, 4096), Step: 1}
	}
	return CacheRule{Min: openAICacheMin, Step: openAICacheStep}
}
