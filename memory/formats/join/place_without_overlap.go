package join

import (
	"slices"

	"memplay/memory/conversation"
)

// placeWithoutOverlap takes a request that repeats no answer of any candidate.
func (r *request) placeWithoutOverlap(candidates []*tracked) Placement {
	switch summarised := r.summarisedAmong(candidates); {
	case r.IsCompaction:
	case len(summarised) == 1:
		return r.asRequest(summarised[0])
	case len(summarised) > 1:
		return r.asNew(remarkAmbiguous, summarised[0].id, summarised[1].id)
	}
	subject := r.subjectAmong(candidates)
	switch {
	case r.isCertain() && len(candidates) > 0:
		return r.placeInNamed(candidates[0], subject != nil)
	case subject != nil && subject.isUnconfirmed():
		return r.placeBesideFirstCall(subject)
	case subject != nil:
		return r.asQuotingCall(subject)
	case slices.ContainsFunc(r.answers(), func(i int) bool { return i < r.lastSaid() }):
		return r.asNew(RemarkUnseen)
	}
	return r.asNew("")
}

// placeInNamed takes a request with the conversation's own setup for the next turn, unless it has the last input again.
func (r *request) placeInNamed(c *tracked, isAboutIt bool) Placement {
	last, repeatsInput := setupOfCall(c.last), r.sent[r.lastSaid()].key == c.messages[c.end()-1].key
	isLike := r.setup.isLike(last) || r.known.isKnownForTurns(r.setup) && !c.isUnconfirmed() || r.Continues != ""
	next, again := r.goingOnFrom(c, c.end()), r.goingOnFrom(c, c.answerBeforeLast())
	switch {
	case r.IsCompaction:
		return r.asQuotingCall(c)
	case r.IsNewTurn:
		return r.asRequest(next)
	case (isAboutIt || !isLike) && c.isUnconfirmed():
		return r.placeBesideFirstCall(c)
	case isAboutIt:
		return r.asQuotingCall(c)
	case !isLike && repeatsInput, repeatsInput && r.yieldsTo(c):
		return r.asSideCall(again)
	case !isLike:
		return r.asSideCall(next)
	case repeatsInput && c.answerBeforeLast() == nowhere: // later in a conversation, people do repeat themselves
		return r.asRequest(again)
	}
	return r.asRequest(next)
}

// placeBesideFirstCall takes a request that goes with the only one of a conversation. One of the two is the reply, and the other
// checks, names or rewrites the input. Both stay on the bill, and the next request corrects a wrong choice.
func (r *request) placeBesideFirstCall(c *tracked) Placement {
	o := r.goingOnFrom(c, nowhere)
	if !r.isRatherTheReplyThan(c) {
		return r.asSideCall(o)
	}
	p := r.asRequest(o)
	p.ReplacesSideCalls = true
	return p
}

func (r *request) isRatherTheReplyThan(c *tracked) bool {
	first, input, answer := setupOfCall(c.last), c.messages[c.end()-1], c.messages[c.end()]
	quotesAnswer := len(answer.letters()) >= shortestLoneQuote && r.quotes(answer)
	switch ours, theirs := r.known.isKnownForTurns(r.setup), r.known.isKnownForTurns(first); {
	case ours != theirs:
		return ours
	case r.setup.hasTools != first.hasTools:
		return r.setup.hasTools
	case quotesAnswer:
		return false
	}
	// Of two with answers of a like size, the one that has the input inside a template is about it.
	ours, theirs := r.Answer.Message(), c.said[c.end()]
	isLabel := func(m *conversation.Message) bool { return len(m.Readable()) < shortestQuote }
	ofLikeSize := !isFarShorter(ours, theirs) && !isFarShorter(theirs, ours) && !isLabel(ours) && !isLabel(theirs)
	if own := r.sent[r.lastSaid()]; (ofLikeSize || r.setup.isLike(first)) && input.quotes(own) != own.quotes(input) {
		return input.quotes(own)
	}
	return len(ours.Readable()) > len(theirs.Readable())
}

// goingOnFrom returns the overlap of a request that has none of a conversation's answers, and is known to follow the one at an index.
// It may still have earlier inputs, before its own.
func (r *request) goingOnFrom(c *tracked, from int) overlap {
	o := overlap{tracked: c, from: from, matches: make([]match, r.lastSaid())}
	o.alignBefore(r.sent, len(o.matches), from+1)
	isNew := func(m match) bool { return m.index == nowhere || !m.isExact }
	for len(o.matches) > 0 && isNew(o.matches[len(o.matches)-1]) {
		o.matches = o.matches[:len(o.matches)-1]
	}
	return o
}

// summarisedAmong returns the conversations whose newest summary the request holds in place of every answer.
func (r *request) summarisedAmong(candidates []*tracked) (overlaps []overlap) {
	for _, c := range candidates {
		fresh := slices.DeleteFunc(slices.Clone(c.summaries), func(w possibleSummary) bool { return !w.isFresh })
		// A short text in what the user has just said is no evidence.
		w, i, found := r.summaryAmong(fresh, r.isText)
		// Nor is a text in a call like the one that wrote it, which is the next call for a summary.
		if found && (i < r.lastSaid() || w.answer.isDistinctive()) && !r.isLikeAuthorOf(c, w) {
			overlaps = append(overlaps, r.goingOnFrom(c, c.end()))
		} else if r.holdsRequestedSummaryOf(c) {
			overlaps = append(overlaps, r.goingOnFrom(c, c.answerBeforeLast()))
		}
	}
	return overlaps
}

func (r *request) isLikeAuthorOf(c *tracked, w possibleSummary) bool {
	return !r.setup.isLike(setupOfCall(c.last)) && r.setup.isLike(setupOfCall(c.Calls[w.call-1]))
}

// holdsRequestedSummaryOf reports whether the request has, before an input of its own, a conversation's last answer
// and not the input that asked for it. That turn was then a call for a summary.
func (r *request) holdsRequestedSummaryOf(c *tracked) bool {
	input, answer := c.messages[c.end()-1], c.messages[c.end()]
	if c.Transcript.Turns() < 2 || input.Role != conversation.User || !answer.isDistinctive() {
		return false
	}
	_, at, found := r.summaryAmong([]possibleSummary{c.lastAsSummary()}, r.isText)
	holdsInput := slices.ContainsFunc(r.texts(), func(m *message) bool { return m.holds(input) })
	return found && at < r.lastSaid() && r.sent[r.lastSaid()].Role == conversation.User && !holdsInput && r.setup.model == c.last.Model
}
