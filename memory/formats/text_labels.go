package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory/conversation"
)

// label is a line that may open a message.
type label struct {
	role conversation.Role
	// word is the speaker as it is spelt, and style how it is written out: as a heading of some level, or with "said".
	word, style string
	isHeading   bool
	indent      int
	// line is its number. start, textStart and lineEnd are offsets in the file.
	line, start, textStart, lineEnd int
}

func (l *label) spelling() string { return l.style + l.word }

const (
	speakers = `human|user|ai|assistant|system|you|me|chatgpt|claude|gemini|bot|grok|deepseek|(?:github )?copilot|perplexity|` + fieldNames
	// fieldNames may be speakers, or may open the lines of a header, as in "Model: gpt-4o".
	fieldNames = `model|agent|customer|cursor|gpt[\w.-]{0,12}`
	// A time stands in brackets, in any language, or is made of figures.
	bracketedTime = `[\[(][^\[\]()\n]{0,40}\d[^\[\]()\n]{0,40}[\])]`
	bareTime      = `\d{1,4}[-/.:]\d[\d\pP\pZapmtz+]{1,30}`
)

var (
	// A label may be in Markdown's bold, and have a time before or after it.
	inlineLabel = regexp.MustCompile(`(?i)^([\s\pZ]*)(?:(?:` + bracketedTime + `|` + bareTime + `)[\pZ\t-]*)?(?:\*\*)?(` + speakers +
		`)( said| responded)?(?: ?` + bracketedTime + `)?(?:\*\*)?[\t\pZ]*[:：](?:\*\*\B)?`)
	// A heading names the speaker and nothing else, apart from a picture before it and a time or a model after it.
	headingLabel = regexp.MustCompile(`(?i)^ {0,3}(#{1,6} |\*\*)[\pZ\pS\x{FE0F}\x{200D}*_]*(` + speakers +
		`|prompt|response)(?: said)?[*_:： ]*(?:[-–—·] *` + bareTime + `|[\[(][^\[\]()\n]{0,60}[\])])?[*_:：#\s\pZ]*$`)
	// Some pages have no colon after the speaker.
	saidLine  = regexp.MustCompile(`(?i)^(` + speakers + `) (?:said|responded)\s*$`)
	fieldName = regexp.MustCompile(`(?i)^(?:` + fieldNames + `)$`)
)

// labelIn returns nil if a line has none. The label's textStart is an offset in the line, and its place in the file is not set.
func labelIn(line string) *label {
	const longestLabel = 200
	if at := inlineLabel.FindStringSubmatchIndex(line[:min(len(line), longestLabel)]); at != nil {
		l := &label{word: line[at[4]:at[5]], indent: at[3], textStart: at[1]}
		if at[6] >= 0 {
			l.style = saidStyle
		}
		l.role = roleOf(l.word)
		return l
	}
	if len(line) > longestLabel {
		return nil
	}
	if match := saidLine.FindStringSubmatch(line); match != nil {
		return &label{role: roleOf(match[1]), word: match[1], style: saidStyle, textStart: len(line)}
	}
	if match := headingLabel.FindStringSubmatch(line); match != nil {
		return &label{role: roleOf(match[2]), word: match[2], style: match[1], isHeading: true, textStart: len(line)}
	}
	return nil
}

const saidStyle = "said "

// roleOf takes a word that one of the patterns has matched.
func roleOf(word string) conversation.Role {
	if strings.EqualFold(word, "prompt") {
		return conversation.User
	}
	m, _ := spoken("", word, nil) // the words that it does not know all name an assistant
	return cmp.Or(m.role, conversation.Assistant)
}

