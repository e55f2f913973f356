package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory/policy/saved"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// attributeRule recognises an attribute of a person, such as their home.
type attributeRule struct {
	name  string
	count valueCount
	fits  func(claim) bool
}

// valueCount says what a second value of an attribute means.
type valueCount int

const (
	hasOneValue   valueCount = iota // it takes the first one's place, with no word that says so
	isReplaceable                   // it does so if the user tells of a change
	hasManyValues
)

// attributes are tried in order.
var attributes = []*attributeRule{
	{saved.Instruction, isReplaceable, says(`^(?:(?:please|also|and|oh|btw) )*(?:(?:always|never|don't|do not|stop) (?:\w+ )?(?:answer|repl|respond|us(?:e|ing)|writ|giv|` +
		`call|say|mention|suggest|recommend|include|explain|add|start|end)|(?:answer|reply|respond|talk|speak) (?:to me |only )?in\b)|\bfrom now on\b.*\b(?:you|` +
		`answer|reply|use|write|give)|\b(?:answers|replies|responses)\b.*\b(?:short|brief|simple|concise)|\b(?:short|brief|concise) (?:answers|replies)|\bbullet points`)},
	{"name", hasOneValue, func(c claim) bool {
		return c.traits.has(givesOwnName) && (len(c.terms) <= 3 || c.traits.has(givesName))
	}},
	{"home", hasOneValue, func(c claim) bool {
		isOfAnEvent := c.isOfThing && !c.hasKind("home")
		return c.namesPlaceAfter(livesIn) && !isOfAnEvent || !c.isRequest && strings.Contains(c.spelt, " resident")
	}},
	{"employer", hasOneValue, func(c claim) bool {
		isJob, isOwnChange := c.traits.has(givesJob) || c.hasKind("job"), strings.HasPrefix(c.spelt, "i'm ") && strings.HasSuffix(c.spelt, " now")
		return namesEmployer.MatchString(c.spelt) || c.namesPlaceAfter(worksAt) || isJob && c.namesPlaceAfter(atOrWith) || isOwnChange && c.namesPlaceAfter(at)
	}},
	{"job", hasOneValue, func(c claim) bool { return c.traits.has(givesJob) && c.hasKind("job") }},
	{"job", isReplaceable, func(c claim) bool { return c.traits.has(givesJob) }}, // "I am a big reader" has the form of one
	{"age", hasOneValue, func(c claim) bool { return c.traits.has(givesAge) }},
	{"medication", isReplaceable, func(c claim) bool { return c.hasKind("medication") || takesMedicine.MatchString(c.spelt) }},
	{"health", hasManyValues, func(c claim) bool { return c.hasKind("condition") || c.hasKind("allergic") }},
	{"diet", isReplaceable, says(`\b(?:vegetarian|vegan|pescatarian|keto|paleo|mediterranean|halal|kosher|gluten|lactose|teetotal)\b`)},
	{"car", isReplaceable, func(c claim) bool { return c.hasKind("car") && !drivesSomewhere.MatchString(c.spelt) }},
	{"network", isReplaceable, func(c claim) bool { return c.hasKind("network") }},
	{"bank", isReplaceable, func(c claim) bool { return c.hasKind("bank") }},
	{"phone", isReplaceable, func(c claim) bool { return c.hasKind("phone") && !strings.Contains(c.spelt, "mobile") }},
	{"computer", isReplaceable, func(c claim) bool { return c.hasKind("computer") }},
}

var (
	livesIn = regexp.MustCompile(`\b(?:(?:lives?|living|based|settled|settling|ended up|renting|i stay|home is|(?:my|our|a|the|new) (?:\w+ )?(?:flat|house|place|studio|` +
		`apartment|bungalow|cottage|condo|unit|townhouse|room)s?)(?: \w+){0,2} (?:in|into|near|at|outside)|` +
		`(?:moved?|moving|relocat\w+|emigrated|shifted)(?: (?:house|home|back|in|out|up|down|over|from \w+(?: \w+)?|with \w+(?: \w+)?))* (?:to|in|into)|` +
		`(?:i'm|we're)(?: now| still)? (?:in|out of))\b`)
	worksAt = regexp.MustCompile(`\b(?:works?|working|worked|job|shifts?|employed|(?:start|began|begin|join)\w*|first (?:day|week|month)|` +
		`manager|boss|role|position|offer|lead|assistant)(?: \w+)? (?:at|for|with)\b|\b(?:joined|transferred to|drive for)\b|\bi'm(?: now)? at\b`)
	namesEmployer   = regexp.MustCompile(`\b(?:works?|working|job) (?:at|for) (?:the |a )?\w{4,}(?: now)?$`)
	drivesSomewhere = regexp.MustCompile(`\bdriv\w+ (?:to|for|up|down|on|home|test|lessons?|licence)\b`)
	at              = regexp.MustCompile(`\bat\b`)
	atOrWith        = regexp.MustCompile(`\b(?:at|with)\b`)
	takesMedicine   = regexp.MustCompile(`\b(?:(?:has|have|put|started) me on|switched me (?:onto|to)|prescribed|\d+ ?mg)\b`)
)

func says(pattern string) func(claim) bool {
	words := regexp.MustCompile(pattern)
	return func(c claim) bool { return words.MatchString(c.spelt) }
}

func (c claim) hasKind(of string) bool {
	return slices.ContainsFunc(c.terms, func(t term) bool { return english.IsKind(t.stem, of) })
}

// namesPlaceAfter reports whether some words are followed by what may be the name of a place.
func (c claim) namesPlaceAfter(words *regexp.Regexp) bool {
	for _, found := range words.FindAllStringIndex(c.spelt, -1) {
		rest := prose.Keywords(c.spelt[found[1]:])
		if len(rest) > 0 && "["+rest[0]+"]" == saved.Removed {
			return true
		}
		if len(rest) == 0 || date.MatchString(rest[0]) || english.IsPerson(english.Stem(rest[0])) || strings.ContainsAny(rest[0], "0123456789") {
			continue
		}
		stem := english.Stem(rest[0])
		if !english.IsListed(stem) || slices.ContainsFunc(c.terms, func(t term) bool { return t.stem == stem && t.isName }) {
			return true
		}
	}
	return false
}

// topic stands for an attribute that the table lacks.
func (c claim) topic() string {
	for _, word := range prose.Keywords(c.spelt) {
		if stem := english.Stem(word); english.IsListed(stem) && !english.Light.Has(stem) && !english.SmallTalk.Has(stem) {
			return word
		}
	}
	return cmp.Or(append(prose.Keywords(c.spelt), "other")...)
}
