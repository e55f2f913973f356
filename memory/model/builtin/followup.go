package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"memplay/memory"
	"memplay/memory/prose"
)

var (
	pronoun  = regexp.MustCompile(`(?i)\b(?:their|its|they|them|it|there|he|she|his|her|(?:that|this|the same) (?:country|place|city|one))\b`)
	ellipsis = regexp.MustCompile(`^(?i:and |what about |how about )+(?i:in |of |for )?(?i:the )?(\p{Lu}[\pL ]*)\?$`)
)

// resolve makes a follow-up stand by itself, from what the prompt holds, and says how.
// The question is empty if it has a pronoun that nothing in the prompt explains.
func resolve(s *sentence, facts []fact) (question, thought string) {
	facts = slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return f.part == memory.PartInput && f.sentence == s })
	if swap := ellipsis.FindStringSubmatch(s.text); swap != nil {
		return repeatFor(swap[1], s, facts)
	}
	word := pronoun.FindString(s.text)
	if nameIn(s) != "" {
		return s.text, ""
	}
	name, source := referent(facts)
	switch {
	case name == "" && word == "":
		return s.text, ""
	case name == "":
		return "", "Nothing in my prompt says what “" + word + "” means."
	case word == "":
		return strings.TrimRight(s.text, "? ") + " of " + name + "?", "This is still about " + name + source
	}
	return pronoun.ReplaceAllLiteralString(s.text, "of "+name), "“" + word + "” means " + name + source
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
		if f.speaker == memory.User && f.asks && !ellipsis.MatchString(f.text) {
			old := regexp.MustCompile("(?i)" + cmp.Or(regexp.QuoteMeta(nameIn(f.sentence)), pronoun.String()+`|\?$`))
			return old.ReplaceAllLiteralString(f.text, " of "+name), "This repeats “" + f.text + "”, from " + partNames[f.part] + ". "
		}
	}
	return s.text, ""
}

var endsWithSubject = regexp.MustCompile(`^.*\b(?:of|in|to|about) (?:the )?([\pL ]+)\W*$`)

// nameIn returns the last name in a sentence. In a question typed without capitals, that is what follows "of" or "in".
func nameIn(s *sentence) string {
	if len(s.names) > 0 {
		return s.names[len(s.names)-1]
	}
	subject := endsWithSubject.FindStringSubmatch(s.text)
	if subject == nil || !s.asks || s.text != strings.ToLower(s.text) {
		return ""
	}
	return cases.Title(language.Und).String(strings.Join(prose.Keywords(subject[1]), " "))
}
