package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory/text/english"
)

// People give these without saying the word: "I'm 34", "my wife is Anna", "she's a welder", "I'm from Ohio".
var (
	ageStem      = english.Stem("age")
	nameStem     = english.Stem("name")
	heightStem   = english.Stem("height")
	jobStem      = english.Stem("job")
	hometownStem = english.Stem("hometown")
	liveStem     = english.Stem("live")
)

var (
	beWords   = strings.Fields("i'm am is are was he's she's they're it's be as")
	ageNumber = regexp.MustCompile(`^(?:\d\d?(?:th|st|nd|rd|[fm])?|\pL+)$`)
	height    = regexp.MustCompile(`^[4-7](?:'|ft)\d*$`)
	jobEnding = regexp.MustCompile(`...(?:er|or|ist|cian|ant)$`)
)

// noteImplied adds what term t, which is word i, gives by its place in the sentence.
func (r *reader) noteImplied(i int, t term) {
	imply := func(stem string, shown trait, ofOther bool) {
		r.implied = append(r.implied, term{stem: stem, ofOther: ofOther})
		r.traits |= shown
	}
	before, twoBefore := r.at(i-1), r.at(i-2)
	afterPerson := func(i int) bool { return r.at(i-1) != "" && english.IsPerson(english.Stem(r.at(i-1))) }
	switch {
	case r.isAge(i, t):
		imply(ageStem, givesAge, t.ofOther || afterPerson(i) || r.at(i+2) == "old" && before == "a" && !slices.Contains(beWords, twoBefore))
	case r.isJob(i):
		imply(jobStem, givesJob, t.ofOther)
	case height.MatchString(r.lower[i]):
		imply(heightStem, hasNumber, t.ofOther)
	case t.isName && english.IntroducesSelf(r.lower, i):
		if !english.IsKind(t.stem, "nationality") && !strings.HasSuffix(r.lower[i], "'s") {
			r.traits |= givesOwnName
		}
	case t.isName && (afterPerson(i) || before == "is" && afterPerson(i-1) || before == "are" && afterPerson(i-1) ||
		r.at(i+1) == "is" && r.at(i+2) == "my"):
		imply(nameStem, givesName, true)
	case before == "from" && (t.isName || slices.Contains(beWords, twoBefore) || twoBefore == "" || twoBefore == "originally"),
		before == "in" && twoBefore == "born":
		imply(hometownStem, givesHome, t.ofOther)
	case t.isName && before == "in" && slices.Contains(beWords, twoBefore):
		imply(liveStem, givesHome, t.ofOther)
	}
}

func (r *reader) isAge(i int, t term) bool {
	word, before, next := r.lower[i], r.at(i-1), r.at(i+1)
	if !t.value || t.isName || !ageNumber.MatchString(word) || !english.NumberWord.Has(word) && (word[0] < '0' || word[0] > '9') {
		return false
	}
	if r.at(i+2) == "old" || next == "yo" || next == "birthday" ||
		strings.HasPrefix(before, "turn") || before == "aged" || before == "age" {
		return true
	}
	if before == "only" || before == "now" || before == "nearly" || before == "almost" {
		before = r.at(i - 2)
	}
	_, _, counted := r.termAt(min(i+1, len(r.lower)-1))
	saysWhen := date.MatchString(next) || next == "next" || next == "last"
	countsSomething := counted && next != "" && !saysWhen && !english.NumberWord.Has(next)
	describesSomeone := slices.Contains(beWords, before) || strings.HasSuffix(before, "s") && english.IsPerson(english.Stem(before))
	return describesSomeone && !countsSomething && (t.ofOther || before == "i'm" || before == "am" || before == "be" || r.needsContext)
}

// isJob accepts the last word of "is a welder" and "as a marine biologist".
func (r *reader) isJob(i int) bool {
	word := r.lower[i]
	for article := i - 1; article >= max(1, i-3); article-- {
		if (r.at(article) == "a" || r.at(article) == "an") && slices.Contains(beWords, r.at(article-1)) {
			stem := english.Stem(word)
			return english.IsKind(stem, "job") || jobEnding.MatchString(word) && !english.IsListed(stem)
		}
	}
	return false
}
