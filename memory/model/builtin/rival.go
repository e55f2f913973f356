package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/model/builtin/english"
)

// Word matching cannot tell what a correction corrects, or whom "he" means. So where a second statement may be the answer,
// the model quotes both.

// rivalOf returns a statement that may answer the question in place of the best, or nil.
func (q question) rivalOf(best statement, statements []statement) *statement {
	original := slices.IndexFunc(statements, func(st statement) bool { return st.text == best.text })
	hasOnlyPronoun := q.hasOnlyPronoun()
	mayBeMeantInstead := func(st statement) bool {
		return hasOnlyPronoun && st.subject() != best.subject() && (q.fit(st).score > 0 || wasAskedAbout(st.subject(), statements))
	}
	for i, st := range slices.Backward(statements) {
		if st.text == best.text || st.sentence == best.context || st.asks || st.echo || st.speaker != best.speaker || st.speaker != memory.User {
			continue
		}
		if mayBeMeantInstead(st) || i > original && mayRevise(st, best) {
			return &statements[i]
		}
	}
	return nil
}

// hasOnlyPronoun reports whether the question is about a "he" or a "she" that it does not name.
func (q question) hasOnlyPronoun() bool {
	return heOrShe.MatchString(q.text) && !slices.ContainsFunc(q.terms, func(t askedTerm) bool { return t.isName })
}

// wasAskedAbout reports whether the user's question before this one has a word.
func wasAskedAbout(stem string, statements []statement) bool {
	for _, st := range slices.Backward(statements) {
		if st.asks && st.speaker == memory.User && st.part != memory.PartInput {
			return slices.ContainsFunc(st.terms, func(t term) bool { return t.stem == stem })
		}
	}
	return false
}

// subject is the stem of the first name or person that the statement or its context has, or else of its first word.
func (st statement) subject() string {
	terms := st.terms
	if st.context != nil {
		terms = slices.Concat(st.context.terms, terms)
	}
	if len(terms) == 0 {
		return ""
	}
	return terms[max(0, slices.IndexFunc(terms, func(t term) bool { return t.isName || t.isPerson() }))].stem
}

var (
	// takesBack is said only of something that was said before, and showsChange also of other things.
	takesBack = regexp.MustCompile(`(?i)^\*|\*$|^\W*(?:nah|nope|no|well|erm?|hm+|jk)\b|\b(?:kidding|joking|mix(?:ed)? \pL* ?up|why i said|transferred|ditched|` +
		`upgraded|extended|traded|(?:up|down) to|actually|correction|typo|autocorrect|oops|whoops|sorry|my bad|my mistake|mistaken|scratch|` +
		`scrap|ignore|forget (?:that|what)|never ?mind|meant?|make (?:that|it)|instead|after all|in the end|turns out|(?:was|got it|got that) wrong|` +
		`second thoughts?|should (?:say|be|have said)|change of plan|changed (?:my|our)|wait|hang on|no longer|any ?more|tell a lie|misread|` +
		`misremembered|update|these days|nowadays|more like|switched|swapped|renamed|rescheduled|replaced)\b`)
	showsChange = regexp.MustCompile(`(?i)\b(?:not|no|now|but|so|new|rather|left|quit|gave up|over|moved?|changed?|pushed|put|went|gone|sold|` +
		`dropped|cancell?ed|postponed|only|really|though|up|down)\b|n't\b`)
	refersBack = regexp.MustCompile(`(?i)\b(?:it|its|that|him|them)\b`)
	ownSubject = regexp.MustCompile(`(?i)\b(?:my|our) (\pL+) (?:is|are|was|has)\b|\b(?:my|our) (\pL+)'s\b`)
)

// mayRevise reports whether a later statement may have changed what an earlier one says.
func mayRevise(later, earlier statement) bool {
	isShared := func(t term) bool {
		isInEarlier := slices.ContainsFunc(earlier.terms, func(said term) bool { return said.stem == t.stem })
		return isInEarlier && !english.Light.Has(t.stem) && !english.General.Has(t.stem)
	}
	if own := ownSubject.FindStringSubmatch(later.tidy); own != nil && !isShared(term{stem: english.Stem(strings.ToLower(own[1] + own[2]))}) &&
		!takesBack.MatchString(later.tidy) {
		return false
	}
	sharesWord, changes := slices.ContainsFunc(later.terms, isShared), showsChange.MatchString(later.tidy)
	hasLikeValue := later.traits.has(earlier.traits & (hasNumber | hasDate | hasColour))
	leansOnEarlier := refersBack.MatchString(later.tidy)
	replacesValue := slices.ContainsFunc(later.terms, func(t term) bool { return t.value && isShared(t) && t.stem != later.subject() }) &&
		slices.ContainsFunc(later.terms, func(t term) bool { return t.value && !isShared(t) })
	isBareValue := len(later.terms) <= 3 && !later.firstPerson
	return takesBack.MatchString(later.tidy) || takesBack.MatchString(later.text) || replacesValue ||
		changes && (sharesWord || hasLikeValue && isBareValue || leansOnEarlier && (hasLikeValue || later.traits.has(earlier.traits&hasName))) ||
		hasLikeValue && sharesWord && leansOnEarlier
}
