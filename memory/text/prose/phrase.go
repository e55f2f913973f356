package prose

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var straightQuotes = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`)

// Fold removes the differences of case, spacing and Unicode form.
func Fold(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if folded.Len() > 0 {
			folded.WriteByte(' ')
		}
		// Most words are ASCII, for which the full rules are slow and change nothing more.
		if utf8.RuneCountInString(word) < len(word) {
			folded.WriteString(straightQuotes.Replace(cases.Fold().String(norm.NFKC.String(word))))
		} else {
			folded.WriteString(strings.ToLower(word))
		}
	}
	return folded.String()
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

// HasPhrase is ContainsPhrase for texts that have not been folded.
func HasPhrase(text, phrase string) bool { return ContainsPhrase(Fold(text), Fold(phrase)) }

func isBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	splitsWord := inWord(before) && inWord(after) && !partsDayFromTime(text, at) && !partsDayFromTime(text, at-1)
	return !splitsWord && !separatesDigits(text, at) && !separatesDigits(text, at-1)
}

// partsDayFromTime finds the letter in a time stamp such as 2024-05-27t10:30, which holds both its day and its time.
func partsDayFromTime(text string, at int) bool {
	return at >= len("-27") && at+len("t10") < len(text) && text[at] == 't' && text[at-len("-27")] == '-' && text[at+len("t10")] == ':'
}

// A number goes on across a separator: 900 is neither in 1,900 nor in 900.50.
func separatesDigits(text string, at int) bool {
	if at < 0 || at >= len(text) || text[at] != '.' && text[at] != ',' {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+1:])
	return unicode.IsDigit(before) && unicode.IsDigit(after)
}

// Hangul is left out with the unspaced scripts, because its particles attach to the word.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unspaced(r) && !unicode.Is(unicode.Hangul, r)
}

// PhraseReplacer returns a function that puts a text in place of a phrase wherever that stands as whole words,
// whatever its case, spacing or Unicode form, and with or without the escapes of JSON.
func PhraseReplacer(phrase, with string) func(text string) string {
	words := strings.Fields(straightQuotes.Replace(norm.NFC.String(phrase)))
	for i, word := range words {
		words[i] = ""
		for _, r := range word {
			words[i] += spellingsOf(r)
		}
	}
	pattern := regexp.MustCompile("(?i)" + strings.Join(words, `(?:[\s\pZ]|\\[nrt]|\\u00a0)+`))
	return func(text string) string {
		var replaced strings.Builder
		from := 0
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			isAfterEscape := at[0] >= 2 && text[at[0]-2] == '\\' // as in JSON
			if (isAfterEscape || isBoundary(text, at[0])) && isBoundary(text, at[1]) {
				replaced.WriteString(text[from:at[0]] + with)
				from = at[1]
			}
		}
		return replaced.String() + text[from:]
	}
}

// spellingsOf is a pattern for one character.
func spellingsOf(r rune) string {
	forms := []string{string(r), norm.NFD.String(string(r)), strings.ToUpper(string(r)), strings.ToLower(string(r))}
	forms = append(forms, map[rune][]string{'\'': {"’", "‘"}, '"': {"“", "”", `\"`}}[r]...)
	var patterns []string
	for _, form := range forms {
		escaped := ""
		for _, unit := range utf16.Encode([]rune(form)) {
			escaped += fmt.Sprintf(`\\u%04x`, unit)
		}
		patterns = append(patterns, regexp.QuoteMeta(form), escaped)
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}
