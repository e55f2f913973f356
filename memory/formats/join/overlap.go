package join

import (
	"cmp"
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// overlap says how the start of a request repeats a conversation.
type overlap struct {
	*tracked
	// from is the index in the conversation of the answer that the request goes on from, or -1 if it repeats none.
	from int
	// matches has an entry for each of the request's messages up to that answer.
	matches []match
	// exact counts the messages that are as they were said, and sameIDs those whose calls have the same ids too.
	exact, sameIDs int
	// unexplained counts the messages that are neither the conversation's nor known texts of the application's.
	// contradicting counts those among them that stand where the conversation has the same speaker say something else.
	unexplained, contradicting int
	// gaps counts the places where it passes over messages, and sameOwnTexts the texts that the last request had too.
	gaps, sameOwnTexts int
	// mayGiveUp lets the matching end early, once the overlap is plainly with another conversation.
	// The earlier matches are then left unset, and the overlap is not convincing.
	mayGiveUp bool
	// bareInput may be nil.
	bareInput *recording.BareInput
}

// match is what one message of a request is in the conversation.
type match struct {
	// index is nowhere for a text of the application's own.
	index   int
	isExact bool
}

const nowhere = -1

// mostTries bounds the answers of a request that are looked for, and the places at which each is tried.
const mostTries = 4

// mostContradicting keeps the matching quick when every conversation has the same answers.
const mostContradicting = 3

// overlapsWith returns the best overlap with each of the conversations that has one, the best first.
func (r *request) overlapsWith(candidates []*tracked) (overlaps []overlap) {
	answers := r.answers()
	for _, c := range candidates {
		if tried := r.tryAnswers(r.worthTrying(answers, c), c); tried != nil {
			overlaps = append(overlaps, slices.MinFunc(tried, betterFirst))
		}
	}
	slices.Reverse(overlaps) // of two conversations that are alike, the one that has waited longer is the likelier to go on
	slices.SortStableFunc(overlaps, betterFirst)
	return overlaps
}

// worthTrying picks the request's last answers, and the last that the conversation is known to hold. Any number of calls may not have been seen.
func (r *request) worthTrying(answers []int, c *tracked) (picked []int) {
	held := 0
	for n, i := range slices.Backward(answers) {
		isHeld := !slices.ContainsFunc(r.sent[i].keys(), func(k key) bool { return !c.hasHeld[k] })
		if isHeld && held < mostTries || n >= len(answers)-mostTries {
			picked = append(picked, i)
		}
		if isHeld {
			held++
		}
	}
	return picked
}

// tryAnswers aligns the request with a conversation at each of some of its answers in turn, until one leaves no doubt.
func (r *request) tryAnswers(answers []int, c *tracked) (tried []overlap) {
	for _, i := range answers {
		for _, from := range r.placesOfAnswer(i, c) {
			o := r.align(c, i, from)
			tried = append(tried, o)
			if o.goesOnFromEnd() && o.matches[i].isExact && o.unexplained+o.gaps == 0 {
				return tried
			}
		}
		for _, branch := range c.branches {
			if r.sent[i].key == branch.messages[branch.end()].key && i < r.lastSaid() && !r.isExampleIn(branch, i, branch.end()) {
				tried = append(tried, r.align(branch, i, branch.end()))
			}
		}
	}
	return tried
}

// placesOfAnswer lists where a conversation may have the request's message i, the latest first.
// An answer that was not seen being given proves nothing, since it may be a greeting or an example that every conversation has.
func (r *request) placesOfAnswer(i int, c *tracked) (places []int) {
	answer, end := r.sent[i], c.end()
	for j := end; j >= 0 && len(places) < mostTries; j-- {
		if c.messages[j].key == answer.key && (c.said[j].Sent != nil || r.isCertain()) && !r.isExampleIn(c, i, j) {
			places = append(places, j)
		}
	}
	// The application may have changed the last answer before it sent it back.
	followsLastInput := i > 0 && r.sent[i-1].key == c.messages[end-1].key
	if len(places) == 0 && (followsLastInput && r.isCertain() || answer.isVersionOf(c.messages[end])) {
		places = append(places, end)
	}
	return places
}

// isExampleIn reports whether the request's answer i is the same as the conversation's answer j only by chance,
// since it follows another input, with which it stood in that call's own prompt as an example.
func (r *request) isExampleIn(c *tracked, i, j int) bool {
	if i == 0 || r.sent[i-1].key == c.messages[j-1].key {
		return false
	}
	for k := 1; k < j && c.said[k].Sent == nil; k++ {
		if c.messages[k].key == r.sent[i].key && c.messages[k-1].key == r.sent[i-1].key {
			return true
		}
	}
	return false
}

// align takes the request's message i for the conversation's message from, and works back from there.
func (r *request) align(c *tracked, i, from int) overlap {
	o := overlap{tracked: c, from: from, matches: make([]match, i+1), mayGiveUp: !r.isCertain()}
	o.take(i, from, r.sent[i])
	o.alignBefore(r.sent, i, from)
	return o
}

// alignBefore matches the request's messages before i with the conversation's before j.
func (o *overlap) alignBefore(sent []*message, i, j int) {
	for i, j = i-1, j-1; i >= 0; i-- {
		o.matches[i] = match{index: nowhere}
		if o.mayGiveUp && o.contradicting >= mostContradicting && o.isMuchContradicted() {
			return
		}
		if first := o.firstOfJoined(sent, i, j); first < i {
			for k := first; k <= i; k++ {
				o.matches[k] = match{index: j, isExact: true}
			}
			o.exact, i, j = o.exact+1, first, j-1
			continue
		}
		m := sent[i]
		switch found := o.find(m, j); {
		case found != nowhere:
			o.take(i, found, m)
			o.gaps += min(1, j-found)
			j = found - 1
		case slices.Contains(o.ownTexts, m.key):
			o.sameOwnTexts++
		case m.Role == conversation.System || o.holdsSummary(m):
		case o.standsInPlaceOf(sent, i, j):
			o.unexplained, o.contradicting = o.unexplained+1, o.contradicting+1
			o.matches[i] = match{index: j}
			j--
		default:
			o.unexplained++
		}
	}
}

func (o *overlap) take(i, j int, m *message) {
	o.matches[i] = match{index: j, isExact: m.key == o.messages[j].key}
	if o.isBareLastInput(m, j) {
		o.matches[i].isExact, o.bareInput = true, &recording.BareInput{Index: j, Text: m.Content}
	}
	if o.matches[i].isExact {
		o.exact++
	}
	if m.sharesCallWith(o.messages[j]) {
		o.sameIDs++
	}
}

// isBareLastInput reports whether m is the conversation's message j without the context that it had in its own turn, which is the last.
func (o *overlap) isBareLastInput(m *message, j int) bool {
	return o.messages[j].Role == conversation.User && m.isBareFormOf(o.messages[j]) && j == o.inputBefore(o.end()) && o.goesOnFromEnd()
}

// keepingContext is for a call that starts no turn, and so may not change the last input.
// If it has that input without its context, that is kept as a text in the input's place.
func (o *overlap) keepingContext() overlap {
	kept := *o
	kept.matches, kept.bareInput = slices.Clone(o.matches), nil
	input := o.inputBefore(o.from)
	for i, m := range kept.matches {
		if m.index == input && input != nowhere && (o.bareInput != nil || o.said[input].WithContext != nil) {
			kept.matches[i].isExact = false
		}
	}
	return kept
}

// find returns the index of the message, up to j, that m is or stands for. Those that it passes over were left out of the request.
func (o *overlap) find(m *message, j int) int {
	switch {
	case j < 0 || m.Role == conversation.System:
		return nowhere
	case m.key == o.messages[j].key || m.sharesCallWith(o.messages[j]) || o.isBareLastInput(m, j):
		return j
	}
	if m.callID() != "" {
		if earlier := o.findBefore(j, m.sharesCallWith); earlier != nowhere {
			return earlier
		}
	}
	if earlier := o.findBefore(j, func(said *message) bool { return m.key == said.key }); earlier != nowhere {
		return earlier
	}
	if !slices.Contains(o.ownTexts, m.key) && !o.holdsSummary(m) && m.isVersionOf(o.messages[j]) {
		return j
	}
	return nowhere
}

// firstOfJoined returns the index from which the request's user messages up to i make the conversation's message j, or else i.
// A conversation has one message where a user said several things in a row.
func (o *overlap) firstOfJoined(sent []*message, i, j int) int {
	joined := sent[i].ChatMessage
	for first := i - 1; j >= 0 && first >= 0 && joined.Role == conversation.User && sent[first].Role == conversation.User; first-- {
		joined.Content = sent[first].Content + joined.Content
		if keyOf(joined) == o.messages[j].key {
			return first
		}
	}
	return i
}

func (o *overlap) holdsSummary(m *message) bool {
	return slices.ContainsFunc(o.possibleSummaries(), func(w possibleSummary) bool { return m.holds(w.answer) })
}

// possibleSummaries include the last request if this one goes on from before it.
func (o *overlap) possibleSummaries() []possibleSummary {
	if o.from == nowhere || o.goesOnFromEnd() {
		return o.summaries
	}
	return append([]possibleSummary{o.lastAsSummary()}, o.summaries...)
}

// standsInPlaceOf reports whether the request's message i takes the very place of the conversation's message j.
// A summary takes the place of all that came before, so it has no message of the conversation before it.
func (o *overlap) standsInPlaceOf(sent []*message, i, j int) bool {
	if j < 0 || sent[i].Role != o.messages[j].Role {
		return false
	}
	return j == 0 || i > 0 && sent[i-1].Role == o.messages[j-1].Role
}

func (o *overlap) goesOnFromEnd() bool { return o.from == o.end() }

// score counts an id for half as much as a message. That is enough to choose between conversations that say the same.
func (o *overlap) score() int { return 2*(o.exact-o.unexplained) + o.sameIDs }

// betterFirst goes by score. Of equals it prefers the plainer reading: one that goes on from the end of the conversation
// itself, then one that leaves out nothing in between, then one with the same system prompt and summary.
func betterFirst(a, b overlap) int {
	return cmp.Or(b.score()-a.score(), a.detour()-b.detour(), a.gaps-b.gaps, b.sameOwnTexts-a.sameOwnTexts)
}

// detour is 0 for the end of a conversation, 1 for the end of a branch, and 2 for an earlier answer.
func (o *overlap) detour() int {
	if !o.goesOnFromEnd() {
		return 2
	}
	return min(1, o.resumes)
}

// isConvincing reports whether the overlap is more than two conversations may share by chance.
// A long answer that was given once is enough, unless much else is contradicted. After a short one such as "OK",
// nothing may be contradicted, and more must be found than is not: "Bob, OK" does not go on from "Ann, OK".
func (o *overlap) isConvincing() bool {
	answer, found := o.messages[o.from], o.exact+o.sameIDs
	saidOnce := o.findBefore(o.from-1, func(m *message) bool { return m.key == answer.key }) == nowhere
	if saidOnce && answer.isDistinctive() && !o.isMuchContradicted() {
		return true
	}
	return o.contradicting == 0 && o.unexplained < found
}

func (o *overlap) isMuchContradicted() bool { return 2*o.contradicting >= o.exact+o.sameIDs }
