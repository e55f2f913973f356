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

func cueFor(t trait, pattern string) cue { return cue{t, regexp.MustCompile(pattern)} }

func traitsOf(text string, cues []cue) (found trait) {
	for _, c := range cues {
		if c.pattern.MatchString(text) {
			found |= c.trait
		}
	}
	return found
}

const iAm = `(?i:\bi(?:'m|m| am)) `

var date = regexp.MustCompile(`(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|june|july|august|september|october|november|december|` +
	`jan|feb|apr|aug|sept?|oct|nov|dec|\d+ may|may \d+|in may|tomorrow|yesterday|tonight|noon|midnight|weekends?|christmas|easter|spring|summer|autumn|winter|` +
	`(?:next|last|this|every) (?:week|month|year|morning|evening|night)|(?:days?|weeks?|months?|years?) ago|in \w+ (?:days|weeks|months|years)|` +
	`(?:at|by|until) (?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)|o'clock|` +
	`\d\d?[:/]\d\d?|\d\d? ?[ap]m|\d\d?(?:st|nd|rd|th)|(?:19|20)\d\d)\b|\d[月日号点]|明天|星期`)

// statementCues are the traits that single words do not show.
var statementCues = []cue{
	{hasDate, date},
	cueFor(givesOwnName, `(?i:\bmy (?:first |full )?name(?:'s| is|:)|\bcall me\b|\bi go by\b|\b(?:user|human)(?:'s name is| is (?:named|called))|me llamo|je m'appelle|ich hei(?:ß|ss)e|меня зовут)|`+
		iAm+`(?:called |\p{Lu}\pL+(?:[,.!]|$| and | from | \p{Lu}))|^(?i:hi|hello|hey)\W+`+iAm+`\pL+\W*$|`+iAm+`\pL+\W+(?i:nice|pleased|good) to meet|^(?i:(?:hi|hello|hey)\W+)?(?:[Tt]his is \p{Lu}|\p{Lu}\pL+ here\b)|我叫|我的名字|私の名前`),
	cueFor(givesName, `(?i)\b(?:called|(?:code|nick)?named|names?)\b`),
	cueFor(givesAge, `(?i)\b(?:years?[ -]old|aged? \d|turned \w+(?:[,.!]|$)|(?:i'm|im|am|is|he's|she's|turn(?:ed|s)?) \d\d?(?:[,.!]|$| and | now| in | next ))|岁`),
	cueFor(givesJob, `(?i)\b(?:i'm|im|am|is|as|he's|she's) an? (?:[\pL-]+ ){0,2}(?:\pL{3,}(?:er|or|ist|cian|ant)|architect|nurse|student|chef|cook|pilot|vet|judge|analyst|mechanic|midwife|librarian)\b|\bi (?:teach|run an?)\b|^i(?:'m|m| am) an? \pL+\W*$|\bwant to be an? `),
	cueFor(givesHome, iAm+`(?:\pL+,? )?(?:from|in) \p{Lu}|(?i:\b(?:(?:comes?|is|are) from|grew up in)\b)`),
	cueFor(prefers, `(?i)\b(?:likes?|loves?|prefers?|enjoys?|hates?|dislikes?|favou?rite|allerg\w+|intolerant|vegetarian|vegan|afraid|never|always|can't|cannot|don't|avoid|must|needs?|wants?)\b|喜欢|过敏|讨厌`),
	cueFor(decides, `(?i)\b(?:decided?|agreed?|chose|chosen|booked|plan(?:s|ning)?|let's|we'll|i'll|going (?:to|with)|deadline|budget|remember|don't forget)\b|决定`),
	cueFor(changes, `(?i)\b(?:actually|instead|now|changed?|moved|switched|turned|slipped|pushed|quit|renamed|typo|oops|wait|correction|no longer|any ?more|make (?:that|it)|rescheduled|postponed|update[d:]|raised|increased|gone (?:up|down)|went (?:up|down)|meant|scratch that)(?:\b| )|改|搬|现在`),
}

// askingCues name the trait that a question is after in so many words. The match is cut
// from the question, so that "for a living" does not send us looking for where someone lives.
var askingCues = []cue{
	cueFor(givesOwnName, `(?i)\bmy (?:first |full )?name\b|\bwho (?:am i|i am)\W*$|\b(?:am i|i am|i'm) called\b|\bcall me\b|me llamo|je m'appelle|hei(?:ß|ss)e ich|меня зовут|我叫什么(?:名字)?|我的名字|我是谁|私の名前`),
	cueFor(givesJob, `(?i)\bfor (?:a living|work)\b|\b(?:job|occupation|profession)\b|\bdo\W*$`),
	cueFor(givesAge, `(?i)\bhow old\b|\bage\b|几岁|多大`),
	cueFor(givesName, `(?i)\b(?:called|(?:code|nick)?named|names?)\b`),
	cueFor(givesHome, `(?i)\b(?:(?:come )?from|grow up)\W*$`),
}

// valueCues name the kind of value that an answer must hold.
var valueCues = []cue{
	cueFor(hasDate, `(?i)^\W*(?:and |so )?when\b|\b(?:what|which) (?:time|day|date|month|year)\b`),
	cueFor(hasNumber, `(?i)\bhow (?:many|much|long|big|tall|far)\b|\b(?:budget|number|price|cost|size)\b`),
	cueFor(hasColour, `(?i)\b(?:what|which) colou?r\b`),
	cueFor(hasPlace, `(?i)\bwhere\b|\b(?:what|which) (?:city|town|country|place)\b`),
	cueFor(hasName, `(?i)\bwho(?:m|se|'s)?\b`),
}
