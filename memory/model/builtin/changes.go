package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory/policy/saved"
)

// change is the guess that a claim makes a known fact untrue.
type change struct {
	now, was claim
	fact     saved.Proposal
	// message has all that was said with the claim.
	message []claim
	points  int
}

// enoughPoints is high, because a true fact that is closed costs more than a stale one that stays.
const enoughPoints = 13

// signs count for or against a change. Their points were fitted to testdata/people-tuning.jsonl.
var signs = []struct {
	points int
	shows  func(change) bool
}{
	// The user says that something has changed.
	{3, change.isAnnounced},
	{3, func(c change) bool { return c.now.words.ofChange }},
	{2, func(c change) bool { return c.now.words.ofNews }},
	{3, func(c change) bool { return slices.ContainsFunc(c.message, c.was.isEndedBy) }},

	// Both are about the same thing.
	{enoughPoints, change.fillsSameSlot},
	{8, func(c change) bool { return c.sharesAttribute(hasOneValue) || c.sharesAttribute(isReplaceable) }},
	{2, func(c change) bool { return slices.ContainsFunc(c.message, c.was.sharesTopic) }},
	{4, func(c change) bool { return slices.ContainsFunc(c.message, c.was.isOnRelatedTopic) }},
	{3, func(c change) bool { return slices.ContainsFunc(c.message, c.was.sharesName) }},
	{3, func(c change) bool { return c.was.sharesWordOrItsStart(c.now) }},

	// Each has a value that could take the place of the other's.
	{10, rivals(bothAre(calendarDay, dayOfWeek))},
	{7, rivals(bothAre(timeOfDay))},
	{7, rivals(areNear)},
	{5, rivals(countTheSame)},
	{1, rivals(areNames)},
	{3, rivals(bothAre(placeName, personName))},
	{4, rivals(bothAre(firmName))},
	{4, rivals(areAlternatives)},

	// They are about different things.
	{-3, rivals(countDifferentThings)},
	{-3, change.hasFigureWithoutRival},
	{-2, func(c change) bool { return !c.was.isEndedBy(c.now) && !c.hasRivals(areOfOneKind) }},
	{-2, func(c change) bool { return c.now.person != "" && !c.was.sharesTopic(c.now) }},
	{-1, func(c change) bool { return c.now.subject != c.fact.Subject }},
}

// score is 0 for what cannot be a change.
func (c change) score() (sum int) {
	if !c.isPossible() {
		return 0
	}
	for _, sign := range signs {
		if sign.shows(c) {
			sum += sign.points
		}
	}
	return sum
}

// isPossible wants the two to have something in common, and a word that tells of a change, unless there can be only one value.
func (c change) isPossible() bool {
	switch {
	case c.now.words.leaveFacts, c.now.isRequest && !c.now.announces(), c.isOfSomeoneElse(), c.isOfSomethingElse():
		return false
	case c.was.isEndedBy(c.now):
		return true
	}
	isAlike := c.hasRivals(areOfOneKind) || c.sharesAttribute(isReplaceable) || c.now.tellsOfChange() && c.was.sharesTopic(c.now)
	return c.now.hasValueUnlike(c.was) && (c.isAnnounced() && isAlike || c.sharesAttribute(hasOneValue) || c.fillsSameSlot())
}

func (c change) isAnnounced() bool { return slices.ContainsFunc(c.message, claim.announces) }

var namesItsSubject = regexp.MustCompile(`^(?:the|my|our) `)

func (c change) isOfSomeoneElse() bool {
	switch c.now.subject {
	case c.fact.Subject:
		return false
	case saved.User:
		return c.sharesAttribute(hasOneValue) || c.now.self && !c.was.sharesTopic(c.now)
	}
	return c.sharesAttribute(hasOneValue) || namesItsSubject.MatchString(c.now.spelt) && !strings.Contains(c.was.spelt, c.now.person)
}

// isOfSomethingElse is true for "the meeting moved to 9 June" after "my birthday is 3 May".
func (c change) isOfSomethingElse() bool {
	return c.was.slot != "" && c.was.slot != c.now.slot && namesItsSubject.MatchString(c.now.spelt) && !c.was.isOnRelatedTopic(c.now)
}

func (c change) sharesAttribute(with valueCount) bool {
	return slices.ContainsFunc(c.now.attributes, func(a *attributeRule) bool { return a.count == with && slices.Contains(c.was.attributes, a) })
}

// fillsSameSlot wants values on both sides, since "my car is dirty" does not change "my car is a Ford".
func (c change) fillsSameSlot() bool {
	hasValue := func(c claim) bool {
		return slices.ContainsFunc(c.terms, term.isParticular) || c.traits.has(hasDate|prefers)
	}
	return c.now.slot != "" && c.now.slot == c.was.slot && (hasValue(c.now) && hasValue(c.was) || c.now.announces())
}

// rivalPair finds a value of each claim that the other lacks, such that the two fit.
func (c change) rivalPair(fit func(a, b value) bool) (now, was value, isFound bool) {
	for _, now := range c.now.values {
		for _, was := range c.was.values {
			if fit(now, was) && !c.was.has(now) && !c.now.has(was) {
				return now, was, true
			}
		}
	}
	return now, was, false
}

func (c change) hasRivals(fit func(a, b value) bool) bool {
	_, _, isFound := c.rivalPair(fit)
	return isFound
}

func rivals(fit func(a, b value) bool) func(change) bool {
	return func(c change) bool { return c.hasRivals(fit) }
}

func (c change) hasFigureWithoutRival() bool {
	return slices.ContainsFunc(c.now.values, value.isFigure) && !c.hasRivals(areLikeFigures)
}

// onlyEnds reports whether the claim says that the fact is over, without saying what holds now.
func (c change) onlyEnds() bool {
	return !c.now.hasValueUnlike(c.was) || c.was.isEndedBy(c.now) && c.was.sharesName(c.now) && !c.hasRivals(areNames)
}

// changedValues returns the pair that is most likely to be the new value and the old.
func (c change) changedValues() (now, was value, isFound bool) {
	for _, fit := range []func(a, b value) bool{bothAre(calendarDay, dayOfWeek, timeOfDay), areNear, bothAre(placeName, firmName, personName), areAlternatives} {
		if now, was, isFound = c.rivalPair(fit); isFound {
			break
		}
	}
	return now, was, isFound
}
