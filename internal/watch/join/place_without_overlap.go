package join

import (
	"slices"

	"memplay/memory"
)

// placeWithoutOverlap takes a request that repeats no answer of any candidate.
func (r *request) placeWithoutOverlap(candidates []*conversation) Placement {
	switch summarised := r.summarisedAmong(candidates); {
	case len(summarised) == 1:
		return r.asRequest(summarised[0])
	case len(summarised) > 1:
		return r.asNew(remarkAmbiguous, summarised[0].id, summarised[1].id)
	}
	if c := r.mostQuoted(candidates); c != nil {
		return r.asSideCall(overlap{conversation: c, from: nowhere})
	}
	if r.isCertain() && len(candidates) > 0 {
		return r.placeInNamed(candidates[0])
	}
	if slices.ContainsFunc(r.answers(), func(i int) bool { return i < r.lastSaid() }) {
		return r.asNew(remarkUnseen)
	}
	return r.asNew("")
}

// placeInNamed takes the request for the next turn, unless it has the last input again. It then asks for another answer,
// or else one of the two calls only checks or labels that input.
func (r *request) placeInNamed(c *conversation) Placement {
	repeatsInput, hasSameSetup := r.sent[r.lastSaid()].key == c.messages[c.end()-1].key, r.setup == setupOfCall(c.last)
	switch {
	case !repeatsInput, hasSameSetup && c.answerBeforeLast() != nowhere: // later in a conversation, people do repeat themselves
		return r.asRequest(r.goingOnFrom(c, c.end()))
	case !hasSameSetup && r.soundsLikeSideCall(c):
		return r.asSideCall(overlap{conversation: c, from: nowhere})
	}
	return r.asRequest(r.goingOnFrom(c, c.answerBeforeLast()))
}

// goingOnFrom returns the overlap of a request that has none of a conversation's answers, and is known to follow the one at an index.
// It may still have earlier inputs, before its own.
func (r *request) goingOnFrom(c *conversation, from int) overlap {
	o := overlap{conversation: c, from: from, matches: make([]match, r.lastSaid())}
	o.alignBefore(r.sent, len(o.matches), from+1)
	isNew := func(m match) bool { return m.index == nowhere || !m.isExact }
	for len(o.matches) > 0 && isNew(o.matches[len(o.matches)-1]) {
		o.matches = o.matches[:len(o.matches)-1]
	}
	return o
}

// summarisedAmong returns the conversations whose newest summary the request holds in place of every answer.
func (r *request) summarisedAmong(candidates []*conversation) (overlaps []overlap) {
	for _, c := range candidates {
		fresh := slices.DeleteFunc(slices.Clone(c.summaries), func(w possibleSummary) bool { return !w.isFresh })
		// A short text in what the user has just said is no evidence.
		if w, i, found := r.summaryAmong(fresh, func(int) bool { return true }); found && (i < r.lastSaid() || w.answer.isDistinctive()) {
			overlaps = append(overlaps, r.goingOnFrom(c, c.end()))
		} else if r.holdsRequestedSummaryOf(c) {
			overlaps = append(overlaps, r.goingOnFrom(c, c.answerBeforeLast()))
		}
	}
	return overlaps
}

// holdsRequestedSummaryOf reports whether a conversation's last turn asked for a summary, which the request has without that turn.
func (r *request) holdsRequestedSummaryOf(c *conversation) bool {
	input, answer := c.messages[c.end()-1], c.messages[c.end()]
	if c.Transcript.Turns() < 2 || input.Role != memory.User || !answer.isDistinctive() {
		return false
	}
	holds := func(said *message) bool {
		return slices.ContainsFunc(r.sent, func(m *message) bool { return m.holds(said) })
	}
	return holds(answer) && !holds(input) && input.speaksOfSummary()
}
