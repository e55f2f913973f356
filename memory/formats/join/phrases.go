package join

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"memplay/memory/conversation"
)

// onlyLetters keeps the letters, in lower case, and the digits. It marks the end of each number, so that 1 is not found in 12.
func onlyLetters(text string) string {
	var letters strings.Builder
	letters.Grow(len(text))
	inNumber := false
	for _, r := range text + " " {
		if inNumber && !unicode.IsDigit(r) {
			letters.WriteByte('#')
		}
		inNumber = unicode.IsDigit(r)
		if inNumber || unicode.IsLetter(r) {
			letters.WriteRune(unicode.ToLower(r))
		}
	}
	return letters.String()
}

// phrasesIn returns, as letters, what stands between the marks with which sentences end and templates set a text off.
// So a message has the same phrases by itself as it has inside another.
func phrasesIn(text string) (phrases []string) {
	isMark := func(r rune) bool { return strings.ContainsRune("\n\"`<>|“”。！？：", r) }
	for piece := range strings.FieldsFuncSeq(markPhraseEnds.Replace(text), isMark) {
		if letters := onlyLetters(piece); letters != "" {
			phrases = append(phrases, letters)
		}
	}
	return phrases
}

var markPhraseEnds = strings.NewReplacer(". ", "\n", "! ", "\n", "? ", "\n", ": ", "\n", "' ", "\n", `\n`, "\n")

// These are in bytes. Of a long text only the two ends are split into phrases.
const (
	endsSearched = 4 << 10
	endsIndexed  = 300
)

func phrasesAtEnds(text string, size int) []string {
	if len(text) <= 2*size {
		return phrasesIn(text)
	}
	return append(phrasesIn(text[:size]), phrasesIn(text[len(text)-size:])...)
}

func (m *message) phrases() []string {
	if m.knownPhrases == nil {
		m.knownPhrases = append([]string{}, phrasesAtEnds(m.Content, endsSearched)...)
	}
	return m.knownPhrases
}

func keysOfPhrases(phrases ...string) (keys []key) {
	for _, phrase := range phrases {
		keys = append(keys, keyFor("phrase", phrase))
	}
	return keys
}

func (m *message) phraseKeys() []key { return keysOfPhrases(m.phrases()...) }

// outerPhrases has the keys of the first and the last, which are enough to find the message by.
func (m *message) outerPhrases() []key {
	if m.Role == conversation.Tool { // a call that quotes a result quotes what was said around it too
		return nil
	}
	phrases := phrasesAtEnds(m.Content, endsIndexed)
	if phrases == nil {
		return nil
	}
	return keysOfPhrases(phrases[0], phrases[len(phrases)-1])
}

// endOfSeveralSentences matches a text whose last phrase no template has set off, such as the "Thanks!" that many people end with.
var endOfSeveralSentences = regexp.MustCompile(`[.!?] [^\n:"<>]+$`)

// hasInputOf reports whether m holds what a user said in another message. Each may have that in a template of its own.
func (m *message) hasInputOf(input *message) bool {
	if m.key == input.key || len(input.letters()) >= shortestLoneQuote && m.holds(input) {
		return true
	}
	isInM := func(phrase string) bool { return slices.Contains(m.phrases(), phrase) }
	phrases := input.phrases()
	isLongAndInM := func(phrase string) bool { return len(phrase) >= shortestLoneQuote && isInM(phrase) }
	endsInM := len(phrases) > 0 && isInM(phrases[len(phrases)-1]) && !endOfSeveralSentences.MatchString(input.Content[max(0, len(input.Content)-endsIndexed):])
	return endsInM || slices.ContainsFunc(phrases, isLongAndInM)
}
