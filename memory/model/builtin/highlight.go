package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

// Highlight is a value that a sentence states, such as a name, a date or an amount.
type Highlight struct {
	Sentence, Phrase string
	Worth            float64
	// OwnName is true if the phrase is what the speaker is called.
	OwnName bool

	fact fact
}

// Replaces reports whether h announces a change to old.
func (h Highlight) Replaces(old Highlight) bool { return h.fact.replaces(old.fact) }

// Highlights returns the values in a message's statements, or for a statement with none, its last words of substance.
func Highlights(m *memory.Message) (found []Highlight) {
	for _, f := range appendMessage(nil, m, memory.PartWindow) {
		if f.asks || f.echo || f.worth() == 0 {
			continue
		}
		add := func(phrase string, weight float64) {
			within := func(h Highlight) bool { return h.Sentence == f.text && strings.Contains(h.Phrase, phrase) }
			if phrase != "" && len(phrase) < len(f.text)-1 && !slices.ContainsFunc(found, within) {
				own := f.traits.has(givesOwnName) && len(f.names) > 0 && phrase == f.names[0]
				found = append(found, Highlight{f.text, phrase, weight * f.worth(), own, f})
			}
		}
		before := len(found)
		for _, amount := range amounts.FindAllStringSubmatch(f.text, 3) {
			add(withUnit(amount), 1)
		}
		for _, name := range f.names {
			add(name, 0.9)
		}
		if len(found) == before {
			add(lastKeywords(f.text), 0.7)
		}
	}
	return found
}

// amounts matches a word with a digit in it, and the words on either side.
var amounts = regexp.MustCompile(`(?:\b(\p{Latin}+) )?([$€£]?(?:\b[A-Za-z]+-?)?\d(?:[\w.,:/-]*\w)?%?)(?: (\p{Latin}+))?`)

// withUnit adds the word that says what a number counts: the one after it, or else the one before.
func withUnit(match []string) string {
	before, number, after := match[1], match[2], match[3]
	switch {
	case after != "" && (date.MatchString(number+" "+after) && isCapital(after) || after == "am" || !prose.IsFunctionWord(strings.ToLower(after))):
		return number + " " + after
	case before != "" && len(number) < 3 && (date.MatchString(before+" "+number) && isCapital(before) || !prose.IsFunctionWord(strings.ToLower(before))):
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
	if len(words) < 2 {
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
