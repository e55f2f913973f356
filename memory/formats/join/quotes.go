package join

import (
	"slices"
	"strings"
	"time"

	"memplay/memory/conversation"
)

// mostQuotable is how many of a conversation's latest messages are looked for in a request.
const mostQuotable = 100

// shortestLoneQuote is in bytes of letters. It keeps a "Thanks" from tying a new conversation to another.
const shortestLoneQuote = 12

// subjectAmong returns the conversation that the request is about, as a summariser's is that has the messages as text,
// or a guard's that has the input. It is nil if there is none, or if that cannot be told.
// The call then starts a conversation, which may be moved later.
func (r *request) subjectAmong(candidates []*tracked) *tracked {
	var best []*tracked
	most := 1
	for _, c := range candidates {
		evidence := r.evidenceFor(c)
		if evidence > most {
			best, most = nil, evidence
		}
		if evidence == most {
			best = append(best, c)
		}
	}
	if best == nil {
		return nil
	}
	saysOtherwise := func(c *tracked) bool { return !c.saysTheSameAs(best[0]) }
	if slices.ContainsFunc(best, saysOtherwise) && !r.sharesInputWith(best[0]) {
		return nil
	}
	// Of conversations that are alike, the one that has waited longest without such a call is the likeliest.
	for _, c := range slices.Backward(best) {
		if c.countOf(r.Digest) < c.timesSaid(c.lastInput()) {
			return c
		}
	}
	return best[0]
}

// evidenceFor is 0 unless the request is about the conversation. It is higher the more of it the request has.
func (r *request) evidenceFor(c *tracked) int {
	own, input := setupOfCall(c.last), r.sent[r.lastSaid()]
	switch {
	case r.isOfOtherUserThan(c), r.isTurnWithoutHistoryOf(c), r.known.isKnownForTurns(r.setup) && !r.setup.isLike(own) && !c.isUnconfirmed():
		return 0
	case r.setup.sharesInstructionsWith(own) && r.setup.isLike(own):
		// What the system prompt quotes was recalled, and what a user quotes of themselves is no evidence.
		if q := r.quotesOf(c, input); q.hasAnswer && q.letters >= distinctive {
			return q.letters
		}
		return 0
	}
	q := r.quotesOf(c, r.texts()...)
	switch {
	case r.sharesInputWith(c), r.hasForInputAnAnswerOf(c):
		return shortestLoneQuote + 2*distinctive + q.letters
	case q.letters >= shortestLoneQuote && (q.hasAnswer || r.isCertain() || q.hasFirstInput):
		return q.letters
	}
	return 0
}

// isTurnWithoutHistoryOf reports whether a named conversation puts what it recalls into a template, and this request does the same.
func (r *request) isTurnWithoutHistoryOf(c *tracked) bool {
	own := setupOfCall(c.last)
	ours, theirs := r.sent[r.lastSaid()].letters(), c.lastInput().letters()
	sharesTemplate := len(ours) >= distinctive && opening(ours) == opening(theirs)
	return r.isCertain() && !c.sendsHistory() && r.setup.isLike(own) && (own.hasInstructions() || sharesTemplate)
}

// longestLag is the longest time between two calls that serve one input.
const longestLag = 10 * time.Minute

// sharesInputWith reports whether the request has a conversation's last input, or the reverse, and is another kind of call.
func (r *request) sharesInputWith(c *tracked) bool {
	if r.isOfOtherUserThan(c) || !r.Time.IsZero() && !c.last.Time.IsZero() && r.Time.Sub(c.last.Time).Abs() > longestLag {
		return false
	}
	ours, theirs, own := r.sent[r.lastSaid()], c.lastInput(), setupOfCall(c.last)
	if r.setup.isLike(own) {
		wraps := func(outer, inner *message) bool {
			return len(inner.letters()) >= shortestLoneQuote && outer.quotes(inner)
		}
		return !own.hasInstructions() && (wraps(ours, theirs) || c.isUnconfirmed() && wraps(theirs, ours))
	}
	return anyHasInput(r.texts(), theirs) || c.isUnconfirmed() && anyHasInput(c.firstTexts(), ours)
}

// hasForInputAnAnswerOf reports whether the input is just the text of a recent answer, as that of a call which checks or translates it may be.
func (r *request) hasForInputAnAnswerOf(c *tracked) bool {
	input := r.sent[r.lastSaid()].Content
	isInput := func(m *message) bool { return m.Role == conversation.Assistant && m.Content == input }
	return input != "" && slices.ContainsFunc(c.messages[max(0, len(c.messages)-mostBranches):], isInput)
}

func anyHasInput(texts []*message, input *message) bool {
	return input.Role == conversation.User && slices.ContainsFunc(texts, func(m *message) bool { return m.hasInputOf(input) })
}

// quotes is how much of a conversation a request quotes.
type quotes struct {
	letters                  int
	hasAnswer, hasFirstInput bool
}

// quotesOf passes over tool calls if the request has tools, since it is then the start of an agent that such a call has set to work.
func (r *request) quotesOf(c *tracked, texts ...*message) (q quotes) {
	quotable := append([]*message{c.messages[0]}, c.messages[max(0, len(c.messages)-mostQuotable):]...)
	for _, w := range c.summaries {
		quotable = append(quotable, w.answer)
	}
	counted := map[key]bool{}
	for _, said := range quotable {
		if counted[said.key] || r.setup.hasTools && said.ToolCalls != nil {
			continue
		}
		if slices.ContainsFunc(texts, func(m *message) bool { return m.quotes(said) }) {
			counted[said.key] = true
			q.letters += min(len(said.letters()), 2*distinctive)
			q.hasAnswer, q.hasFirstInput = q.hasAnswer || said.Role != conversation.User, q.hasFirstInput || said == c.messages[0]
		}
	}
	return q
}

func (r *request) quotes(said *message) bool {
	return slices.ContainsFunc(r.texts(), func(m *message) bool { return m.quotes(said) })
}

// quotes reports whether m has another message inside it. Two inputs that merely open alike come from one template.
func (m *message) quotes(said *message) bool {
	text, quoted := m.letters(), said.letters()
	at := strings.Index(text, opening(quoted))
	return len(quoted) >= shortestQuote && (at > 0 || at == 0 && said.Role == conversation.Assistant && m.Role != said.Role) && strings.Contains(text, ending(quoted))
}
