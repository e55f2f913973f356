package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// These match a claim's words in their usual spelling.
var (
	saysChange = regexp.MustCompile(`\b(?:now|instead|chang\w+|moved?|moving|shifted|switch\w+|swapp\w+|pushed|slipped|brought forward|put back|took over|` +
		`became|in place of|rescheduled|rebooked|traded|renamed|retitled|transferred|promoted|` +
		`postponed|delayed|extension|extended|bumped|raised|increased|dropp(?:ed|ing)|lowered|upped|cut (?:\w+ ){0,3}to|(?:gone|went|put \w+ \w+) (?:up|down)|` +
		`(?:up|down) to|(?:went|gone|going) over to|i meant|(?:make|scratch) that|updated|these days|replaced|replacing|upgrad\w+|` +
		`relocated|ended up|after all|stretched|as of|from here on|not (?:\w+ ){1,3}until)\b`)
	saysEnd = regexp.MustCompile(`\b(?:no (?:longer|more)|any ?more|cancel\w*|fell through|scrapped|ditched|binned|gave up|given up|quit|stopped|finished|` +
		`done with|fired|retired|closed|left|sold|broke up|split up|died|(?:my|our|the) old)\b`)
	saysNews = regexp.MustCompile(`\b(?:actually|new|got|getting|bought|picked up|collected|i drive|finally|officially|just|yesterday|recently|` +
		`since (?:last|i|we|my|the|spring|summer|` + month + `)|for good|permanently|(?:last|this) (?:week|month|year|morning|night|term|semester)|` +
		`from (?:\w+day|` + month + `)|start(?:ed|ing)|joined|took|(?:made|put) me|booked|renewed|agreed|decided|(?:i|we|they)'ve)\b`)
	// What is additional, only possible, denied, long past or for a few days changes nothing.
	saysNoChange = regexp.MustCompile(`\b(?:another|other \w+ is|second|as well|too$|also (?:have|got|own|like|love|take|do|play)|` +
		`(?:nearly|almost|never|not|haven't|hasn't|didn't|won't) (?:moved?|moving|chang|switch|left|leav|quit|sold)\w*|this once|rental|borrow\w*|` +
		`thinking (?:of|about)|might|maybe|want to|hoping|considering|if (?:i|we)|used to|grew up|(?:when|until) i was|(?:i'll|we'll|ill|i will|we will) (?:be in|spend)|` +
		`for (?:a few|\w+) (?:weekend|weeks?|days?|nights?|summer|fortnight)|right now|tonight|this weekend|on holiday|visiting)\b`)
	namesItsSubject   = regexp.MustCompile(`^(?:the|my|our) `)
	bringsUpSomething = regexp.MustCompile(`\b(?:have|got) an? \w+ (?:on|at)\b`)
	// opensWithThing finds the subject of "yoga is on Tuesdays" or "the meeting moved". It takes a pronoun for one too.
	opensWithThing = regexp.MustCompile(`^(?:(?:the|my|our) )?(\w+)(?: \w+)?? (?:is|are|was|has|have|moved|changed|went|will)\b`)
	// namedSlot finds the X of "my X is…", "my new X", "new X" and "changed my X".
	namedSlot = regexp.MustCompile(`^(?:\w+ )?(?:(?:my|our|the) (?:new |current )?((?:\w+ ){0,2}?\w+)(?:'s)? (?:is|are|changed|has changed)|` +
		`(?:my |our )?new (\w+)|(?:changed|switched|updated) (?:my|our|the) ((?:\w+ )?\w+) to)\b`)
)

// changeCues says which of saysChange, saysEnd, saysNews and saysNoChange match a claim.
type changeCues struct{ ofChange, ofEnd, ofNews, ofNoChange bool }

func cuesIn(spelt string) changeCues {
	return changeCues{
		ofChange: saysChange.MatchString(spelt), ofEnd: saysEnd.MatchString(spelt), ofNews: saysNews.MatchString(spelt),
		ofNoChange: saysNoChange.MatchString(spelt),
	}
}

func (c claim) tellsOfChange() bool { return c.cues.ofChange || c.cues.ofEnd }

// announces is also true for a word such as "finally", which only suggests a change.
func (c claim) announces() bool { return c.tellsOfChange() || c.cues.ofNews }

// startsWithThing reports whether a clause has a subject of its own that is no person.
func startsWithThing(spelt string) bool {
	found := opensWithThing.FindStringSubmatch(spelt)
	if found == nil {
		return false
	}
	word := found[1]
	isSomeone := english.IsPerson(english.Stem(word)) || english.IsName(word) || english.Speaker.Has(word) || english.Pointer.Has(word)
	saysLittle := prose.IsFunctionWord(word) || english.Filler.Has(word) || saysNews.MatchString(word)
	return !isSomeone && !saysLittle && (namesItsSubject.MatchString(spelt) || !isVague(english.Stem(word)))
}

// slotIn returns the stems of what a text gives a value to, as "locker code", or is empty. A pet or a relative is none, since there can be several.
func slotIn(spelt string) string {
	found := namedSlot.FindStringSubmatch(spelt)
	if found == nil {
		return ""
	}
	stems := prose.Terms(strings.Join(found[1:], " "))
	if len(stems) == 0 || isOneOfSeveral(english.Stem(stems[len(stems)-1])) {
		return ""
	}
	return strings.Join(stems, " ")
}

func isOneOfSeveral(stem string) bool {
	return !english.IsKind(stem, "partner") && (english.IsKind(stem, "family") || english.IsKind(stem, "pet") || english.IsKind(stem, "friend"))
}

var wordsOfChange = prose.Terms("change move switch swap push reschedule postpone delay extension extend bump raise increase drop update replace " +
	"upgrade trade cancel scrap ditch quit stop sell breakup")

func isWordOfChange(stem string) bool {
	return slices.ContainsFunc(wordsOfChange, func(word string) bool { return english.Stem(word) == stem })
}
