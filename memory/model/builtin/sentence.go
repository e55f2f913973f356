package builtin

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memplay/memory/text/english"
)

// sentence is what the rules can tell about one sentence. It is shared and never written to.
type sentence struct {
	text string // as it was written
	tidy string // in the usual spelling, and with capitals on names

	terms    []term // the content words, in order
	implied  []term // what it gives without the word, as "I'm 34" gives an age
	names    []name
	relation string // what the first name is to the speaker, such as a sister
	traits   trait

	asks         bool
	smallTalk    bool
	firstPerson  bool
	self         bool // about the speaker, and not only about the speaker's sister or dog
	needsContext bool // needs the sentence before it to make sense
}

// name is a run of capitalised words.
type name struct {
	text    string
	isPlace bool // it follows a word such as "in" or "from"
}

// isFragment reports whether the sentence is typed in lower case and has no subject of its own,
// as the second half of "got a dog! 5 months old".
func (s *sentence) isFragment() bool {
	first, _ := utf8.DecodeRuneInString(s.text)
	if unicode.IsUpper(first) || first >= utf8.RuneSelf || s.asks {
		return false
	}
	return heOrShe.MatchString(s.text) || !s.firstPerson && len(s.names) == 0 && !slices.ContainsFunc(s.terms, term.isPerson)
}

// firstName is empty if the sentence has none.
func (s *sentence) firstName() string {
	if len(s.names) == 0 {
		return ""
	}
	return s.names[0].text
}

var (
	// The name in "Thanks, Robin!" is no fact.
	vocative = regexp.MustCompile(
		`(?i:\b(thanks(?: so much)?|thank you|hi|hey|hello|wow|yeah|yes|sure|congrats|bye)),? \p{Lu}\pL+( ?[,.!-]|$)`,
	)
	correction = regexp.MustCompile(`(?i)\b(?:make (?:that|it)|i meant?|scratch that|changed my mind|(?:change|move)d? (?:that|it))\b|` +
		`^(?:(?:actually|sorry|no|wait|oops|typo|correction)\W+)+(?:(?:its?|that|he|she|they)\b|\S+(?: \S+)?$)|` +
		`^(?:i|we) (?:have |just )?(?:switched|changed) to\b`)
	place       = regexp.MustCompile(`(?i)\b(?:in|at|to|from|near|on|under|behind|inside|outside|beside) +(?:the +)?[\pL\d]`)
	firstPerson = regexp.MustCompile(`(?i)\b(?:i|my|me|we|our)\b|我|私`)
	pleasantry  = regexp.MustCompile(
		`(?i)\b(?:how are you|how about you|what about you|and you|how's it going|how's your day|what's up|what's good|you there|` +
			`you ok)(?: \pL+)?\W*$`,
	)
)

func analyse(text string) *sentence {
	tidy := vocative.ReplaceAllString(english.Tidy(text), "$1$2")
	s := &sentence{text: text, tidy: tidy, traits: traitsOf(tidy, statementCues), needsContext: correction.MatchString(tidy)}
	s.asks = english.Asks(text) || commands.MatchString(tidy)
	if s.needsContext {
		s.traits |= changes
	}
	undated := tidy
	if s.traits.has(hasDate) {
		undated = date.ReplaceAllString(tidy, ".")
	}
	if place.MatchString(undated) {
		s.traits |= hasPlace
	}

	s.self = !s.asks && english.DropsSubject(text)
	s.firstPerson = s.self || firstPerson.MatchString(tidy)
	s.readWords()

	person := slices.IndexFunc(s.terms, term.isPerson)
	if person >= 0 && len(s.names) > 0 && (s.traits.has(givesName) || strings.HasPrefix(tidy, s.firstName()+" is ")) {
		s.relation = s.terms[person].stem
	}
	saysNothing := !s.traits.has(givesOwnName|hasNumber) &&
		!slices.ContainsFunc(s.terms, func(t term) bool { return !english.SmallTalk.Has(t.stem) })
	s.smallTalk = isStock(text) || saysNothing && !s.asks || s.asks && pleasantry.MatchString(tidy)
	return s
}

func lastRunes(text string, n int) string {
	start := len(text)
	for range n {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}
