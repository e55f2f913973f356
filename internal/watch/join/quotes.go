package join

import (
	"slices"
	"strings"

	"memplay/memory"
)

// The search for quotes reads a request once for each message, so it keeps to the latest conversations and their latest messages.
const (
	mostSearched = 300
	mostQuotable = 100
)

// mostQuoted returns the conversation that the request is about, as a summariser's is that has the messages as text.
// It is nil if there is none, or if that cannot be told. The call then starts a conversation, which may be moved later.
func (r *request) mostQuoted(candidates []*conversation) *conversation {
	var best []*conversation
	most := 1
	for _, c := range candidates[:min(len(candidates), mostSearched)] {
		q := r.quotesOf(c)
		isAbout := r.isAbout(c, q)
		if isAbout && q.letters > most {
			best, most = nil, q.letters
		}
		if isAbout && q.letters == most {
			best = append(best, c)
		}
	}
	if best == nil || slices.ContainsFunc(best, func(c *conversation) bool { return !c.saysTheSameAs(best[0]) }) {
		return nil
	}
	// Of conversations that are the same so far, any will do that is not waiting with a summary already.
	return best[max(0, slices.IndexFunc(best, func(c *conversation) bool { return len(c.summaries) == 0 || !c.summaries[0].isFresh }))]
}

// shortestLoneQuote is in bytes of letters. It keeps a "Thanks" from tying a new conversation to another.
const shortestLoneQuote = 12

// isAbout reports whether some quotes make the request a side call of a conversation.
// Under the conversation's own instructions they may be earlier messages that the application has recalled, so more is needed.
func (r *request) isAbout(c *conversation, q quotes) bool {
	own := setupOfCall(c.last)
	quotesExchange := q.messages > 1 && q.hasAnswer
	switch {
	case q.letters < shortestLoneQuote:
		return false
	case r.setup.instructions != "" && r.setup.instructions == own.instructions, r.isCertain() && r.setup == own:
		return q.hasAnswer && r.sent[r.lastSaid()].speaksOfSummary()
	}
	return quotesExchange && q.letters >= distinctive || r.soundsLikeSideCall(c)
}

// quotes is how much of a conversation a request quotes.
type quotes struct {
	messages, letters int
	hasAnswer         bool
}

func (r *request) quotesOf(c *conversation) (q quotes) {
	quotable := slices.Clone(c.messages[max(0, len(c.messages)-mostQuotable):])
	for _, w := range c.summaries {
		quotable = append(quotable, w.answer)
	}
	counted := map[key]bool{}
	for _, said := range quotable {
		if !counted[said.key] && slices.ContainsFunc(r.sent, func(m *message) bool { return m.quotes(said) }) {
			counted[said.key] = true
			q.messages, q.letters = q.messages+1, q.letters+min(len(said.letters()), 2*distinctive)
			q.hasAnswer = q.hasAnswer || said.Role != memory.User
		}
	}
	return q
}

// quotes reports whether m has another message inside it. Two that merely open alike come from one template.
func (m *message) quotes(said *message) bool {
	text, quoted := m.letters(), said.letters()
	return len(quoted) >= shortestQuote && strings.Index(text, opening(quoted)) > 0 && strings.Contains(text, ending(quoted))
}
