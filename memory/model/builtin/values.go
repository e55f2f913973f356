package builtin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// value is a part of a claim that a later claim may replace, as "York" is of "we moved to York".
type value struct {
	kind valueKind
	// typed is its words in lower case. key is equal for two forms of one value.
	typed, key string
	// size is an amount's, and unit is the stem of what it counts, which may be empty.
	size float64
	unit string
}

type valueKind int

const (
	calendarDay valueKind = iota
	dayOfWeek
	timeOfDay
	amount
	placeName  // after a word such as "in"
	firmName   // after a word such as "at"
	personName // a given name, or one after a title or a relation
	otherName
	listedWord // the table of words may know its alternatives
)

func (v value) isName() bool { return v.isFigureOrName() && !v.isFigure() }

func (v value) isFigure() bool {
	return v.kind == calendarDay || v.kind == dayOfWeek || v.kind == timeOfDay || v.kind == amount
}

func (v value) isFigureOrName() bool { return v.kind != listedWord }

func bothAre(kinds ...valueKind) func(a, b value) bool {
	return func(a, b value) bool { return a.kind == b.kind && slices.Contains(kinds, a.kind) }
}

func areOfOneKind(a, b value) bool {
	return areLikeFigures(a, b) || areNames(a, b) || areAlternatives(a, b)
}

func areLikeFigures(a, b value) bool { return a.isFigure() && a.kind == b.kind }

func areNames(a, b value) bool { return a.isName() && b.isName() }

// areNear is true for amounts such that one could have become the other.
func areNear(a, b value) bool {
	const widestRatio = 4
	return a.kind == amount && b.kind == amount && max(a.size, b.size) <= widestRatio*min(a.size, b.size)
}

func countTheSame(a, b value) bool { return areNear(a, b) && a.unit != "" && a.unit == b.unit }

func countDifferentThings(a, b value) bool {
	return areNear(a, b) && a.unit != "" && b.unit != "" && a.unit != b.unit
}

func areAlternatives(a, b value) bool {
	return a.kind == listedWord && b.kind == listedWord && english.AreAlternatives(a.key, b.key)
}

const month = `(?:january|february|march|april|june|july|august|september|october|november|december|jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec)`

// valueForms are tried in order, each on what the earlier ones have left.
var valueForms = []struct {
	kind valueKind
	form *regexp.Regexp
}{
	{calendarDay, regexp.MustCompile(`\b(?:\d\d?(?:st|nd|rd|th)?(?: of)? (?:may|` + month + `)|(?:may|` + month + `) (?:the )?\d\d?(?:st|nd|rd|th)?|` +
		month + `|(?:in|to|until) may(?: \d\d?(?:st|nd|rd|th)?)?|the \d\d?(?:st|nd|rd|th))\b`)},
	{dayOfWeek, regexp.MustCompile(`\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?`)},
	{timeOfDay, regexp.MustCompile(`\b(?:\d\d?:\d\d(?: ?[ap]m)?|\d\d?(?:\.\d\d)? ?[ap]m)\b`)},
}

// amountForm finds a currency, a number, a multiplier and the word that follows.
var amountForm = regexp.MustCompile(`([$£€₹])?\b(\d+(?:,\d{3})*(?:\.\d+)?|` + strings.Join(smallNumbers[2:], "|") + `)(k\b| grand\b|\b|[a-z]+)(?: (?:an? |per )?([a-z]+))?`)

var smallNumbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

// whenItChanged finds a time that only says when something happened, as in "we moved on Tuesday".
var whenItChanged = regexp.MustCompile(`\b(?:since|as of|last|this|next|moved|started|up on) (?:\w+day|` + month + `)\b|\b\w+ (?:days|weeks|months|years) ago\b|\b(?:from|after) (?:\w+day|\w+ years|` + month + `)\b`)

