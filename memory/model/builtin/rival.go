package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/policy/saved"
	"memplay/memory/text/english"
)

// Word matching cannot tell what a correction corrects, or whom "he" means. So where a second statement may be the answer,
// the model quotes both.

// rivalOf returns a statement that may answer the question in place of the best, or nil.
// It prefers one that has a word of the best, and else takes the latest.
func (q question) rivalOf(best statement, statements []statement) *statement {
	original := slices.IndexFunc(statements, func(st statement) bool { return st.text == best.text })
	hasOnlyPronoun := q.hasOnlyPronoun()
	mayBeMeantInstead := func(st statement) bool {
		return hasOnlyPronoun && st.subject() != best.subject() && (q.fit(st).score > 0 || wasAskedAbout(st.subject(), statements))
	}
	var latest *statement
	for i, st := range slices.Backward(statements) {
		isOther := st.text != best.text && st.sentence != best.context && !st.asks && !st.echo
		if !isOther || st.speaker != best.speaker || st.speaker != conversation.User {
			continue
		}
		revises := i > original && mayRevise(st, best)
		if revises && sharesWord(st, best) {
			return &statements[i]
		}
		if latest == nil && (revises || mayBeMeantInstead(st)) {
			latest = &statements[i]
		}
	}
	return latest
}

// hasOnlyPronoun reports whether the question is about a "he" or a "she" that it does not name.
func (q question) hasOnlyPronoun() bool {
	return heOrShe.MatchString(q.text) && !slices.ContainsFunc(q.terms, func(t askedTerm) bool { return t.isName })
}

// wasAskedAbout reports whether the user's question before this one has a word.
func wasAskedAbout(stem string, statements []statement) bool {
	for _, st := range slices.Backward(statements) {
		if st.asks && st.speaker == conversation.User && st.part != memory.PartInput {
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
	aside      = regexp.MustCompile(`(?i)^\W*(?:sorry|well|wait|hang on|hm+|erm?)\W+i (?:was|am|have|had|need|must) |\b(?:can'?t|cannot) wait\b`)
	refersBack = regexp.MustCompile(`(?i)\b(?:it|its|that|him|them)\b`)
	ownSubject = regexp.MustCompile(`(?i)\b(?:my|our) (\pL+) (?:is|are|was|has)\b|\b(?:my|our) (\pL+)'s\b`)
)

// mayRevise reports whether a later statement may have changed what an earlier one says.
func mayRevise(later, earlier statement) bool {
	if layer := policy.LayerOf(later.part); layer != nil && layer.IsAcrossChats && !later.needsContext { // its neighbours may be from other chats
		now, was := claimOf(later.text), claimOf(earlier.text)
		return change{now: now, was: was, fact: saved.Proposal{Subject: was.subject}, message: []claim{now}}.score() >= enoughPoints
	}
	return soundsLikeRevision(later, earlier) && !isAboutAnotherThing(later, earlier)
}

// isAboutAnotherThing is true for "rent went up to 900" after "my name is Priya". It is slow, so ask it last.
func isAboutAnotherThing(later, earlier statement) bool {
	if sharesWord(later, earlier) || later.traits.has(earlier.traits&hasValue) {
		return false
	}
	now := claimOf(later.text)
	return now.isOfThing && !claimOf(earlier.text).isOnRelatedTopic(now)
}

func soundsLikeRevision(later, earlier statement) bool {
	if saysItCorrects(later, earlier) {
		return true
	}
	if own := ownSubject.FindStringSubmatch(later.tidy); own != nil && !earlier.hasWord(english.Stem(strings.ToLower(own[1]+own[2]))) {
		return false
	}
	var (
		isRelated    = sharesWord(later, earlier)
		hasLikeValue = later.traits.has(earlier.traits & (hasNumber | hasDate | hasColour))
		hasLikeName  = later.traits.has(earlier.traits & hasName)
		leansOnIt    = refersBack.MatchString(later.tidy)
		isBareValue  = hasLikeValue && len(later.terms) <= 3 && !later.firstPerson
	)
	switch {
	case replacesValue(later, earlier):
		return true
	case showsChange.MatchString(later.tidy):
		return isRelated || isBareValue || leansOnIt && (hasLikeValue || hasLikeName)
	}
	return leansOnIt && (hasLikeValue && isRelated || later.traits.has(earlier.traits&hasColour))
}

// saysItCorrects passes over an apology or a pause that is followed by the speaker's own doings, as in "Sorry, I was making tea".
func saysItCorrects(later, earlier statement) bool {
	isMarked := func(text string) bool { return takesBack.MatchString(text) }
	if !isMarked(later.tidy) && !isMarked(later.text) {
		return false
	}
	isAside := aside.MatchString(later.tidy) && !isMarked(aside.ReplaceAllString(later.tidy, "x"))
	return !isAside || sharesWord(later, earlier) || later.traits.has(earlier.traits&(hasNumber|hasDate|hasColour))
}

// replacesValue reports whether a later statement has a value of the earlier one beside a new one, as in "york, not leeds".
func replacesValue(later, earlier statement) bool {
	isOld := func(t term) bool { return t.value && earlier.hasWord(t.stem) && t.stem != later.subject() }
	isNew := func(t term) bool { return t.value && !earlier.hasWord(t.stem) }
	return slices.ContainsFunc(later.terms, isOld) && slices.ContainsFunc(later.terms, isNew)
}

func sharesWord(a, b statement) bool {
	return slices.ContainsFunc(a.terms, func(t term) bool { return b.hasWord(t.stem) })
}

// hasWord is false for a word that says little.
func (st statement) hasWord(stem string) bool {
	return !english.Light.Has(stem) && !english.General.Has(stem) && slices.ContainsFunc(st.terms, func(t term) bool { return t.stem == stem })
}
