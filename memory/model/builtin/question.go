package builtin

import (
	"regexp"
	"slices"
	"strings"
)

// question is what one question asks for.
type question struct {
	text  string
	terms []term
	wants trait // asked for in so many words, such as a name or an age
	value trait // the kind of value that would answer it
	self  bool  // about the asker and nobody else
	// category is the "database" of "Which database…?", which an answer replaces rather than repeats.
	category string
	// loose accepts a fact that has only half of the words, unless it has others in their place.
	loose bool
}

var (
	secondQuestion = regexp.MustCompile(`(?i),? and ((?:what|where|when|who|which|how)\b)`)
	secondThing    = regexp.MustCompile(`(?i)^(what(?:'s| is| are) my )([\pL ]+),? and (?:my )?([\pL ]+)\W*$`)
	category       = regexp.MustCompile(`(?i)\b(?:what|which|how many)(?: (?:kind|type|sort) of)? (\pL+) (?:do|does|did|is|are|am|was|were|have|has|will|should)\b`)
	firstPerson    = regexp.MustCompile(`(?i)\b(?:i|im|my|me|we|our)\b|我|私`)
	howManyLive    = regexp.MustCompile(`(?i)\bhow many people live\b`)
	// These words only restate the kind of value that is asked for.
	valueWords = regexp.MustCompile(`(?i)\b(?:what|which) (?:time|day|date|month|year|colou?r|city|town|country|place)\b|\bhow (?:long|big|far)\b`)
)

// questions splits "Who am I and where do I live?" in two.
func (s *sentence) questions() (found []question) {
	text := strings.ReplaceAll(s.text, "’", "'")
	text = secondThing.ReplaceAllString(secondQuestion.ReplaceAllString(text, "\n$1"), "$1$2\n$1$3")
	for part := range strings.SplitSeq(text, "\n") {
		found = append(found, parseQuestion(part))
	}
	return found
}

func parseQuestion(text string) question {
	q := question{text: text, value: traitsOf(text, valueCues)}
	rest := valueWords.ReplaceAllString(howManyLive.ReplaceAllString(text, "what population of"), "what")
	for _, c := range askingCues {
		if c.pattern.MatchString(rest) {
			q.wants |= c.trait
			rest = c.pattern.ReplaceAllString(rest, " ")
		}
	}
	q.terms = slices.DeleteFunc(analyse(rest).terms, func(t term) bool { return asides[t.stem] })
	if match := category.FindStringSubmatch(rest); match != nil {
		q.category = stem(strings.ToLower(match[1]))
	}
	q.self = firstPerson.MatchString(text) && !slices.ContainsFunc(q.terms, func(t term) bool { return others[t.stem] || t.value })
	return q
}

var asides = stems("hi hello hey ok okay thanks sorry wait quick question forgot think give ask")