func (s *sentence) replaceableValues() (values []value) {
	rest := whenItChanged.ReplaceAllString(strings.ToLower(s.tidy), ";")
	for _, f := range valueForms {
		for _, found := range f.form.FindAllString(rest, -1) {
			values = append(values, value{kind: f.kind, typed: beforeMay.ReplaceAllString(found, ""), key: keyOfTime(found)})
		}
		rest = f.form.ReplaceAllString(rest, ";")
	}
	for _, found := range amountForm.FindAllStringSubmatch(rest, -1) {
		values = append(values, amountOf(found[1], found[2], found[3], found[4]))
	}
	words := prose.Words(rest)
	for i, word := range words {
		stem := english.Stem(word)
		at := slices.IndexFunc(s.terms, func(t term) bool { return t.stem == stem })
		switch {
		case at < 0 || strings.ContainsAny(word[:1], "0123456789") || english.NumberWord.Has(word) || date.MatchString(word):
		case english.IsListed(stem) && !s.terms[at].isName:
			if !isVague(stem) && !english.Personal.Has(stem) && (!english.IsPerson(stem) || english.IsKind(stem, "job")) {
				values = append(values, value{kind: listedWord, typed: word, key: stem})
			}
		case s.terms[at].value || english.PassesForName(word):
			values = append(values, value{kind: kindOfName(words[:i], word), typed: s.wholeName(word), key: stem})
		}
	}
	return values
}

// wholeName gives "new york" for "york", if it was written as one name.
func (s *sentence) wholeName(word string) string {
	for _, n := range s.names {
		if name := strings.ToLower(n.text); slices.Contains(strings.Fields(name), word) {
			return name
		}
	}
	return word
}

var (
	beforeMay   = regexp.MustCompile(`^(?:in|to|until) `)
	partsOfTime = regexp.MustCompile(`\d+|[ap]m\b|\b(?:may|` + month + `|\w+day)`)
)

// keyOfTime is the same for "14 June" and "Jun 14th".
func keyOfTime(typed string) string {
	parts := partsOfTime.FindAllString(typed, -1)
	for i, part := range parts {
		parts[i] = part[:min(len(part), 3)]
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func amountOf(currency, number, suffix, next string) value {
	v := value{kind: amount, typed: number + suffix, size: float64(slices.Index(smallNumbers, number))}
	if size, err := strconv.ParseFloat(strings.ReplaceAll(number, ",", ""), 64); err == nil {
		v.size = size
	}
	switch {
	case suffix == "k" || suffix == " grand":
		v.size, v.unit = 1000*v.size, "money"
	case currency != "" || slices.Contains([]string{"quid", "pounds", "dollars", "bucks", "euros"}, next):
		v.unit = "money"
	case suffix != "":
		v.unit = suffix
	case !prose.IsFunctionWord(next):
		v.unit = english.Stem(next)
	}
	v.key = strconv.FormatFloat(v.size, 'f', -1, 64)
	return v
}

// These match the words before a name.
var (
	leadsToPlace = regexp.MustCompile(`\b(?:in|near|outside|around|(?:mov|go|off|shift|relocat|fl|driv|trip|head|back|home)\w*(?: \w+)? to)(?: the| a)?$`)
	leadsToFirm  = regexp.MustCompile(`\b(?:at|with|for|on|from|joined|(?:switch|chang|transferr)ed to|over to)(?: the| a)?$`)
	titles       = strings.Fields("dr mr mrs ms")
)

func kindOfName(before []string, word string) valueKind {
	const longestLead = 4
	lead := strings.Join(before[max(0, len(before)-longestLead):], " ")
	last := lead[strings.LastIndex(lead, " ")+1:]
	switch {
	case leadsToPlace.MatchString(lead):
		return placeName
	case english.IsGivenName(word) || english.IsPerson(english.Stem(last)) || slices.Contains(titles, last):
		return personName
	case leadsToFirm.MatchString(lead):
		return firmName
	}
	return otherName
}
