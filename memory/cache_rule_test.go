package memory_test

import (
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
)

func TestTheCacheRuleFollowsTheProviderAndTheModel(t *testing.T) {
	for settings, want := range map[string]memory.CacheRule{
		"model builtin":                                                    {Min: 1024, Step: 128},
		"model openai:gpt-5.5":                                             {Min: 1024, Step: 128},
		"model openai:gpt-6-luna":                                          {Min: 1024, Step: 128},
		"model anthropic:claude-haiku-5-5":                                 {ByMarks: true},
		"model bedrock:global.anthropic.claude-haiku-5-5":                  {ByMarks: true},
		"model bedrock:global.anthropic.claude-haiku-5-5 cache_marks true": {Min: 512, Step: 1, ByMarks: true},
		"price_as anthropic:claude-sonnet-4-6 cache_marks true":            {Min: 1024, Step: 1, ByMarks: true},
		"price_as anthropic:claude-opus-4-7 cache_marks true":              {Min: 2048, Step: 1, ByMarks: true},
		"price_as anthropic:claude-haiku-4-5 cache_marks true":             {Min: 4096, Step: 1, ByMarks: true},
		"model gemini:gemini-2.5-flash-lite":                               {Min: 2048, Step: 1},
		"model vertex:gemini-4-carbon":                                     {Min: 4096, Step: 1},
		"model gemini:gemini-4-carbon cache_min 256":                       {Min: 256, Step: 128},
	} {
		s := memtest.Settings(strings.Fields(settings)...)
		if got := s.CacheRuleOf(s.Model); got != want {
			t.Errorf("%s: got %#v", settings, got)
		}
	}
}
