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
	switch {
	case best.resumes > 0:
		return r.placeOnBranch(best)
	case !r.hasNewInput(best), r.isKnownSideCall(best.conversation):
		return r.asSideCall(best)
	}
	return r.asRequest(best)
}

// hasNewInput reports whether an input or a tool's result follows the overlap.
func (r *request) hasNewInput(o overlap) bool {
	rest := r.sent[len(o.matches):]
	return hasRole(rest, memory.User) || hasRole(rest, memory.Tool)
}

// isKnownSideCall takes a request that looks like the next turn. It is a side call if it says so and has another setup,
// or if it sounds like one and asks what an earlier call did that the application did not go on from.
func (r *request) isKnownSideCall(c *conversation) bool {
	input := r.sent[r.lastSaid()]
	askedTheSame := func(branch *conversation) bool { return branch.messages[branch.end()-1].key == input.key }
	return r.setup != setupOfCall(c.last) && r.saysItIsSideCall(c) ||
		input.soundsLikeSideCall() && slices.ContainsFunc(c.branches, askedTheSame)
}

// placeOnBranch takes a request that goes on from an answer which had been left out of the conversation.
// If the conversation has gone on for more than one request since they parted, the two are different ones.
func (r *request) placeOnBranch(o overlap) Placement {
	parted := 0
	for _, call := range o.Calls {
		if at := call.Sent.At; call.Kind == recording.Request && (at > o.end() || o.said[at].Sent != call.Sent) {
			parted++
		}
	}
	if parted > 1 && r.Conversation == "" {
		return r.asNew(remarkUnlike, o.id)
	}
	return r.asRequest(o)
}

// placeBeforeEnd takes a request that goes on from an earlier answer than the last.
// Without a name, what came after that answer is replaced only on good evidence, because a new conversation loses nothing.
func (r *request) placeBeforeEnd(o overlap) Placement {
	before := o.CallOf(o.said[o.from].Sent)
	hasOtherSetup := before != nil && r.setup != setupOfCall(before) && r.setup != setupOfCall(o.last)
	saysItIsSideCall := r.saysItIsSideCall(o.conversation)
	switch {
	case !r.hasNewInput(o):
		return r.asSideCall(o)
	case r.asksAgain(o) && (!hasOtherSetup || !saysItIsSideCall):
		return r.asRequest(o)
	case saysItIsSideCall:
		return r.asSideCall(o)
	case r.Conversation != "", r.showsLaterCallsWereNoTurns(o):
		return r.asRequest(o)
	case hasOtherSetup:
		return r.asSideCall(o)
	}
	return r.asNew(remarkUnlike, o.id)
}

// asksAgain reports whether the request wants another answer to the conversation's last input.
func (r *request) asksAgain(o overlap) bool {
	said := slices.DeleteFunc(slices.Clone(r.sent[len(o.matches):]), func(m *message) bool { return m.Role == memory.System })
	return haveSameKeys(said, o.messages[o.from+1:o.end()])
}

// showsLaterCallsWereNoTurns reports whether what came after the overlap was a call that was stopped, one that wrote
// this request's summary, one that sounds like a side call, or only calls with another setup.
func (r *request) showsLaterCallsWereNoTurns(o overlap) bool {
	later := o.requestsFrom(o.from + 1)
	_, _, holdsItsAnswer := r.summaryAmong([]possibleSummary{o.lastAsSummary()}, func(i int) bool { return r.isOwnText(o, i) })
	input := o.messages[o.end()-1]
	soundsLikeSideCall := input.Role == memory.User && input.soundsLikeSideCall() && !r.sent[r.lastSaid()].soundsLikeSideCall()
	if len(later) == 1 && (o.last.Stopped || holdsItsAnswer || soundsLikeSideCall) {
		return true
	}
	hasSameSetup := func(call *recording.Call) bool { return call != nil && setupOfCall(call) == r.setup }
	return hasSameSetup(o.CallOf(o.said[o.from].Sent)) && !slices.ContainsFunc(later, hasSameSetup)
}
