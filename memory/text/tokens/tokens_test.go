package tokens_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"memplay/memory/memtest"
	"memplay/memory/text/tokens"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"hello world":        {"hello", " world"},
		"tiktoken is great!": {"t", "ik", "token", " is", " great", "!"},
		"<|endoftext|>":      {"<", "|", "endo", "ft", "ext", "|", ">"},
	} {
		if got := slices.Collect(tokens.CL100K.Split(text)); !slices.Equal(got, want) || tokens.CL100K.Count(text) != len(want) {
			t.Errorf("%q splits into %q, want %q", text, got, want)
		}
	}
}

func TestForModel(t *testing.T) {
	for name, want := range map[string]tokens.Encoding{
		"gpt-4o-mini": tokens.O200K, "gpt-4.1-nano": tokens.O200K, "gpt-5.1": tokens.O200K, "o3-mini": tokens.O200K,
		"gpt-4": tokens.CL100K, "gpt-4-turbo": tokens.CL100K, "gpt-3.5-turbo-0301": tokens.CL100K,
		"text-davinci-003": tokens.P50K, "davinci": tokens.R50K,
		"ft:gpt-3.5-turbo-0125:acme::a1": tokens.CL100K, "ft:gpt-4o-mini:acme": tokens.O200K,
	} {
		if got, known := tokens.ForModel(name); got != want || !known {
			t.Errorf("%s: got %s, %v; want %s", name, got, known, want)
		}
	}
	if got, known := tokens.ForModel("my-local-7b"); got != tokens.O200K || known {
		t.Errorf("an unknown model got %s, %v", got, known)
	}
}

var lines = rapid.OneOf(rapid.String(), rapid.StringMatching(`([a-cA-C京 .:/'1\t\r]{0,5}\n{0,2}){0,8}`),
	rapid.StringMatching(`([stA京é.:/'12\t\n\x{a0}\x{301}]{0,4} {0,3}){0,12}`))

func TestCountingInPiecesEqualsCountingWhole(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		text := lines.Draw(t, "text")
		for _, enc := range tokens.Encodings {
			if byLines, byWords, whole := enc.CountLines(text), enc.Count(text), len(slices.Collect(enc.Split(text))); byLines != whole ||
				byWords != whole {
				t.Fatalf("%s: %d by lines, %d by words, %d whole", enc, byLines, byWords, whole)
			}
		}
	})
}

func TestTruncateGivesAPrefixThatFits(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		text, limit := lines.Draw(t, "text"), rapid.IntRange(0, 20).Draw(t, "limit")
		got := tokens.O200K.Truncate(text, limit)
		if !strings.HasPrefix(text, got) || !utf8.ValidString(got) || tokens.O200K.Count(got) > limit {
			t.Fatalf("got %q", got)
		}
		if tokens.O200K.Count(text) <= limit && got != text {
			t.Fatalf("text that fits was cut to %q", got)
		}
	})
}

func BenchmarkCountUnbroken256KB(b *testing.B) {
	text := strings.Repeat("abcdefgh", 32<<10)
	tokens.O200K.Load()
	for b.Loop() {
		tokens.O200K.Count(text)
	}
}
