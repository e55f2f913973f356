package builtin

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// term is a content word, or a phrase that the table of words has as one.
type term struct {
	stem     string
	value    bool // a name, number or colour
	isName   bool
	modified bool // directly after another content word
	ofOther  bool // said of someone other than the speaker
	borrowed bool // from another sentence about the same person
}

func (t term) isPerson() bool { return !t.isName && english.IsPerson(t.stem) }

// reader walks through the words of a sentence.
type reader struct {
	*sentence
	written, lower []string
	// ofOther says whom the words so far are about, and hasSubject whether their clause has said so yet.
	ofOther, hasSubject bool
}

// at returns a word in lower case, or nothing beyond either end.
func (r *reader) at(i int) string {
	if i < 0 || i >= len(r.lower) {
		return ""
	}
	return r.lower[i]
}

// readWords fills in the sentence's terms and names, and the traits that they show.
func (s *sentence) readWords() {
	r := &reader{sentence: s, written: prose.Words(s.tidy)}
	for _, word := range r.written {
		r.lower = append(r.lower, strings.ToLower(word))
	}
	s.needsContext = s.needsContext || english.Pointer.Has(r.at(0))

	afterTerm, afterName := false, false
	for i := 0; i < len(r.lower); i++ {
		t, shown, isTerm := r.termAt(i)
		r.traits |= shown
		r.followSubject(i, t)
		if phrase, length := english.PhraseAt(r.lower[i:]); length > 0 {
			t, isTerm = term{stem: english.Stem(phrase)}, !english.Filler.Has(phrase)
			i += length - 1
		}
		if isTerm {
			t.modified, t.ofOther = afterTerm, r.ofOther
			s.terms = append(s.terms, t)
			r.noteImplied(i, t)
		}
		if t.isName {
			r.addName(i, afterName)
		}
		afterTerm, afterName = isTerm, t.isName
	}
}

// termAt reads one word, with the trait that it shows.
func (r *reader) termAt(i int) (t term, shown trait, isTerm bool) {
	word, lower := r.written[i], r.lower[i]
	if prose.IsFunctionWord(lower) || english.Filler.Has(lower) {
		return term{}, 0, false
	}
	t.stem = english.Stem(lower)
	switch {
	case english.NumberWord.Has(lower) || strings.ContainsFunc(word, unicode.IsDigit):
		shown = hasNumber
	case english.IsKind(t.stem, "colour") && t.stem != english.Stem("colour"):
		shown = hasColour
	case english.IsCapitalised(word) && (!capitalisedByPosition(r.tidy, word) || english.IsName(lower)):
		shown = hasName
		t.isName = !date.MatchString("in "+lower) && !english.SmallTalk.Has(t.stem)
	}
	t.value = shown != 0
	return t, shown, true
}

// followSubject keeps track of whom the words are about. After "my" or "I" they are about the speaker.
// They are about another person if that person is the subject of the clause, or owns what follows.
func (r *reader) followSubject(i int, t term) {
	word := r.lower[i]
	switch {
	case english.Speaker.Has(word):
		r.self, r.ofOther, r.hasSubject = true, false, true
	case word == "my" || word == "our":
		next := i + 1
		for english.DescribesPerson.Has(r.at(next)) && !english.IsPerson(english.Stem(r.at(next))) {
			next++
		}
		if !english.IsPerson(english.Stem(r.at(next))) {
			r.self, r.ofOther = true, false
		}
	case english.Conjunction.Has(word):
		r.hasSubject = r.at(i-1) == "me" // "me and Jo" is one subject
	case t.isName && slices.Contains(placeWords, r.at(i-1)) && !strings.HasSuffix(word, "'s"):
		r.hasSubject = true
	case t.isPerson() || t.isName || english.ThirdPerson.Has(word):
		owns := strings.HasSuffix(word, "'s") || r.at(i-1) == "my" && strings.HasSuffix(word, "s") || word == "his" ||
			english.ThirdPerson.Has(word) && word != "her" && word != "him"
		r.ofOther = r.ofOther || owns || !r.hasSubject
		r.hasSubject = true
	case t.stem != "" && !english.DescribesPerson.Has(word):
		r.hasSubject = true
	}
}

var placeWords = strings.Fields("in at to from near visit visiting")

func (r *reader) addName(i int, afterName bool) {
	word := strings.TrimSuffix(r.written[i], "'s")
	if last := len(r.names) - 1; afterName && strings.Contains(r.tidy, r.names[last].text+" "+word) {
		r.names[last].text += " " + word
		return
	}
	isPlace := slices.Contains(placeWords, r.at(i-1)) || r.at(i-1) == "the" && slices.Contains(placeWords, r.at(i-2))
	r.names = append(r.names, name{text: word, isPlace: isPlace})
}

var (
	// A capital says nothing at the start of a sentence, unless a verb follows as it would a name.
	nameAndVerb = regexp.MustCompile(
		`^\p{Lu}\p{Ll}+ (?:\p{Lu}\p{Ll}+ )?(?:now |just |also )?(?:is|was|has|had|will|quit|got|went|bought|said|left|here|` +
			`(?:live|move|like|love|hate|manage|handle|use|charge|owe|studie|teache)[sd]|` +
			`(?:work|own|play|turn|join|want|need|start|visit|prefer|call)(?:s|ed)|runs|leads|says)\b`,
	)
	notAName = regexp.MustCompile(`^\pL+(?:ing|ly|one|body) `)
)

// capitalisedByPosition reports whether word opens the sentence, or a clause after a colon or a dash, with no sign that it is a name.
func capitalisedByPosition(text, word string) bool {
	before, after, _ := strings.Cut(text, word)
	opens := strings.TrimRight(before, ` "“'(*`) == "" || strings.ContainsAny(lastRunes(before, 2), ":–—") ||
		strings.HasSuffix(before, "- ")
	isSubject := nameAndVerb.MatchString(word+after) && !notAName.MatchString(word+after)
	return opens && !isSubject
}
