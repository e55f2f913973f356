package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// Highlight is a value that a sentence states, such as a name, a date or an amount.
type Highlight struct {
	Sentence, Phrase string
	Worth            float64
	// OwnName is true if the phrase is what the speaker is called.
	OwnName bool
	// Vague is true if the phrase may be no value at all, as when it is only the sentence's last words of substance.
	Vague bool

	statement statement
}

// Replaces reports whether h announces a change to old.
func (h Highlight) Replaces(old Highlight) bool { return h.statement.replaces(old.statement) }

// Highlights returns those of a message's statements.
func Highlights(m *conversation.Message) (found []Highlight) {
	for _, st := range appendMessage(nil, m, memory.PartWindow) {
		if !st.asks && !st.echo && st.worth() > 0 {
			found = append(found, st.highlights()...)
		}
	}
	return found
}

func (st statement) highlights() (found []Highlight) {
	add := func(phrase string, vague bool) {
		within := func(h Highlight) bool { return strings.Contains(h.Phrase, phrase) }
		if phrase != "" && len(phrase) < len(st.text)-1 && !slices.ContainsFunc(found, within) {
			own := st.traits.has(givesOwnName) && strings.EqualFold(phrase, st.firstName())
			found = append(found, Highlight{
				Sentence: st.text, Phrase: phrase, Worth: st.worth(), OwnName: own, Vague: vague, statement: st,
			})
		}
	}
	for _, amount := range amounts.FindAllStringSubmatch(st.text, 3) {
		add(withUnit(amount), false)
	}
	for _, n := range st.names {
		name := asWritten(st.text, n.text)
		// Replies are full of the names of products and terms.
		add(name, opensSentence(st.text, name) || st.speaker != conversation.User && !strings.Contains(name, " "))
	}
	add(weekday.FindString(st.text), false)
	if liked := preference.FindStringSubmatch(st.text); liked != nil && st.speaker == conversation.User &&
		!prose.IsFunctionWord(strings.ToLower(liked[1])) {
		add(liked[1], false)
	}
	if found == nil {
		add(lastKeywords(st.text), true)
	}
	return found
}

// asWritten finds a name in text that may have it in lower case.
func asWritten(text, name string) string {
	if strings.Contains(text, name) {
		return name
	}
	for start := range text {
		if end := start + len(name); end <= len(text) && strings.EqualFold(text[start:end], name) {
			return text[start:end]
		}
	}
	return ""
}

// opensSentence reports whether a one-word name opens its sentence, where any word would have the capital.
func opensSentence(text, name string) bool {
	before, _, _ := strings.Cut(text, name)
	return !strings.Contains(name, " ") && (before == "" || strings.HasSuffix(before, ": "))
}

var weekday = regexp.MustCompile(`(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b`)

// preference matches a word that is liked, avoided or lived by, if its clause ends there.
var preference = regexp.MustCompile(
	`(?i)\b(?:allergic to|intolerant to|afraid of|(?:i|we|he|she) (?:really )?(?:like|love|hate|prefer|avoid|dislike)s?|` +
		`(?:can't|cannot|don't|never) (?:eat|drink|stand|use)|favou?rite \pL+ is|(?:i'm|i am|` +
		`work as) an?) (?:\pL+ )?(\pL{3,})(?:[,.;!]|$| and | but | so | because )`,
)

// amounts matches a word with a digit in it, and the words on either side.
var amounts = regexp.MustCompile(`(?:\b(\p{Latin}+) )?([$€£]?(?:\b[A-Za-z]+-?)?\p{Nd}(?:[\w\p{Nd}.,:/-]*[\w\p{Nd}])?%?)` +
	`(?: (\p{Latin}+))?`)

// withUnit adds the word that says what a number counts: the one after it, or else the one before.
func withUnit(match []string) string {
	before, number, after := match[1], match[2], match[3]
	switch {
	case strings.HasSuffix(number, "%"):
	case after != "" && (date.MatchString(number+" "+after) && english.IsCapitalised(after) ||
		after == "am" || !prose.IsFunctionWord(strings.ToLower(after))):
		return number + " " + after
	case before != "" && len(number) < 3 && (date.MatchString(before+" "+number) && english.IsCapitalised(before) ||
		!prose.IsFunctionWord(strings.ToLower(before))):
		return before + " " + number
	case len(number) < 2:
		return ""
	}
	return number
}

// lastKeywords returns the last run of keywords in the longest clause, up to two words, or four characters where there are no spaces.
func lastKeywords(text string) string {
	clauses := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;:，、；", r) })
	clause := slices.MaxFunc(append(clauses, ""), func(a, b string) int { return len(prose.Keywords(a)) - len(prose.Keywords(b)) })
	words := prose.Keywords(clause)
	if len(words) < 3 {
		return ""
	}
	// The first keyword is left for the question.
	phrase, others := words[len(words)-1], words[max(1, len(words)-4):len(words)-1]
	for _, word := range slices.Backward(others) {
		if strings.Contains(clause, word+" "+phrase) {
			return word + " " + phrase
		}
		if !strings.Contains(clause, word+phrase) {
			break
		}
		phrase = word + phrase
	}
	return phrase
}
