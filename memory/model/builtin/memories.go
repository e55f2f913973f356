package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/policy/saved"
	"memplay/memory/text/prose"
)

// proposeMemories answers as a real model is asked to, in the user's own words.
func proposeMemories(r memory.WriteRequest) string {
	known := knownFacts(saved.ParseLines(r.Previous))
	var lines []string
	for _, index := range policy.UsersMessages(r) {
		proposals, _ := known.read(r.History[index].Content)
		for _, p := range proposals {
			lines = append(lines, p.Line())
		}
	}
	return cmp.Or(strings.Join(lines, ""), "NONE")
}

// knownFacts are those that a message may change, the oldest first.
type knownFacts []saved.Proposal

// read returns what is to be saved of a message and what that changes, and brings the facts up to date.
func (known *knownFacts) read(text string) (proposals []saved.Proposal, changes []change) {
	const mostKnown = 64
	message := claimsIn(text)
	changes = known.changedBy(message)
	for _, c := range message {
		i := slices.IndexFunc(changes, func(found change) bool { return found.now.text == c.text })
		switch {
		case i >= 0:
			old := changes[i].fact
			*known = slices.DeleteFunc(*known, func(p saved.Proposal) bool { return p == old })
			proposals = append(proposals, saved.Proposal{Subject: old.Subject, Attribute: old.Attribute, Changes: true, Text: c.withoutValuesOf(changes[i].was)})
		case c.isKept && !slices.ContainsFunc(changes, c.onlyRecalls):
			proposals = append(proposals, saved.Proposal{Subject: c.subject, Attribute: cmp.Or(c.attribute, c.topic()), Text: c.text})
		}
	}
	*known = append((*known)[max(0, len(*known)-mostKnown):], proposals...)
	return proposals, changes
}

// changedBy pairs claims with the facts that they make untrue, and takes each claim and each fact once. The surest comes first,
// and any other must give a new value or name the old one.
func (known knownFacts) changedBy(message []claim) (changes []change) {
	for _, c := range known.likelyChanges(message) {
		isTaken := slices.ContainsFunc(changes, func(taken change) bool { return taken.fact == c.fact || taken.now.text == c.now.text })
		if changes == nil || !isTaken && (c.hasRivals(areOfOneKind) || c.was.isEndedBy(c.now) && c.was.sharesName(c.now)) {
			changes = append(changes, c)
		}
	}
	return changes
}

// likelyChanges are in order of their points, and then of how recent the fact is.
func (known knownFacts) likelyChanges(message []claim) (likely []change) {
	for _, fact := range slices.Backward(known) {
		for i, now := range message {
			c := change{now: now, was: claimOf(fact.Text), fact: fact, message: message}
			if c.points = c.score(); c.points < enoughPoints {
				continue
			}
			if i+1 < len(message) && c.onlyEnds() && message[i+1].mayFollowEndOf(c.was) { // as in "gave up Spanish, learning Italian now"
				c.now = message[i+1]
			}
			likely = append(likely, c)
		}
	}
	slices.SortStableFunc(likely, func(a, b change) int { return b.points - a.points })
	return likely
}

// mayFollowEndOf reports whether the claim can say what holds in place of a fact that has just been ended.
func (c claim) mayFollowEndOf(old claim) bool {
	isOfItsOwn := c.slot != "" || c.isOfThing || c.subject != saved.User && c.subject != old.subject || c.attribute != "" && c.attribute != old.attribute
	return c.isKept && (!isOfItsOwn || old.isOnRelatedTopic(c))
}

// onlyRecalls reports whether the claim is about what has just been changed, as "the Corsa went for scrap" is beside "I drive a Yaris now".
func (c claim) onlyRecalls(changed change) bool {
	return changed.was.isEndedBy(c) || slices.ContainsFunc(changed.was.values, func(old value) bool {
		hasAlternative := slices.ContainsFunc(changed.now.values, func(now value) bool { return areAlternatives(now, old) })
		return c.has(old) && !changed.now.has(old) && (old.isFigureOrName() || hasAlternative)
	})
}

// ChangedValue is one that the user has replaced with another. Both are as they were typed.
type ChangedValue struct {
	// Sentence gives the new value.
	Sentence, New, Old string
	// IsSettled is true if the new value still holds at the end, and no fact that holds has the old one.
	IsSettled bool
}

// ChangedValues returns the changes in a user's messages whose old and new values the rules can point to, in order.
func ChangedValues(messages []string) (found []ChangedValue) {
	var known knownFacts
	for _, text := range messages {
		_, changes := known.read(text)
		for _, c := range changes {
			now, was := c.newAndOld()
			v := ChangedValue{Sentence: c.now.withoutValuesOf(c.was), New: asWritten(c.now.text, now.typed), Old: asWritten(c.was.text, was.typed)}
			if v.New != "" && v.Old != "" {
				found = append(found, v)
			}
		}
	}
	for i, v := range found {
		isCurrent := func(p saved.Proposal) bool { return p.Text == v.Sentence }
		hasOld := func(p saved.Proposal) bool { return prose.HasPhrase(p.Text, v.Old) }
		found[i].IsSettled = slices.ContainsFunc(known, isCurrent) && !slices.ContainsFunc(known, hasOld)
	}
	return found
}

// formerValue finds the words with which a change names what it replaces.
var formerValue = regexp.MustCompile(`(?i),? ?\b(?:from|instead of|not|rather than|no longer|left|sold|traded(?: in)?|swapped|ditched|quit|no more|was) ` +
	`(?:(?:the|my|our|on|in|at) )?([\pL\d$£€:]+(?: [\pL\d]+)??)(?:\b(?: (?:and|for) )| to | ?[,.!]|$)`)

// withoutValuesOf is the claim's text, less a phrase such as "from Leeds" that only names an older claim's value.
func (c claim) withoutValuesOf(old claim) string {
	for _, at := range formerValue.FindAllStringSubmatchIndex(c.text, -1) {
		rest := strings.TrimSpace(c.text[:at[0]] + c.text[at[3]:])
		if saved.SharedWords(c.text[at[2]:at[3]], old.text) > 0 && claimOf(rest).hasValueUnlike(old) {
			return strings.TrimPrefix(strings.TrimLeft(rest, ", "), "and ")
		}
	}
	return c.text
}
