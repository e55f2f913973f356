package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory/policy/saved"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// These match a claim's words in their usual spelling.
var (
	saysChange = regexp.MustCompile(`\b(?:now|instead|chang\w+|moved?|moving|switch\w+|swapp\w+|pushed|brought forward|rescheduled|postponed|delayed|` +
		`extension|extended|bumped|raised|increased|dropped|lowered|upped|(?:gone|went|put \w+ \w+) (?:up|down)|(?:up|down) to|actually|updated?|` +
		`these days|replac\w+|upgrad\w+|traded|ended up|after all|stretched|as of|not (?:\w+ ){1,3}until)\b`)
	saysEnd = regexp.MustCompile(
		`\b(?:no (?:longer|more)|any ?more|cancel\w*|fell through|scrapped|ditched|gave up|given up|quit|stopped|left|sold|broke up|split up|died)\b`)
	saysNewThing = regexp.MustCompile(`\b(?:new|got|bought|picked up|collected|getting|i drive)\b`)
	// What is additional, only possible, long past or for a few days changes nothing.
	leavesFacts = regexp.MustCompile(`\b(?:another|other \w+ is|second|as well|too$|also (?:have|got|own|like|love)|` +
		`thinking (?:of|about)|might|maybe|want to|hoping|considering|if (?:i|we)|used to|grew up|when i was|` +
		`for (?:the|a|a few|two) (?:weekend|weeks?|days?|nights?|summer)|right now|today|tonight|this week(?:end)?|on holiday|visiting)\b`)
	namesItsSubject = regexp.MustCompile(`^(?:the|my|our) `)
	anyPlace        = regexp.MustCompile(`\b(?:in|at|to|with)\b`)
	// namedSlot finds the X of "my X is…", "my new X", "new X" and "changed my X".
	namedSlot = regexp.MustCompile(`^(?:\w+ )?(?:(?:my|our|the) (?:new |current )?((?:\w+ ){0,2}?\w+)(?:'s)? (?:is|are|changed|has changed)|` +
		`(?:my |our )?new (\w+)|(?:changed|switched|updated) (?:my|our|the) ((?:\w+ )?\w+) to)\b`)
)

// changes returns the index of the known fact that the claim makes untrue, or -1. message has all that was said with it.
func (c claim) changes(known []saved.Proposal, message []claim) (best int) {
	isSaid := slices.ContainsFunc(message, claim.tellsOfChange)
	if c.isRequest() && !c.tellsOfChange() || leavesFacts.MatchString(c.spelt) {
		return -1
	}
	best, most := -1, 0.0
	for i, fact := range known {
		if likelihood := c.likelihoodOfChanging(fact, isSaid); likelihood > 0 && likelihood >= most {
			best, most = i, likelihood
		}
	}
	return best
}

func (c claim) tellsOfChange() bool {
	return saysChange.MatchString(c.spelt) || saysEnd.MatchString(c.spelt)
}

// likelihoodOfChanging is 0 unless the claim ends a fact or gives it another value. isSaid is true if its message tells of any change.
func (c claim) likelihoodOfChanging(fact saved.Proposal, isSaid bool) float64 {
	const sure, guess = 10, 0.1
	old, subject := claimOf(fact.Text), c.subject()
	isSameKey := subject == fact.Subject && c.attribute == fact.Attribute
	isOfAnother := subject != fact.Subject && (slices.Contains(saved.CoreAttributes, fact.Attribute) || subject != saved.User && fact.Subject != saved.User)
	switch {
	case !isSaid && !isSameKey && c.slot == "", isOfAnother:
		return 0
	case saysEnd.MatchString(c.spelt) && c.closenessTo(old) > 0:
		return 1 + c.closenessTo(old)
	case !c.hasValueUnlike(old):
		return 0
	case isSameKey && c.replacesAny(isSaid), c.fillsSameSlot(old):
		return sure
	case !isSaid, c.hasOneValue() && c.attribute != "age", old.hasOneValue() && !c.hasSameKindOfValue(old):
		return 0
	case c.closenessTo(old) > 0 && (c.tellsOfChange() || c.hasSameKindOfValue(old)):
		return c.closenessTo(old)
	case namesItsSubject.MatchString(c.spelt):
		return 0
	case c.isOnSameTopic(old) && (c.hasSameKindOfValue(old) || c.tellsOfChange() && c.namesPlaceAfter(anyPlace) && old.namesPlaceAfter(anyPlace)):
		return 2 * guess
	case slices.ContainsFunc(rareValues, func(v *regexp.Regexp) bool { return v.MatchString(c.text) && v.MatchString(old.text) }) && c.tellsOfChange():
		return guess
	}
	return 0
}