// speakersAmong picks the labels that open messages. doubted are those that were spelt otherwise, and were taken for text.
func speakersAmong(labels []*label) (opening, doubted []*label) {
	labels = withoutHeaderFields(ofOneKind(labels))
	for len(labels) > 0 && labels[0].role == conversation.System {
		opening, labels = append(opening, labels[0]), labels[1:]
	}
	labels = slices.DeleteFunc(labels, func(l *label) bool { return l.role == conversation.System })
	if len(labels) == 0 {
		return opening, nil
	}
	usual, margin := usualLabels(labels), labels[0].indent+1 // a stray space is allowed
	var odd []*label
	takeOdd := func(next conversation.Role) {
		if len(odd) > 0 && standInForUsual(odd, opening[len(opening)-1].role, next, usual) {
			opening = append(opening, odd...)
		} else {
			doubted = append(doubted, odd...)
		}
		odd = nil
	}
	for _, l := range labels {
		if l.spelling() == usual[l.role].spelling() && l.indent <= margin {
			takeOdd(l.role)
			opening = append(opening, l)
		} else {
			odd = append(odd, l)
		}
	}
	if isCareless(usual) {
		takeOdd("") // either side may have the last word
	} else {
		takeOdd(conversation.User)
	}
	return opening, doubted
}

// ofOneKind keeps the headings or the inline labels: those in which both sides speak, or else those that come first.
func ofOneKind(labels []*label) []*label {
	headings := slices.DeleteFunc(slices.Clone(labels), func(l *label) bool { return !l.isHeading })
	inline := slices.DeleteFunc(slices.Clone(labels), func(l *label) bool { return l.isHeading })
	prefersHeadings := bothSpeak(headings)
	if bothSpeak(headings) == bothSpeak(inline) {
		prefersHeadings = len(labels) > 0 && labels[0].isHeading
	}
	if prefersHeadings {
		return headings
	}
	return inline
}

// withoutHeaderFields leaves out a field's name that comes before the first sure speaker, if its side has such a speaker.
func withoutHeaderFields(labels []*label) []*label {
	hasSureSpeaker, firstSure := map[conversation.Role]bool{}, 0
	for _, l := range labels {
		if l.role != conversation.System && !fieldName.MatchString(l.word) {
			hasSureSpeaker[l.role], firstSure = true, cmp.Or(firstSure, l.line)
		}
	}
	return slices.DeleteFunc(labels, func(l *label) bool { return l.line < firstSure && hasSureSpeaker[l.role] })
}

func bothSpeak(labels []*label) bool {
	speaks := func(role conversation.Role) bool {
		return slices.ContainsFunc(labels, func(l *label) bool { return l.role == role })
	}
	return speaks(conversation.User) && speaks(conversation.Assistant)
}

// partners are the words that usually go together.
var partners = map[string]string{"user": "assistant", "human": "ai", "prompt": "response", "customer": "agent"}

// usualLabels has for the first speaker the first label. For the other it has the commonest, and of two as common the likelier partner.
func usualLabels(labels []*label) map[conversation.Role]*label {
	first, counts := labels[0], map[string]int{}
	for _, l := range labels {
		counts[l.spelling()]++
	}
	score := func(l *label) (points int) {
		points = 8 * counts[l.spelling()]
		if l.style == first.style {
			points += 4
		}
		if strings.EqualFold(l.word, partners[strings.ToLower(first.word)]) {
			points += 2
		}
		if isLowerCase(l.word) == isLowerCase(first.word) {
			points++
		}
		return points
	}
	usual := map[conversation.Role]*label{first.role: first}
	for _, l := range labels {
		if best := usual[l.role]; best == nil || l.role != first.role && score(l) > score(best) {
			usual[l.role] = l
		}
	}
	return usual
}

func isLowerCase(word string) bool { return word == strings.ToLower(word) }

// isCareless reports whether only one side's label is in lower case. Such a file has no spelling that a label could depart from.
func isCareless(usual map[conversation.Role]*label) bool {
	user, assistant := usual[conversation.User], usual[conversation.Assistant]
	return user != nil && assistant != nil && isLowerCase(user.word) != isLowerCase(assistant.word)
}

// standInForUsual reports whether the odd labels between two usual ones are speakers, as a careless typist's are. They must take turns,
// and differ from the usual only in case, or be all that keeps one side from speaking twice, or be in a careless file.
func standInForUsual(odd []*label, before, after conversation.Role, usual map[conversation.Role]*label) bool {
	onlyInCase, previous := true, before
	for _, l := range odd {
		if l.role == previous {
			return false
		}
		previous = l.role
		onlyInCase = onlyInCase && strings.EqualFold(l.spelling(), usual[l.role].spelling()) && l.indent <= usual[l.role].indent+1
	}
	return previous != after && (onlyInCase || before == after || isCareless(usual))
}
