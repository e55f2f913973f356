package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var straightQuotes = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`)

// Fold removes the differences of case, spacing and Unicode form.
func Fold(text string) string {
	return strings.Join(strings.Fields(straightQuotes.Replace(cases.Fold().String(norm.NFKC.String(text)))), " ")
}

// ContainsPhrase reports whether folded text holds a folded phrase between word boundaries.
func ContainsPhrase(text, phrase string) bool {
	for from := 0; from <= len(text); {
		i := strings.Index(text[from:], phrase)
		if i < 0 {
			break
		}
		if start := from + i; isBoundary(text, start) && isBoundary(text, start+len(phrase)) {
			return true
		}
		from += i + 1
	}
	return false
}

// A number goes on across a separator: 900 is neither in 1,900 nor in 900.50.
var insideNumber = regexp.MustCompile(`\d[.,]\x00\d|\d\x00[.,]\d`)

func isBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	if inWord(before) && inWord(after) {
		return false
	}
	return !insideNumber.MatchString(text[max(0, at-2):at] + "\x00" + text[at:min(len(text), at+2)])
}

// Hangul is left out with the unspaced scripts, because its particles attach to the word.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unspaced(r) && !unicode.Is(unicode.Hangul, r)
}