const month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b`

// A person has few days and sums saved, so a new one that names no subject most likely replaces one of those.
var rareValues = []*regexp.Regexp{
	regexp.MustCompile(`(?i)\d(?:st|nd|rd|th)?(?: of)? ` + month + `|` + month + ` \d`),
	regexp.MustCompile(`[$£€]\d|\dk\b|\d (?:quid|pounds|dollars|bucks|euros)`),
}

func (c claim) isOnSameTopic(other claim) bool {
	return slices.ContainsFunc(other.about, func(theirs term) bool {
		return slices.ContainsFunc(c.about, func(ours term) bool { return english.RelativesOf(theirs.stem)[ours.stem] >= english.SameTopic })
	})
}

func (c claim) hasOneValue() bool {
	return slices.ContainsFunc(attributes, func(a attributeRule) bool { return a.name == c.attribute && a.hasOneValue })
}

// replacesAny reports whether the claim takes the place of any other with its subject and attribute.
func (c claim) replacesAny(isChangeSaid bool) bool {
	switch c.attribute {
	case "job": // "I am a big reader" has the form of one
		return isChangeSaid || c.hasKind("job")
	case "car", "phone", "computer":
		return isChangeSaid || saysNewThing.MatchString(c.spelt)
	case "medication":
		return isChangeSaid
	}
	return c.hasOneValue()
}

// slotIn returns the stems of what a text gives a value to, as "locker code", or is empty. A pet or a relative is none, since there can be several.
func slotIn(spelt string) string {
	found := namedSlot.FindStringSubmatch(spelt)
	if found == nil {
		return ""
	}
	stems := prose.Terms(strings.Join(found[1:], " "))
	isOneOfSeveral := func(stem string) bool {
		return !english.IsKind(stem, "partner") && (english.IsKind(stem, "family") || english.IsKind(stem, "pet") || english.IsKind(stem, "friend"))
	}
	if len(stems) == 0 || isOneOfSeveral(english.Stem(stems[len(stems)-1])) {
		return ""
	}
	return strings.Join(stems, " ")
}

// fillsSameSlot wants values on both sides, since "my car is dirty" does not change "my car is a Ford".
func (c claim) fillsSameSlot(old claim) bool {
	hasValue := func(c claim) bool {
		return slices.ContainsFunc(c.terms, term.isParticular) || c.traits.has(hasDate|prefers)
	}
	return c.slot != "" && c.slot == old.slot && (hasValue(c) && hasValue(old) || c.tellsOfChange() || saysNewThing.MatchString(c.spelt))
}

// onlyEnds reports whether the claim says that a fact is over, or has changed, without saying what holds now.
func (c claim) onlyEnds(old claim) bool { return c.tellsOfChange() && !c.hasValueUnlike(old) }

// hasValueUnlike reports whether the claim has a word of substance that the other lacks.
func (c claim) hasValueUnlike(other claim) bool {
	return strings.Contains(c.text, saved.Removed) || slices.ContainsFunc(c.terms, func(t term) bool {
		isShared := slices.ContainsFunc(other.terms, func(theirs term) bool { return theirs.stem == t.stem })
		return !isShared && !isWordOfChange(t.stem) && (t.isParticular() || !english.Light.Has(t.stem) && !english.Personal.Has(t.stem))
	})
}

var wordsOfChange = prose.Terms("change move switch swap push reschedule postpone delay extension extend bump raise increase drop update replace " +
	"upgrade trade cancel scrap ditch quit stop sell breakup")

func isWordOfChange(stem string) bool {
	return slices.ContainsFunc(wordsOfChange, func(word string) bool { return english.Stem(word) == stem })
}

// topics are the words that say what the claim is about, and not what it says of that.
func (c claim) topics() []term {
	return slices.DeleteFunc(slices.Clone(c.terms), func(t term) bool {
		isVague := english.Light.Has(t.stem) || english.SmallTalk.Has(t.stem) || english.General.Has(t.stem) || english.IsKind(t.stem, "opinion")
		return t.value && !t.isName || isVague || isWordOfChange(t.stem) || date.MatchString(t.stem)
	})
}

// closenessTo counts the topics of another claim that this one has too, in any words.
func (c claim) closenessTo(other claim) (shared float64) {
	for _, theirs := range other.about {
		if slices.ContainsFunc(c.about, func(ours term) bool {
			return max(english.RelativesOf(theirs.stem)[ours.stem], english.RelativesOf(ours.stem)[theirs.stem]) >= english.SameOrKind
		}) {
			shared++
		}
	}
	return shared
}

func (c claim) hasSameKindOfValue(other claim) bool {
	both, either := c.traits&other.traits, c.traits|other.traits
	return both.has(hasDate|hasColour) || both.has(hasNumber) && !either.has(hasDate)
}
