package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

var (
	// "He" and "she" are left out: they mean a person, and the search knows none of the user's.
	pronoun  = regexp.MustCompile(`(?i)\b(?:their|its|it's|they|them|it|there|(?:that|this|the same) (?:country|place|city|one))\b`)
	ellipsis = regexp.MustCompile(
		`(?i)^(?:(?:ok|okay|so|now)\W+)?(?:and |what about |how about )+(?:in |of |for )?(?:the )?(\pL+(?: \pL+){0,2})\W*$`,
	)
)

// otherSubject returns the "France" of "and france?", or nothing if the sentence is no such follow-up.
// In "and the currency?" it is the question that changes.
func otherSubject(s *sentence) string {
	swap := ellipsis.FindStringSubmatch(s.tidy)
	if swap == nil || pronoun.MatchString(swap[1]) || !s.asks || len(s.terms) == 0 {
		return ""
	}
	if len(s.names) == 0 && slices.ContainsFunc(s.terms, func(t term) bool { return english.IsListed(t.stem) }) {
		return ""
	}
	return titled(swap[1])
}

func titled(words string) string { return cases.Title(language.Und, cases.NoLower).String(words) }

// resolve makes a follow-up stand by itself, from what the prompt holds, and says how.
// The question is empty if it has a pronoun that the rules find no name for.
func resolve(s *sentence, statements []statement) (question, thought string) {
	isFollowUp := func(st statement) bool { return st.part == memory.PartInput && st.sentence == s }
	statements = slices.DeleteFunc(slices.Clone(statements), isFollowUp)
	if subject := otherSubject(s); subject != "" {
		return repeatFor(subject, s, statements)
	}
	if nameIn(s) != "" {
		return s.tidy, ""
	}
	word := pronoun.FindString(s.tidy)
	name, source := referent(statements)
	switch {
	case name == "" && word == "":
		return s.tidy, ""
	case name == "":
		return "", "I found no name in my prompt for “" + word + "”."
	case word == "":
		return strings.TrimRight(s.tidy, "? ") + " of " + name + "?", "I take this to be about " + name + source
	}
	return pronoun.ReplaceAllLiteralString(s.tidy, "of "+name), "I take “" + word + "” to mean " + name + source
}

// referent is the last name that the user gave, or else the last that an answer mentioned.
func referent(statements []statement) (name, source string) {
	for _, fromUser := range []bool{true, false} {
		for _, st := range slices.Backward(statements) {
			if name := nameIn(st.sentence); name != "" && (st.speaker == conversation.User) == fromUser && st.speaker != conversation.System {
				return name, ", from " + sourceName(st.part) + ". "
			}
		}
	}
	return "", ""
}

// repeatFor turns "And Ghana?" into the user's last question, about Ghana.
func repeatFor(name string, s *sentence, statements []statement) (question, thought string) {
	for _, st := range slices.Backward(statements) {
		if st.speaker == conversation.User && st.asks && otherSubject(st.sentence) == "" {
			old := regexp.MustCompile("(?i)" + cmp.Or(regexp.QuoteMeta(nameIn(st.sentence)), pronoun.String()+`|\??$`))
			return old.ReplaceAllLiteralString(st.tidy, " of "+name), "This repeats “" + st.text + "”, from " + sourceName(st.part) + ". "
		}
	}
	return s.tidy, ""
}

var endsWithSubject = regexp.MustCompile(`^.*\b(?:of|in|to|about) (?:the )?([\pL ]+)\W*$`)

// nameIn returns the last place or thing that a sentence names. In a question typed without capitals, that is what follows "of" or "in".
func nameIn(s *sentence) string {
	if subject := otherSubject(s); subject != "" {
		return subject
	}
	if subject := endsWithSubject.FindStringSubmatch(s.text); subject != nil && s.asks && !s.firstPerson &&
		s.text[1:] == strings.ToLower(s.text[1:]) {
		return titled(strings.Join(prose.Keywords(subject[1]), " "))
	}
	for _, n := range slices.Backward(s.names) {
		if n.isPlace || !s.traits.has(givesName|givesOwnName) {
			return n.text
		}
	}
	return ""
}
