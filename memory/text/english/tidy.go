package english

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	segments "github.com/clipperhouse/uax29/v2/words"
)

// wordList holds words in lower case and in their usual spelling.
type wordList []string

// at returns word i, or "" if i is out of range.
func (l wordList) at(i int) string {
	if i < 0 || i >= len(l) {
		return ""
	}
	return l[i]
}

// span is where a word stands in a text.
type span struct{ start, end int }

func readWords(text string) (list wordList, spans []span) {
	hasLowerCase := strings.ContainsFunc(text, unicode.IsLower)
	for it := segments.FromString(text); it.Next(); {
		if first, _ := utf8.DecodeRuneInString(it.Value()); unicode.IsLetter(first) || unicode.IsDigit(first) {
			word := strings.ToLower(strings.ReplaceAll(it.Value(), "’", "'"))
			// As in "vitamin N" and "the DOC format".
			if isAcronym := hasLowerCase && !strings.ContainsFunc(it.Value(), unicode.IsLower); !isAcronym {
				word = usualSpelling(word)
			}
			list = append(list, word)
			spans = append(spans, span{start: it.Start(), end: it.End()})
		}
	}
	return list, spans
}

func usualSpelling(word string) string {
	if usual, ok := words().spellings[word]; ok {
		return usual
	}
	if owner, isPossessive := strings.CutSuffix(word, "'s"); isPossessive && len(owner) > 1 {
		return usualSpelling(owner) + "'s"
	}
	return unstretched(word)
}

// unstretched turns "looove" into "love", if that gives a word of the table.
func unstretched(word string) string {
	for i := 2; i < len(word); i++ {
		if word[i] != word[i-1] || word[i] != word[i-2] {
			continue
		}
		rest := strings.TrimLeft(word[i:], word[i:i+1])
		for _, shorter := range []string{word[:i-1] + rest, word[:i] + rest} {
			if IsListed(Stem(shorter)) {
				return shorter
			}
		}
		break
	}
	return word
}

// Tidy rewrites a sentence as a careful writer would have it: with the usual spellings, ASCII digits, and capitals on names.
// It adds no capital if the writer has shown that they use them.
func Tidy(sentence string) string {
	sentence = ASCIIDigits(strings.ReplaceAll(sentence, "’", "'"))
	shouted := sentence == strings.ToUpper(sentence) && strings.Count(sentence, " ") > 1
	if shouted {
		sentence = strings.ToLower(sentence)
	}
	list, spans := readWords(sentence)
	usesCapitals := len(spans) > 0 && slices.ContainsFunc(spans[1:], func(s span) bool {
		word := sentence[s.start:s.end]
		return IsCapitalised(word) && word != strings.ToUpper(word) && !strings.HasPrefix(word, "I'")
	})

	var tidy strings.Builder
	from := 0
	for i, s := range spans {
		word := sentence[s.start:s.end]
		switch {
		case !strings.EqualFold(word, list[i]):
			word = list[i]
		case !usesCapitals && isNameAt(list, i):
			word = Capitalise(word)
		case isBarePossessive(list, i):
			word = Capitalise(strings.TrimSuffix(list[i], "s")) + "'s"
		}
		tidy.WriteString(sentence[from:s.start] + word)
		from = s.end
	}
	return tidy.String() + sentence[from:]
}

// ASCIIDigits replaces the digits of any script with 0 to 9.
func ASCIIDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf || !unicode.IsDigit(r) {
			return r
		}
		// Unicode keeps digits in runs of ten that start with zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, text)
}

// PhraseAt returns the one word that stands for a phrase at the start of some words in lower case, and the phrase's length.
// The length is 0 if there is no such phrase.
func PhraseAt(list []string) (word string, length int) {
	const longest = 4
	for length = min(longest, len(list)); length > 1; length-- {
		if word, ok := words().phrases[strings.Join(list[:length], " ")]; ok {
			return word, length
		}
	}
	return "", 0
}

// Spelt returns a text's words in lower case and in their usual spelling, with the one word that stands for each phrase after it.
func Spelt(text string) string {
	list, _ := readWords(text)
	spelt := slices.Clone(list)
	for i := range list {
		if word, length := PhraseAt(list[i:]); length > 0 {
			spelt = append(spelt, word)
		}
	}
	return strings.Join(spelt, " ")
}
