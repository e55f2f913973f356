package builtin

import (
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
	// points are those of the claim that told of the change, which may be the one before now.
	points int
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
	{3, func(c change) bool { return c.now.cues.ofChange }},
	{2, func(c change) bool { return c.now.cues.ofNews }},
	{5, func(c change) bool { return slices.ContainsFunc(c.message, c.was.isEndedBy) }},

	// Both are about the same thing.
	{enoughPoints, change.fillsSameSlot},
	{8, change.sharesChangeableAttribute},
	{2, func(c change) bool { return slices.ContainsFunc(c.message, c.was.sharesTopic) }},
	{4, func(c change) bool { return slices.ContainsFunc(c.message, c.was.isOnRelatedTopic) }},
	{3, func(c change) bool { return slices.ContainsFunc(c.message, c.was.sharesName) }},
	{3, func(c change) bool { return c.was.sharesWordOrItsStart(c.now) }},
	{2, func(c change) bool { return c.now.tellsOfChange() && c.was.sharesTopic(c.now) }},
	{2, change.endsItsAttribute},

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
	{-1, change.hasFigureWithoutRival},
	{-2, change.offersNothingInItsPlace},
	{-2, func(c change) bool { return c.now.person != "" && !c.was.sharesTopic(c.now) }},
	{-3, func(c change) bool { return c.now.subject != c.fact.Subject }},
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
	case c.now.cues.ofNoChange, c.now.asksToRecall(), c.now.isRequest && !c.now.announces(), c.isOfSomeoneElse(), c.isOfSomethingElse():
		return false
	case c.was.hasKind("allergic") && !c.now.hasKind("allergic"): // too much depends on it for a guess
		return false
	case c.was.isEndedBy(c.now):
		return true
	}
	isAlike := c.hasRivals(areOfOneKind) || c.sharesAttribute(isReplaceable) || c.now.tellsOfChange() && c.was.sharesTopic(c.now)
	return c.now.hasValueUnlike(c.was) && (c.isAnnounced() && isAlike || c.sharesAttribute(hasOneValue) || c.fillsSameSlot())
}

func (c change) isAnnounced() bool { return slices.ContainsFunc(c.message, claim.announces) }

func (c change) isOfSomeoneElse() bool {
	switch c.now.subject {
	case c.fact.Subject:
		return false
	case saved.User:
		return c.sharesAttribute(hasOneValue) || c.now.self && !c.was.sharesTopic(c.now)
	}
	return c.sharesAttribute(hasOneValue) || namesItsSubject.MatchString(c.now.spelt) && !strings.Contains(c.was.spelt, c.now.person)
}

// isOfSomethingElse is true for "choir moved to Thursdays" or "I started choir on Thursdays" after "yoga is on Tuesdays".
func (c change) isOfSomethingElse() bool {
	isLinked := c.was.sharesWordOrItsStart(c.now) || slices.ContainsFunc(c.message, c.was.isOnRelatedTopic) ||
		c.sharesChangeableAttribute() || c.fillsSameSlot() || c.hasRivals(areAlternatives) || c.hasRivals(countTheSame)
	bothNameOne := c.now.isOfThing && (c.was.isOfThing || c.was.attribute != "")
	hasOwnTopic := bringsUpSomething.MatchString(c.now.spelt) || slices.ContainsFunc(c.now.about, func(t term) bool { return !t.isParticular() })
	return !isLinked && (bothNameOne || hasOwnTopic && !c.now.tellsOfChange())
}

func (c change) sharesAttribute(with valueCount) bool {
	return slices.ContainsFunc(c.now.attributes, func(a *attributeRule) bool { return a.count == with && slices.Contains(c.was.attributes, a) })
}

func (c change) sharesChangeableAttribute() bool {
	return c.sharesAttribute(hasOneValue) || c.sharesAttribute(isReplaceable)
}

// fillsSameSlot wants values on both sides, since "my car is dirty" does not change "my car is a Ford".
func (c change) fillsSameSlot() bool {
	hasValue := func(c claim) bool {
		return slices.ContainsFunc(c.terms, term.isParticular) || c.traits.has(hasDate|prefers)
	}
	return c.now.slot != "" && c.now.slot == c.was.slot && (hasValue(c.now) && hasValue(c.was) || c.now.announces())
}

// rivalPair finds two values, one of which could take the place of the other: they fit, and each is in only one of the claims.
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

// endsItsAttribute is true for "I quit my job" after "I work at Tesco".
func (c change) endsItsAttribute() bool {
	return c.was.attribute != "" && c.now.cues.ofEnd && c.now.hasKind(c.was.attribute)
}

func (c change) offersNothingInItsPlace() bool {
	return !c.was.isEndedBy(c.now) && !c.hasRivals(areOfOneKind) && !c.sharesAttribute(hasOneValue)
}

func (c change) hasFigureWithoutRival() bool {
	return slices.ContainsFunc(c.now.values, value.isFigure) && !c.hasRivals(areLikeFigures)
}

// onlyEnds reports whether the claim says that the fact is over, without saying what holds now.
func (c change) onlyEnds() bool {
	return !c.now.hasValueUnlike(c.was) || c.was.isEndedBy(c.now) && c.was.sharesName(c.now) && !c.hasRivals(areNames)
}

// newAndOld returns the pair that is most likely to be the new value and the old, or zero values.
func (c change) newAndOld() (now, was value) {
	for _, fit := range []func(a, b value) bool{bothAre(calendarDay, dayOfWeek, timeOfDay), areNear, bothAre(placeName, firmName, personName), areAlternatives} {
		if now, was, isFound := c.rivalPair(fit); isFound {
			return now, was
		}
	}
	return value{}, value{}
}
