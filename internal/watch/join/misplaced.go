package join

import (
	"slices"

	"memplay/internal/recording"
	"memplay/memory"
)

// A summariser's call that quotes too little to be placed starts a conversation of its own.
// The request that holds its answer then shows where it belongs.

// Move makes the only call of one conversation a side call of another. The first is then to be deleted.
type Move struct {
	From string
	Placement
}

// Misplaced returns the move that a call shows to be needed before it is placed itself, if any.
func (cs *Conversations) Misplaced(call Call) (move Move, found bool) {
	if !slices.ContainsFunc(cs.all, func(c *conversation) bool { return c.mayBeMisplaced }) {
		return move, false
	}
	r, candidates := newRequest(call), cs.candidatesFor(call)
	overlaps := r.overlapsWith(candidates)
	if overlaps == nil && r.isCertain() && candidates != nil {
		overlaps = []overlap{{conversation: candidates[0], from: nowhere}}
	}
	if overlaps == nil {
		return move, false
	}
	target := cs.named(overlaps[0].id)
	for _, c := range slices.Backward(cs.all[:slices.Index(cs.all, target)]) { // those that began after the target's last call
		hasSameInstructions := r.setup.instructions != "" && r.setup.instructions == setupOfCall(c.last).instructions
		if c.mayBeMisplaced && !hasSameInstructions && r.holdsAsNewText(overlaps[0], c.messages[c.end()]) {
			return c.moveInto(target), true
		}
	}
	return move, false
}

func (c *conversation) isOneUnnamedCallForSummary() bool {
	if len(c.Calls) > 1 || c.last.IsNamed {
		return false
	}
	return slices.ContainsFunc(c.Whole(c.last).Messages, func(m *memory.Message) bool { return summaryWords.MatchString(m.Content) })
}

// holdsAsNewText reports whether an answer is inside one of the request's earlier messages that the overlap does not explain.
func (r *request) holdsAsNewText(o overlap, answer *message) bool {
	for i, m := range r.sent {
		isEarlier := m.Role == memory.System || i < len(o.matches) && !o.matches[i].isExact || o.matches == nil && i < r.lastSaid()
		if isEarlier && m.Role != memory.Tool && !slices.Contains(o.ownTexts, m.key) && !o.holdsSummary(m) && m.holds(answer) {
			return true
		}
	}
	return false
}

func (c *conversation) moveInto(other *conversation) Move {
	whole := c.Whole(c.last)
	call := Call{Messages: memory.Transcript(whole.Messages).Messages(), Tools: whole.Tools, Answer: c.last.Answer()}
	call.Details = recording.Details{Model: c.last.Model, Usage: c.last.Usage, Took: c.last.Took, Retried: c.last.Retried}
	p := newRequest(call).asSideCall(overlap{conversation: other, from: nowhere})
	p.Considered = append(p.Considered, c.id)
	return Move{From: c.id, Placement: p}
}
