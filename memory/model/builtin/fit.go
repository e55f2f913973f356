package builtin

import (
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/text/english"
)

// fit is how well a statement answers a question. The zero value is no answer at all.
type fit struct {
	score float64
	// sure is true if the statement has every word that matters, said of the right person, and the kind of value asked for.
	sure bool
}

var numberStem = english.Stem("number")

// The weights of a question's terms.
const (
	fullWeight     = 1.0
	lightWeight    = 0.4
	categoryWeight = 0.6
)

// leastGuess is the lowest share of a question's weight that is worth offering as a guess.
const leastGuess = 0.15

func (q question) fit(st statement) fit {
	if st.asks || !q.mayBeAnsweredBy(st) {
		return fit{}
	}
	var matched, total float64
	sure, onTopic, hasAnchor := q.hasValueIn(st), false, false
	if q.ownName {
		matched, total, onTopic, hasAnchor = 1, 1, true, true
	}
	onlyCommonWords := !slices.ContainsFunc(q.terms, func(t askedTerm) bool { return t.isTopical() && !t.category })
	for i, t := range q.terms {
		closeness, wrongPerson := q.closeness(t, st)
		found := closeness >= english.Misspelt
		if !found && (t.isPerson() && closeness == english.Unrelated && st.mentionsPerson() ||
			wrongPerson && english.Personal.Has(t.stem)) {
			return fit{} // it is about somebody else
		}
		weight := t.weight()
		matched += weight * float64(closeness)
		total += weight
		onTopic = onTopic || closeness > 0 && (t.isTopical() || onlyCommonWords)
		hasAnchor = hasAnchor || found
		sure = sure && (found || !wrongPerson && q.canAnswerWithout(i, st))
	}
	if !onTopic || matched < leastGuess*total {
		return fit{}
	}
	return fit{score: matched/total + q.preference(st), sure: sure && hasAnchor}
}

func (t askedTerm) weight() float64 {
	switch {
	case english.Light.Has(t.stem):
		return lightWeight
	case t.category, english.General.Has(t.stem):
		return categoryWeight
	}
	return fullWeight
}

// isTopical reports whether the term says what the question is about.
func (t askedTerm) isTopical() bool {
	return !english.Light.Has(t.stem) && !english.General.Has(t.stem)
}

func (q question) hasOnlyLightWords() bool {
	return !slices.ContainsFunc(q.terms, func(t askedTerm) bool { return !english.Light.Has(t.stem) })
}

// mayBeAnsweredBy rules a statement out by who said it.
func (q question) mayBeAnsweredBy(st statement) bool {
	switch {
	case q.ownName:
		return st.allTraits().has(givesOwnName) && (st.speaker != conversation.Assistant || !st.self)
	case !q.self:
		return true
	case st.speaker == conversation.System:
		return st.traits.has(hasValue)
	case st.speaker == conversation.Assistant && st.self:
		// What the AI says of itself is not about the user.
		return slices.ContainsFunc(q.terms, func(t askedTerm) bool { return t.isTopical() && !english.Personal.Has(t.stem) })
	}
	return true
}

// closeness is that of the statement's best word for t. wrongPerson is true if it has the word only of somebody else.
func (q question) closeness(t askedTerm, st statement) (best english.Closeness, wrongPerson bool) {
	consider := func(said term) {
		c := t.relatives[said.stem]
		if c == english.Unrelated {
			c = english.Resemblance(t.stem, said.stem)
		}
		if c >= english.Misspelt && q.conflictsInPerson(t, said) {
			c, wrongPerson = english.SameTopic, true
		}
		if said.borrowed {
			c = min(c, english.Misspelt) // enough to be sure, and less than the sentence that says it
		}
		best = max(best, c)
	}
	for said := range st.allTerms() {
		consider(said)
	}
	return best, wrongPerson && best < english.Misspelt
}

// conflictsInPerson tells "my sister lives in Rome" from where I live, and "I'm 34" from my son's age.
func (q question) conflictsInPerson(asked askedTerm, said term) bool {
	if q.self {
		// "My wife" does say that I am married.
		return said.ofOther && !said.isName && (!said.isPerson() || english.Personal.Has(asked.stem))
	}
	return (q.ofOther || asked.ofOther && (asked.stem == ageStem || asked.stem == jobStem)) && !said.ofOther
}

// canAnswerWithout reports whether st can answer the question although it lacks term i.
func (q question) canAnswerWithout(i int, st statement) bool {
	t := q.terms[i]
	narrowsNext := i+1 < len(q.terms) && q.terms[i+1].modified
	switch {
	case t.value || t.isPerson():
		return false
	case narrowsNext && t.stem != nameStem:
		// "The password is…" may answer for "the wifi password", and "the bank password" may not.
		head := q.terms[i+1]
		return english.Light.Has(t.stem) && !english.General.Has(t.stem) ||
			slices.ContainsFunc(st.terms, func(said term) bool {
				return said.stem == head.stem && !said.modified && st.traits.has(hasNumber)
			})
	case t.category && t.stem == numberStem:
		return st.traits.has(hasNumber)
	case t.category:
		return q.replacesCategory(t, st)
	}
	return english.Light.Has(t.stem) && !q.hasOnlyLightWords()
}

// replacesCategory reports whether a statement has a word that can stand for the "book" of "what book am i reading":
// a name that is no person's or place's, or a word that the table lacks, straight after the question's own verb.
func (q question) replacesCategory(category askedTerm, st statement) bool {
	for i, said := range st.terms {
		if q.has(said.stem) {
			continue
		}
		namesThing := said.isName && (st.needsContext || !st.traits.has(hasPlace)) && !st.traits.has(givesName|givesOwnName)
		followsVerb := said.modified && q.has(st.terms[i-1].stem) && category.relatives[st.terms[i-1].stem] > english.Unrelated
		if namesThing || followsVerb && !english.IsListed(said.stem) {
			return true
		}
	}
	return false
}

// hasValueIn reports whether the statement holds the kind of value that the question asks for, if it asks for one.
func (q question) hasValueIn(st statement) bool {
	isNew := func(t term) bool { return !q.has(t.stem) }
	switch {
	case q.value.has(hasDate | hasNumber | hasReason):
		return st.traits.has(q.value & (hasDate | hasNumber | hasReason))
	case q.value.has(hasPlace):
		return st.allTraits().has(hasPlace) || slices.ContainsFunc(st.terms, func(t term) bool { return t.isName && isNew(t) })
	case q.value.has(hasName):
		return slices.ContainsFunc(st.terms, func(t term) bool {
			return (t.isName || t.isPerson() || !english.IsKnown(t.stem)) && isNew(t)
		})
	}
	return true
}

// preference favours a statement with a value in it, and what the user said.
func (q question) preference(st statement) (bonus float64) {
	if st.traits.has(q.value) {
		bonus += 0.3
	} else if st.traits.has(hasValue) {
		bonus += 0.05
	}
	if st.traits.has(givesJob) && q.has(jobStem) {
		bonus += 0.2 // "I'm a nurse" names the job, which "I walk to work" does not
	}
	if st.speaker == conversation.Assistant || st.speaker == conversation.System {
		bonus -= 0.1
	}
	return bonus
}
