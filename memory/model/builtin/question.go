package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory/text/english"
)

// question is what one question asks for.
type question struct {
	text  string
	terms []askedTerm
	// ownName is true if it asks what the asker is called.
	ownName bool
	value   trait // the kind of value that would answer it
	self    bool  // about the asker and nobody else
	ofOther bool  // about "he" or "she"
}

// askedTerm is a term of a question, with the words that may stand for it.
type askedTerm struct {
	term
	relatives english.Relatives
	// category is true for the "database" of "Which database…?", which an answer replaces rather than repeats.
	category bool
}

var (
	secondQuestion = regexp.MustCompile(`(?i),? and ((?:what|where|when|who|which|how)\b)`)
	secondThing    = regexp.MustCompile(`(?i)^(what(?:'s| is| are) my )([\pL ]+),? and (?:my )?([\pL ]+)\W*$`)
	category       = regexp.MustCompile(`(?i)\b(?:what|which|how many)(?: (?:kind|type|sort) of)? (\pL+) ` +
		`(?:do|does|did|is|are|am|was|were|have|has|will|should|can|can't)\b`)
	asksOwnName = regexp.MustCompile(
		`(?i)\bmy (?:first |full )?name\b|\bwho (?:am i|i am)(?: again)?\W*$|\b(?:am i|i am|i'm) called\b|\b(?:(?:people|` +
			`friends) )?calls? me\b|` +
			`\bwho (?:are you|you're|you are) (?:talking|speaking|chatting) (?:to|with)\b|` +
			`me llamo|je m'appelle|hei(?:ß|ss)e ich|меня зовут|我叫什么(?:名字)?|我的名字|我是谁|私の名前`,
	)
	// In "who cuts my hair" the asker is not the subject.
	asksWhoDid = regexp.MustCompile(`(?i)^\W*who \pL+(?:ed|[^aeiou]s) (?:me|my|us|our)\b`)
	heOrShe    = regexp.MustCompile(`(?i)\b(?:he|she|his|her)\b`)
)

// rewordings put a word of the table in place of a way of asking for it, or drop words that only restate the kind of value.
var rewordings = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?i)\b(?:what|which) (?:city|town|country|state) (am i|are we) in\b`), "where $1 live"},
	{regexp.MustCompile(`(?i)\b(?:what|which) (?:city|town|country|state)\b`), "where"},
	{regexp.MustCompile(`(?i)\b(what|which) (?:time|day|date|month|year|place)\b`), "$1"},
	{regexp.MustCompile(`(?i)\bhow (?:long|big|far|often)\b`), "what"},
	{regexp.MustCompile(`(?i)\b(what (?:(?:do|does|did) (?:\S+ )+|(?:i|we) ))do(?: again| now| for (?:work|a living))?\W*$`), "${1}job"},
	{regexp.MustCompile(`(?i)\b(where\b.*(?:am i|i'm|is|are|'s|come) (?:.* )?)from(?: again| originally)?\W*$`), "${1}hometown"},
	{
		regexp.MustCompile(`(?i)^(\W*(?:(?:and|so|btw|wait) )?(?:do|does|did) (?:\S+ ){1,3})(?:like|love|enjoy|hate) (\pL)`),
		"${1}opinion $2",
	},
	{regexp.MustCompile(`(?i)\bbefore\W*$`), "previous"},
	{regexp.MustCompile(`几岁|多大`), " age "},
}

// questions splits "Who am I and where do I live?" in two.
func (s *sentence) questions() (found []question) {
	text := secondThing.ReplaceAllString(secondQuestion.ReplaceAllString(s.tidy, "\n$1"), "$1$2\n$1$3")
	for part := range strings.SplitSeq(text, "\n") {
		found = append(found, parseQuestion(part))
	}
	return found
}

// parseQuestion takes tidy text.
func parseQuestion(text string) question {
	q := question{text: text, value: traitsOf(text, valueCues), ownName: asksOwnName.MatchString(text)}
	rest := asksOwnName.ReplaceAllString(text, " ")
	for _, r := range rewordings {
		rest = r.pattern.ReplaceAllString(rest, r.with)
	}
	categoryStem := ""
	if match := category.FindStringSubmatch(rest); match != nil {
		categoryStem = english.Stem(strings.ToLower(match[1]))
	}
	namesAnother := false
	for _, t := range analyse(rest).terms {
		q.terms = append(q.terms, askedTerm{term: t, relatives: english.RelativesOf(t.stem), category: t.stem == categoryStem})
		namesAnother = namesAnother || t.isPerson() || t.isName && t.ofOther
	}
	q.self = firstPerson.MatchString(text) && !namesAnother && !asksWhoDid.MatchString(text)
	q.ofOther = heOrShe.MatchString(text) && !q.self && !namesAnother
	return q
}

func (q question) has(stem string) bool {
	return slices.ContainsFunc(q.terms, func(t askedTerm) bool { return t.stem == stem })
}
