package join

import (
	"slices"

	"memplay/memory/conversation"
)

// A side call that comes before the request which it serves, or that quotes too little to be placed, starts a conversation of its own.
// The request that has its input, or holds its answer, then shows where it belongs.

// Move makes the calls of one conversation side calls of another. The first is then to be deleted.
type Move struct {
	From  string
	Calls []Placement
}

// misplacedFrom returns a move into the conversation that the request goes on, or nil.
func (r *request) misplacedFrom(target *tracked, p Placement) *Move {
	for _, c := range r.movableSharing(target, r.sent[r.lastSaid()]) {
		if r.isServedBy(c) {
			return c.moveInto(target)
		}
	}
	return r.misplacedSummaryOf(target, p)
}

// misplacedSummaryOf returns the move of a call whose answer the request holds, and which was made since the target's last. It may be nil.
func (r *request) misplacedSummaryOf(target *tracked, p Placement) *Move {
	added := r.addedTexts(target, p)
	for _, c := range r.movableSharing(target, added...) {
		holdsAnswer := func(m *message) bool { return m.holds(c.messages[c.end()]) }
		if c.changed > target.changed && slices.ContainsFunc(added, holdsAnswer) {
			return c.moveInto(target)
		}
	}
	return nil
}

// movableSharing lists the conversations that may be side calls and may have some texts in common with the request, the oldest first.
func (r *request) movableSharing(target *tracked, texts ...*message) (movable []*tracked) {
	for _, c := range slices.Backward(r.known.sharing(keysOfTexts(texts))) {
		if c != target && !c.last.IsNamed && c.isUnconfirmed() && !r.setup.sharesInstructionsWith(setupOfCall(c.last)) {
			movable = append(movable, c)
		}
	}
	return movable
}

// isServedBy reports whether the only request of a conversation is about this request's input.
func (r *request) isServedBy(c *tracked) bool {
	input, own := r.sent[r.lastSaid()], setupOfCall(c.last)
	if r.setup.isLike(own) && !c.lastInput().quotes(input) || !r.setup.isLike(own) && r.known.isKnownForTurns(own) {
		return false
	}
	return input.Role == conversation.User && r.sharesInputWith(c)
}

// addedTexts are the application's own texts that are new in the request, and are not its summary.
func (r *request) addedTexts(target *tracked, p Placement) (texts []*message) {
	for _, s := range p.Prompt.Stretches {
		if s.Text != nil && s.Text.Role != conversation.Tool && !s.HoldsSummary {
			if m := newMessage(*s.Text); !slices.Contains(target.ownTexts, m.key) {
				texts = append(texts, m)
			}
		}
	}
	if last := r.lastSaid(); last > 0 && r.sent[last-1].Role == conversation.User && len(p.Said) == 1 { // it was joined with the input
		texts = append(texts, r.sent[last-1])
	}
	return texts
}

func (c *tracked) moveInto(target *tracked) *Move {
	move := &Move{From: c.id}
	for i, made := range c.Calls {
		whole := c.Whole(made)
		call := Call{Messages: conversation.Transcript(whole.Messages).Messages(), Tools: whole.Tools, Answer: made.Answer(), Details: made.Details}
		call.Remarks = slices.DeleteFunc(slices.Clone(call.Remarks), func(remark string) bool { return remark == RemarkUnseen })
		p := (&request{Call: call, sent: messagesOf(call.Messages)}).asQuotingCall(target)
		p.Follows += i
		move.Calls = append(move.Calls, p)
	}
	move.Calls[0].Considered = append(move.Calls[0].Considered, c.id)
	return move
}

// isUnconfirmed reports whether the conversation has one request, which may yet turn out to be a side call.
func (c *tracked) isUnconfirmed() bool {
	return len(c.Calls) <= mostBranches && len(c.requestsNotIn(nil)) == 1
}
