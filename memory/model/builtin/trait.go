package builtin

import "regexp"

// trait is a set of things that a sentence holds.
type trait uint

const (
	hasNumber trait = 1 << iota
	hasDate
	hasName // any proper name
	hasColour
	hasPlace
	hasReason
	givesOwnName
	givesName
	givesAge
	givesJob
	givesHome
	prefers
	decides
	changes

	hasValue = hasNumber | hasDate | hasName | hasColour
)

func (t trait) has(oneOf trait) bool { return t&oneOf != 0 }

type cue struct {
	trait   trait
	pattern *regexp.Regexp
}

func cueFor(t trait, pattern string) cue { return cue{trait: t, pattern: regexp.MustCompile(pattern)} }

func traitsOf(text string, cues []cue) (found trait) {
	for _, c := range cues {
		if c.pattern.MatchString(text) {
			found |= c.trait
		}
	}
	return found
}

var date = regexp.MustCompile(
	`(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|june|july|august|september|october|` +
		`november|december|` +
		`jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec|\d+ may|may \d+|in may|tomorrow|yesterday|tonight|noon|midnight|weekends?|` +
		`christmas|easter|spring|summer|autumn|winter|` +
		`(?:next|last|this|every) (?:week|month|year|morning|evening|night)|(?:days?|weeks?|months?|years?) ago|in \w+ (?:days|weeks|` +
		`months|years)|` +
		`(?:at|by|until) (?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)|o'clock|` +
		`\d\d?[:/]\d\d?(?: ?[ap]m)?|\d\d? ?[ap]m|\d\d?(?:st|nd|rd|th)|(?:19|20)\d\d)\b|\d[月日号点]|明天|星期`,
)

// statementCues are the traits that single words do not show.
var statementCues = []cue{
	{trait: hasDate, pattern: date},
	cueFor(hasReason, `(?i)\b(?:because|since|so|for|due to|reason|why)\b`),
	cueFor(
		givesOwnName,
		`(?i:\b(?:my (?:first |full )?name(?:'s|s| is|:)|call me|i go by|`+
			`(?:user|human)(?:'s name is| is (?:named|called)))(?:\W|$)|^name'?s |`+
			`me llamo|je m'appelle|ich hei(?:ß|ss)e|меня зовут)|`+
			`^(?i:(?:hi|hello|hey)\W+)?(?i:this is|it'?s) \p{Lu}\pL+(?: here)?\W*$|我叫|我的名字|私の名前`,
	),
	cueFor(givesName, `(?i)\b(?:called|(?:code|nick)?named|names?)\b`),
	cueFor(
		prefers,
		`(?i)\b(?:likes?|loves?|prefers?|enjoys?|hates?|dislikes?|favou?rite|allerg\w+|intolerant|vegetarian|vegan|afraid|never|`+
			`always|can't|cannot|don't|avoid|must|needs?|wants?)\b|喜欢|过敏|讨厌`,
	),
	cueFor(
		decides,
		`(?i)\b(?:decided?|agreed?|chose|chosen|booked|plan(?:s|ning)?|let's|we'll|i'll|going (?:to|with)|deadline|budget|remember|`+
			`don't forget)\b|决定`,
	),
	cueFor(
		changes,
		`(?i)\b(?:actually|instead|now|changed?|moved|switched|turned|slipped|pushed|quit|renamed|typo|oops|wait|correction|no longer|`+
			`any ?more|make (?:that|it)|rescheduled|postponed|update[d:]|raised|increased|gone (?:up|down)|went (?:up|down)|meant|`+
			`scratch that)(?:\b| )|改|搬|现在`,
	),
}

// valueCues name the kind of value that an answer must hold.
var valueCues = []cue{
	cueFor(hasDate, `(?i)^\W*(?:\pL+\W+)??when\b|\b(?:me|remember|know) when\b|\b(?:what|which) (?:time|day|date|month|year)\b`),
	cueFor(hasNumber, `(?i)\bhow (?:many|much|long|big|tall|far)\b|\b(?:budget|number|price|cost|size)\b`),
	cueFor(hasReason, `(?i)\bwhy\b`),
	cueFor(hasPlace, `(?i)\bwhere\b|\b(?:what|which) (?:city|town|country|place)\b`),
	cueFor(hasName, `(?i)\bwho(?:m|se|'s)?\b`),
}
