package builtin

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memplay/memory/prose"
)

// sentence is what the rules can tell about one sentence. It is shared and never written to.
type sentence struct {
	text     string
	terms    []term   // the content words, in order
	names    []string // runs of capitalised words
	relation string   // what the first name is to the speaker, such as a sister
	traits   trait

	asks        bool
	smallTalk   bool
	firstPerson bool
	self        bool // about the speaker, and not only about the speaker's sister or dog
	leans       bool // needs the sentence before it to make sense
}

type term struct {
	stem     string
	value    bool // a name, number or colour
	modified bool // directly after another content word
}

func (s *sentence) holds(stem string) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.stem == stem })
}

var (
	opensQuestion = regexp.MustCompile(`(?i)^(?:(?:and|so|but|now|ok|okay|hey|hi|please)\W+)*(?:` +
		`(?:what|whats|where|when|who|which|why|how)(?:'s|\b[^,.!]*$)|` +
		`(?:do|does|did|am|is|are|was|were|have|can) (?:i|we|you|my|our|the)\b[^.!]*$|` +
		`(?:tell|remind) me (?:wh|how|my|our|about|of|the|every|\pL+'s)|name (?:an?|the) |(?:the )?\pL+ of \pL+$|summari[sz]e\b|recap\b)|什么|哪|谁|吗`)
	// A request such as "Can you book a table for 8?" states a fact, whatever its last character.
	request = regexp.MustCompile(`(?i)^(?:please )?(?:can|could|would|will) you (?:please )?(?:book|add|note|remember (?:that|this)|keep|put|make|set|schedule|order|reserve|change|move)\b`)
	// The name in "Thanks, Robin!" is no fact.
	vocative   = regexp.MustCompile(`(?i:\b(thanks(?: so much)?|thank you|hi|hey|hello|wow|yeah|yes|sure|congrats|bye)),? \p{Lu}\pL+( ?[,.!-]|$)`)
	correction = regexp.MustCompile(`(?i)\b(?:make (?:that|it)|i meant?|scratch that|changed my mind|(?:change|move)d? (?:that|it))\b|^(?:(?:actually|sorry|no|wait|oops|typo|correction)\W+)+(?:(?:it|that|he|she|they)\b|\S+(?: \S+)?$)|` +
		`^(?:i|we) (?:have |just )?(?:switched|changed) to\b`)
	place = regexp.MustCompile(`(?i)\b(?:in|at|to|from|near|on|under|behind|inside|beside) +(?:the +)?[\pL\d]`)
	// A capital says nothing at the start of a sentence, unless a verb follows as it would a name.
	nameAndVerb = regexp.MustCompile(`^\p{Lu}\p{Ll}+ (?:\p{Lu}\p{Ll}+ )?(?:now |just |also )?(?:is|was|has|had|will|quit|got|went|bought|said|left|` +
		`(?:live|move|like|love|hate|manage|handle|use|charge|owe|studie|teache)[sd]|(?:work|own|play|turn|join|want|need|start|visit|prefer|call)(?:s|ed)|runs|leads|says)\b`)
	notAName = regexp.MustCompile(`^\pL+(?:ing|ly|one|body) `)
)

func analyse(text string) *sentence {
	normal := vocative.ReplaceAllString(strings.ReplaceAll(text, "’", "'"), "$1$2")
	s := &sentence{text: text, traits: traitsOf(normal, statementCues), leans: correction.MatchString(normal)}
	s.asks = (strings.ContainsAny(lastRunes(normal, 2), "?？؟") || opensQuestion.MatchString(normal) || commands.MatchString(normal)) && !request.MatchString(normal)

	if s.leans {
		s.traits |= changes
	}
	undated := normal
	if s.traits.has(hasDate) {
		undated = date.ReplaceAllString(normal, ".")
	}
	if place.MatchString(undated) {
		s.traits |= hasPlace
	}

	s.firstPerson = firstPerson.MatchString(normal)

	var previous string
	afterName := false
	afterTerm := false
	for position, word := range prose.Words(normal) {
		lower := strings.ToLower(word)
		t, isTerm := s.termFor(word, lower, isCapital(word) && capitalAnyway(normal, word))
		s.leans = s.leans || (position == 0 && pointers[lower])
		s.self = s.self || selfWords[lower] || ((previous == "my" || previous == "our") && !others[t.stem] && t.stem != "best")
		if isTerm {
			t.modified = afterTerm
			s.terms = append(s.terms, t)
			// "my sister Ana" and "my sister is Ana" name her.
			if n := len(s.terms); n > 1 && others[s.terms[n-2].stem] && t.value && isCapital(word) && (afterTerm || previous == "is") {
				s.traits |= givesName
			}
		}
		isName := isTerm && t.value && isCapital(word) && !numberWords[lower] && !date.MatchString("in "+lower) && !smallTalk[t.stem]
		if name := strings.TrimSuffix(word, "'s"); isName && afterName && strings.Contains(normal, s.names[len(s.names)-1]+" "+name) {
			s.names[len(s.names)-1] += " " + name
		} else if isName {
			s.names = append(s.names, name)
		}
		previous, afterTerm, afterName = lower, isTerm, isName
	}
	if i := slices.IndexFunc(s.terms, func(t term) bool { return others[t.stem] }); i >= 0 && len(s.names) > 0 && (s.traits.has(givesName) || strings.HasPrefix(normal, s.names[0]+" is ")) {
		s.relation = s.terms[i].stem
	}
	s.smallTalk = isStock(text) || (!s.traits.has(givesOwnName|hasNumber) && (!s.asks || greets.MatchString(text)) &&
		!slices.ContainsFunc(s.terms, func(t term) bool { return !smallTalk[t.stem] }))
	return s
}

// capitalAnyway reports whether word opens the sentence, or a clause after a colon or a dash, with no sign that it is a name.
func capitalAnyway(text, word string) bool {
	before, after, _ := strings.Cut(text, word)
	opens := strings.TrimRight(before, ` "“'(*`) == "" || strings.ContainsAny(lastRunes(before, 2), ":–—") || strings.HasSuffix(before, "- ")
	return opens && (!nameAndVerb.MatchString(word+after) || notAName.MatchString(word+after))
}

// termFor reads one word, and notes the traits that it shows.
func (s *sentence) termFor(word, lower string, plainCapital bool) (t term, isTerm bool) {
	if prose.IsFunctionWord(lower) {
		return term{}, false
	}
	t.stem = stem(lower)
	var shown trait
	switch {
	case numberWords[lower] || strings.ContainsFunc(word, unicode.IsDigit):
		shown = hasNumber
	case colours[t.stem]:
		shown = hasColour
	case isCapital(word) && !plainCapital:
		shown = hasName
	}
	s.traits |= shown
	t.value = shown != 0
	return t, true
}

func isCapital(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func lastRunes(text string, n int) string {
	start := len(text)
	for range n {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}
