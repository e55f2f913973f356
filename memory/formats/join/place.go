package join

import (
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// These are stored with the first request of a conversation that holds history.
const (
	remarkAmbiguous = "Its history fits more than one conversation, so it starts a new one. " + remarkName
	remarkUnlike    = "Its history is partly that of another conversation, and partly not, so it starts a new one. " +
		"It may be an edit of that one. " + remarkName
	remarkName = "An X-Memplay-Session header, or a session's id in a log, would settle it."
)

// RemarkUnseen is stored with one whose history is no known conversation's.
const RemarkUnseen = "It holds history that was not seen before, so this conversation may have begun earlier."

// placeByOverlap takes the best overlap first.
func (r *request) placeByOverlap(overlaps []overlap) Placement {
	best := overlaps[0]
	if !r.isCertain() && !best.isConvincing() {
		return r.placeByWeakOverlap(best)
	}
	isAmbiguous := func(other overlap) bool {
		return betterFirst(best, other) == 0 && !best.saysTheSameAs(other.tracked)
	}
	switch rival := slices.IndexFunc(overlaps, isAmbiguous); {
	case best.resumes > 0 && best.hasBeenLeftBehind() && r.Conversation == "":
		return r.asNew(remarkUnlike, best.id)
	case !r.isShapedLikeTurn(best):
		return r.asSideCall(r.leastServedOf(overlaps))
	case !best.goesOnFromEnd():
		return r.placeBeforeEnd(best)
	case rival >= 0:
		return r.asNew(remarkAmbiguous, best.id, overlaps[rival].id)
	}
	return r.asRequest(best)
}

// placeByWeakOverlap takes a request that may have an answer of a conversation by chance.
func (r *request) placeByWeakOverlap(o overlap) Placement {
	if p := r.placeWithoutOverlap(r.candidates(r.keysOfTexts)); p.Conversation != "" {
		return p
	}
	return r.asNew(remarkUnlike, o.id)
}

// leastServedOf picks, among the overlaps that are as good as the first, a conversation that has not had this very call.
func (r *request) leastServedOf(overlaps []overlap) overlap {
	isDue := func(o overlap) bool { return betterFirst(overlaps[0], o) == 0 && o.countOf(r.Digest) == 0 }
	return overlaps[max(0, slices.IndexFunc(overlaps, isDue))]
}

// isShapedLikeTurn reports whether a request is to be taken for a turn before any later one has gone on from it.
func (r *request) isShapedLikeTurn(o overlap) bool {
	input := r.sent[r.lastSaid()]
	switch {
	case r.IsCompaction, !r.hasNewInput(o):
		return false
	case input.Role == conversation.Tool, r.holdsNewSummary(o):
		return true
	case len(input.letters()) >= shortestLoneQuote && r.known.anyHolds(leftBehindKey(input)):
		return false
	}
	recent := o.setupsUpTo(o.from, 3)
	before := recent[0]
	isHandOver := r.setup.hasTools && before.hasTools && r.setup.model == before.model
	changesEveryTurn := len(recent) == 3 && !recent[0].isLike(recent[1]) && !recent[1].isLike(recent[2])
	// A window may have cut the instructions off, or a chained request may not repeat them.
	onlyLacksInstructions := !r.setup.hasInstructions() && r.setup.model == before.model && (r.Continues != "" || !r.isFarShorterThan(o.said[o.from]))
	return r.setup.isLike(before) || r.known.isKnownForTurns(r.setup) || isHandOver || changesEveryTurn || onlyLacksInstructions
}

// hasNewInput reports whether an input or a tool's result follows the overlap.
func (r *request) hasNewInput(o overlap) bool {
	rest := r.sent[len(o.matches):]
	return hasRole(rest, conversation.User) || hasRole(rest, conversation.Tool)
}

// holdsNewSummary reports whether the request's own texts have the answer to a call that was made since the overlap's request.
func (r *request) holdsNewSummary(o overlap) bool {
	w, _, found := r.summaryAmong(o.possibleSummaries(), func(i int) bool { return r.isOwnText(o, i) })
	return found && w.isFresh && len(w.answer.letters()) >= shortestLoneQuote
}

// hasBeenLeftBehind reports whether the conversation has gone on for more than one request since a branch parted from it.
func (o *overlap) hasBeenLeftBehind() bool { return len(o.requestsNotIn(o.said)) > 1 }

// requestsNotIn lists the conversation's requests whose answers some messages lack.
func (c *tracked) requestsNotIn(said []*conversation.Message) (calls []*recording.Call) {
	for _, call := range c.Calls {
		if at := call.Sent.At; call.Kind == recording.Request && (at >= len(said) || said[at].Sent != call.Sent) {
			calls = append(calls, call)
		}
	}
	return calls
}

// placeBeforeEnd takes a request that goes on from an earlier answer than the last. That answer was given to this conversation,
// so the last turn is taken back. More are taken back only on good evidence, because a new conversation loses nothing.
func (r *request) placeBeforeEnd(o overlap) Placement {
	later := o.requestsNotIn(o.said[:o.from+1])
	isLike := func(call *recording.Call) bool { return r.setup.isLike(setupOfCall(call)) }
	switch {
	case r.yieldsTo(o.tracked) && !r.holdsNewSummary(o) && slices.ContainsFunc(later, isLike):
		return r.asSideCall(o)
	case r.Conversation != "", o.inputBefore(o.inputBefore(o.end())-1) <= o.from, !slices.ContainsFunc(later, isLike):
		return r.asRequest(o)
	}
	return r.asNew(remarkUnlike, o.id)
}

// yieldsTo reports whether a request that could replace a conversation's last answer is more likely to have run beside it:
// it began before that call did, or it gives a far shorter answer to the same input under other instructions.
func (r *request) yieldsTo(c *tracked) bool {
	if c.last.Stopped {
		return false
	}
	onlyLabels := r.sent[r.lastSaid()].key == c.messages[c.end()-1].key && r.setup.whole != setupOfCall(c.last).whole && r.isFarShorterThan(c.said[c.end()])
	return onlyLabels || !r.Time.IsZero() && r.Time.Before(c.last.Time)
}

// isFarShorterThan reports whether the request's answer is to another as a label or a title is to a reply.
func (r *request) isFarShorterThan(answer *conversation.Message) bool {
	return isFarShorter(r.Answer.Message(), answer)
}

func isFarShorter(a, b *conversation.Message) bool { return 3*len(a.Readable()) < len(b.Readable()) }
