package join

import (
	"slices"

	"memplay/internal/recording"
	"memplay/memory"
)

// A summariser's call that quotes too little to be placed starts a conversation of its own: a stray one.
// The request that holds its answer then shows where it belongs.

// strayFor returns the stray conversation whose answer the request holds beside its overlap with another, or nil.
func (cs *Conversations) strayFor(r *request, o overlap) *conversation {
	newer := cs.all[:slices.Index(cs.all, o.conversation)] // only these began after its last call
	for i, m := range r.sent {
		isNewText := m.Role == memory.System || i < len(o.matches) && !o.matches[i].isExact || o.matches == nil && i < r.lastSaid()
		if !isNewText || m.Role == memory.Tool || slices.Contains(o.ownTexts, m.key) || o.holdsSummary(m) {
			continue
		}
		for _, c := range slices.Backward(newer) {
			if len(c.Calls) == 1 && m.holds(c.messages[c.end()]) && c.askedForSummary() {
				return c
			}
		}
	}
	return nil
}

func (c *conversation) askedForSummary() bool {
	return slices.ContainsFunc(c.Whole(c.last).Messages, func(m *memory.Message) bool { return summaryWords.MatchString(m.Content) })
}

// moveInto makes a stray conversation's call an aside of another.
func (c *conversation) moveInto(other *conversation) Placement {
	whole := c.Whole(c.last)
	call := Call{Messages: memory.Transcript(whole.Messages).Messages(), Tools: whole.Tools, Answer: c.last.Answer()}
	call.Details = recording.Details{Model: c.last.Model, Usage: c.last.Usage, Took: c.last.Took, Retried: c.last.Retried}
	p := newRequest(call).asAside(overlap{conversation: other, from: nowhere})
	p.MovedFrom, p.Considered = c.id, append(p.Considered, c.id)
	return p
}
