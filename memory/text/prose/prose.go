// Package prose splits, shortens and words plain text.
package prose

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Unicode's rules end a sentence at "Dr." and at an initial.
var abbreviation = regexp.MustCompile(`(?:^|[\s(])(?:Mrs?|Ms|Dr|Prof|St|Mt|No|vs|e\.g|i\.e|[A-HJ-Z])\. +$`)

// Sentences splits text into pieces that join back into it.
func Sentences(text string) []string {
	var out []string
	start := 0
	for it := sentences.FromString(text); it.Next(); {
		tail := text[max(it.Start(), it.End()-8):it.End()]
		if it.End() == len(text) || !abbreviation.MatchString(tail) {
			out = append(out, text[start:it.End()])
			start = it.End()
		}
	}
	return out
}

// Excerpt returns text on one line, cut to at most n characters and an ellipsis.
func Excerpt(text string, n int) string {
	var out []rune
	for word := range strings.FieldsSeq(text) {
		if len(out) > 0 {
			out = append(out, ' ')
		}
		out = append(out, []rune(word)...)
		if len(out) > n {
			return strings.TrimSpace(string(out[:n])) + "…"
		}
	}
	return string(out)
}

// unspaced reports whether r belongs to a script that puts no spaces between words.
func unspaced(r rune) bool {
	return r >= 0x0E00 &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Number writes n with thousands separators.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Count writes "1 message" or "1,200 messages".
func Count(n int, noun string) string {
	return Number(n) + " " + english.PluralWord(n, noun, "")
}

// List joins some names, as in "a, b and c".
func List(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
