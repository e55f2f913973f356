package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"memplay/internal/english"
	"memplay/memory"
	"memplay/memory/prose"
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
func resolve(s *sentence, facts []fact) (question, thought string) {
	facts = slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return f.part == memory.PartInput && f.sentence == s })
	if subject := otherSubject(s); subject != "" {
		return repeatFor(subject, s, facts)
	}
	if nameIn(s) != "" {
		return s.tidy, ""
	}
	word := pronoun.FindString(s.tidy)
	name, source := referent(facts)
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
func referent(facts []fact) (name, source string) {
	for _, fromUser := range []bool{true, false} {
		for _, f := range slices.Backward(facts) {
			if name := nameIn(f.sentence); name != "" && (f.speaker == memory.User) == fromUser && f.speaker != memory.System {
				return name, ", from " + partNames[f.part] + ". "
			}
		}
	}
	return "", ""
}

// repeatFor turns "And Ghana?" into the user's last question, about Ghana.
func repeatFor(name string, s *sentence, facts []fact) (question, thought string) {
	for _, f := range slices.Backward(facts) {
		if f.speaker == memory.User && f.asks && otherSubject(f.sentence) == "" {
			old := regexp.MustCompile("(?i)" + cmp.Or(regexp.QuoteMeta(nameIn(f.sentence)), pronoun.String()+`|\??$`))
			return old.ReplaceAllLiteralString(f.tidy, " of "+name), "This repeats “" + f.text + "”, from " + partNames[f.part] + ". "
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
