package chat

import (
	"cmp"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
	"memplay/memory/model/modeltable"
)

// withDetails adds what was seen of the turn's calls, which are given by the index of their answers.
func withDetails(t memory.Turn, calls map[int]*recording.Call) memory.Turn {
	for i, r := range t.Requests {
		t.Requests[i].Call = detailed(r.Call, calls[r.Message])
	}
	last := calls[t.LastRequest().Message]
	t.Stopped = last != nil && last.Stopped
	return t
}

// detailed returns our count of a call with what was seen of it. seen is nil if nothing was.
func detailed(counted memory.Call, seen *recording.Call) memory.Call {
	counted.Model = memory.Watched
	if seen == nil {
		return counted
	}
	counted.Model = cmp.Or(modeltable.SpecOf(seen.Model), counted.Model)
	counted.Usage, counted.Took, counted.Retried = seen.Usage, seen.Took, seen.Retried
	return counted.WithInput(counted.InputTokens, true)
}

// watchedCharge returns the line of the bill for one of the application's calls.
func (c *Chat) watchedCharge(call *recording.Call) Charge {
	whole, purpose, occasion := c.Recording.Whole(call), memory.ForReply, InTurn
	switch call.Kind {
	case recording.Replaced:
		occasion = Replaced
	case recording.Summary:
		purpose = memory.ForSummary
	case recording.SideCall:
		purpose = memory.ForOther
	}
	return Charge{
		Call: detailed(c.Memory.Settings.CountCall(purpose, whole), call), Occasion: occasion, Turn: c.Recording.Turn(call),
		Interrupted: call.Stopped, Request: whole.Text, Output: whole.Answer.Readable(),
	}
}

// WatchedSummaryCharge returns the charge for the call that wrote the summary in one of the application's prompts.
func (c *Chat) WatchedSummaryCharge(sent *conversation.SentPrompt) (charge Charge, found bool) {
	request := c.Recording.CallOf(sent)
	if request == nil || request.Summary == 0 {
		return charge, false
	}
	return c.watchedCharge(c.Recording.Calls[request.Summary-1]), true
}

// chargesOutsideTurns are the extras, and a watched application's calls that History does not have.
func (c *Chat) chargesOutsideTurns() []Charge {
	charges := c.extraCharges()
	if !c.Watched() {
		return charges
	}
	for _, call := range c.Recording.Calls {
		if call.Kind == recording.Replaced || call.Kind == recording.SideCall {
			charges = append(charges, c.watchedCharge(call))
		}
	}
	return charges
}
