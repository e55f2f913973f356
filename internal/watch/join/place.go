package join

import (
	"slices"

	"memplay/internal/recording"
	"memplay/memory"
)

// These are stored with the first request of a conversation that holds history.
const (
	remarkAmbiguous = "Its history fits more than one conversation, so it starts a new one. " + remarkHeader
	remarkUnlike    = "Its history is partly that of another conversation, and partly not, so it starts a new one. " +
		"It may be an edit of that one. " + remarkHeader
	remarkUnseen = "It holds history that was not seen before, so this conversation may have begun earlier."
	remarkHeader = "An X-Memplay-Session header would settle it."
)

// placeByOverlap takes the best overlap first.
func (r *request) placeByOverlap(overlaps []overlap) Placement {
	best := overlaps[0]
	if !r.isCertain() && !best.isConvincing() {
		return r.asNew(remarkUnlike, best.id)
	}
	if !best.goesOnFromEnd() {
		return r.placeBeforeEnd(best)
	}
	for _, other := range overlaps[1:] {
		if betterFirst(best, other) == 0 && !best.saysTheSameAs(other.conversation) {
			return r.asNew(remarkAmbiguous, best.id, other.id)
		}
	}
	if !r.bringsSomething(best) {
		return r.asAside(best)
	}
	return r.asRequest(best)
}

func (c *conversation) saysTheSameAs(other *conversation) bool {
	return slices.EqualFunc(c.messages, other.messages, func(a, b *message) bool { return a.key == b.key })
}

// bringsSomething reports whether an input or a tool's result follows the overlap.
func (r *request) bringsSomething(o overlap) bool {
	rest := r.sent[len(o.matches):]
	return hasRole(rest, memory.User) || hasRole(rest, memory.Tool)
}

// placeBeforeEnd takes a request that goes on from an earlier answer than the last.
// What came after that answer is taken back only on good evidence, because a new conversation loses nothing.
func (r *request) placeBeforeEnd(o overlap) Placement {
	switch {
	case r.asksAgain(o), r.setsAside(o):
		return r.asRequest(o)
	case r.looksBack(o):
		return r.asAside(o)
	case r.Conversation != "":
		return r.asRequest(o)
	}
	return r.asNew(remarkUnlike, o.id)
}

// asksAgain reports whether the request wants another answer to the conversation's last input.
func (r *request) asksAgain(o overlap) bool {
	said := slices.DeleteFunc(slices.Clone(r.sent[len(o.matches):]), func(m *message) bool { return m.Role == memory.System })
	return slices.EqualFunc(said, o.messages[o.from+1:o.end()], func(a, b *message) bool { return a.key == b.key })
}

// setsAside reports whether what came after the overlap turns out to have been no part of the conversation:
// an answer that was stopped, a request for the summary that this one holds, or calls under other instructions.
func (r *request) setsAside(o overlap) bool {
	var later []*recording.Call
	for _, call := range o.Calls {
		if call.Kind == recording.Request && call.Sent.At > o.from {
			later = append(later, call)
		}
	}
	_, _, holdsItsAnswer := r.summaryAmong([]writer{o.lastAsWriter()}, func(i int) bool { return r.isOwnText(o, i) })
	if len(later) == 1 && (o.last.Stopped || holdsItsAnswer) {
		return true
	}
	hasSameInstructions := func(call *recording.Call) bool { return instructionsOf(call) == r.instructions() }
	before := o.RequestFor(o.from)
	return before != nil && hasSameInstructions(before) && !slices.ContainsFunc(later, hasSameInstructions) && r.bringsSomething(o)
}

// looksBack reports whether the request is about earlier messages, as a summariser's is, and does not go on from them.
func (r *request) looksBack(o overlap) bool {
	if !r.bringsSomething(o) {
		return true
	}
	// A request that goes on from the answer to such a call shows that it was no aside after all.
	for _, m := range r.sent[len(o.matches):] {
		if m.Role == memory.Assistant && slices.ContainsFunc(o.writers, func(w writer) bool { return w.answer.key == m.key }) {
			return false
		}
	}
	before := o.RequestFor(o.from)
	return r.sent[r.lastSaid()].speaksOfSummary() || before != nil && instructionsOf(before) != r.instructions()
}

// placeWithoutOverlap takes a request that repeats no answer of any candidate.
func (r *request) placeWithoutOverlap(candidates []*conversation) Placement {
	switch summarised := r.summarisedAmong(candidates); {
	case len(summarised) == 1:
		return r.asRequest(summarised[0])
	case len(summarised) > 1:
		return r.asNew(remarkAmbiguous, summarised[0].id, summarised[1].id)
	}
	if c := r.mostQuoted(candidates); c != nil {
		return r.asAside(overlap{conversation: c, from: nowhere})
	}
	if r.isCertain() && len(candidates) > 0 {
		return r.asRequest(r.goingOnFrom(candidates[0], candidates[0].end()))
	}
	if slices.ContainsFunc(r.answers(), func(i int) bool { return i < r.lastSaid() }) {
		return r.asNew(remarkUnseen)
	}
	return r.asNew("")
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
	// A request that is the same as the only one so far asks for another answer to it.
	if c.Transcript.Requests() == 1 && c.last.Digest == r.Digest {
		o.from, o.matches = nowhere, nil
	}
	return o
}

// summarisedAmong returns the conversations whose newest summary the request holds in place of every answer.
func (r *request) summarisedAmong(candidates []*conversation) (overlaps []overlap) {
	for _, c := range candidates {
		fresh := slices.DeleteFunc(slices.Clone(c.writers), func(w writer) bool { return !w.isFresh })
		// A short text in what the user has just said is no evidence.
		if w, i, found := r.summaryAmong(fresh, func(int) bool { return true }); found && (i < r.lastSaid() || w.answer.isDistinctive()) {
			overlaps = append(overlaps, r.goingOnFrom(c, c.end()))
		} else if r.holdsRequestedSummaryOf(c) {
			overlaps = append(overlaps, r.goingOnFrom(c, c.findBefore(c.end()-1, func(m *message) bool { return m.Role == memory.Assistant })))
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
