package join

import (
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// asNew starts a conversation with all that the request holds. The remark may be empty.
func (r *request) asNew(remark string, considered ...string) Placement {
	p := Placement{Conversation: r.Conversation, Addition: r.addition(), Considered: considered}
	if remark != "" {
		p.Remarks = append([]string{remark}, p.Remarks...)
	}
	r.addRest(&p.Addition, 0, r.providersSummaryAt())
	return p
}

// asRequest adds what follows the overlap to its conversation, in place of anything that came after it.
func (r *request) asRequest(o overlap) Placement {
	if !hasRole(r.sent[len(o.matches):], conversation.User) {
		o = o.keepingContext()
	}
	p := r.placementIn(o.tracked)
	p.Keep, p.Resumes, p.BareInput = o.from+1, o.resumes, o.bareInput
	if !o.goesOnFromEnd() || o.resumes > 0 {
		isLike := func(call *recording.Call) bool { return r.setup.isLike(setupOfCall(call)) }
		replaced := o.requestsNotIn(o.said[:p.Keep])
		p.ReplacesSideCalls = replaced != nil && !slices.ContainsFunc(replaced, isLike)
	}
	w, summaryAt, found := r.summaryAmong(o.possibleSummaries(), func(i int) bool {
		return r.isOwnText(o, i) || i >= len(o.matches) && i < r.lastSaid() && !hasRole(r.sent[len(o.matches):i+1], conversation.Assistant)
	})
	if found {
		p.Summary = w.call
	} else {
		summaryAt = r.providersSummaryAt()
	}
	if found && w.isFresh && o.Calls[w.call-1].IsCompaction && o.goesOnFromEnd() && r.answers() == nil {
		p.Said = o.saidOnlyIn(o.Calls[w.call-1])
	}
	r.addOverlap(&p.Prompt, o, summaryAt)
	r.addRest(&p.Addition, len(o.matches), summaryAt)
	o.nameResults(p.Said)
	return p
}

// providersSummaryAt is an index, or nowhere.
func (r *request) providersSummaryAt() int {
	return slices.IndexFunc(r.sent, func(m *message) bool { return r.ProvidersSummary != "" && m.Content == r.ProvidersSummary })
}

// saidOnlyIn lists the messages that came with a side call, after those of the conversation.
func (c *tracked) saidOnlyIn(call *recording.Call) []conversation.ChatMessage {
	branch := call.Branch()
	if len(branch) <= len(c.said) {
		return nil
	}
	return conversation.Transcript(branch[len(c.said) : len(branch)-1]).Messages()
}

// asSideCall adds the call to a conversation's bill, and no message to the conversation.
// If it has an input, it is kept as a turn that a later request may go on from.
func (r *request) asSideCall(o overlap) Placement {
	p := r.placementIn(o.tracked)
	p.Keep, p.Resumes, p.IsSideCall = o.from+1, o.resumes, true
	o = o.keepingContext()
	r.addOverlap(&p.Prompt, o, nowhere)
	if r.hasNewInput(o) {
		r.addRest(&p.Addition, len(o.matches), nowhere)
		return p
	}
	p.Keep = len(o.messages)
	for _, m := range r.sent[len(o.matches):] {
		addOwnText(&p.Prompt, m, false)
	}
	return p
}

// asQuotingCall is asSideCall for one that no request can go on from.
func (r *request) asQuotingCall(c *tracked) Placement {
	p := r.placementIn(c)
	p.Keep, p.IsSideCall = len(c.messages), true
	for _, m := range r.sent {
		addOwnText(&p.Prompt, m, false)
	}
	return p
}

// asRetryIn replaces the answer to a conversation's last request.
func (r *request) asRetryIn(c *tracked) Placement {
	p := r.placementIn(c)
	p.Keep, p.Summary, p.Remarks = c.end(), c.last.Summary, c.last.Remarks
	p.Prompt.Stretches = recording.StretchesOf(c.last.Sent)
	return p
}

func (r *request) addition() recording.Addition {
	return recording.Addition{Answer: r.Answer, Prompt: recording.Prompt{Tools: r.Tools}, Details: r.Details}
}

func (r *request) placementIn(c *tracked) Placement {
	p := Placement{Conversation: c.id, Addition: r.addition(), Considered: []string{c.id}}
	p.Follows = len(c.Calls)
	return p
}

// isOwnText reports whether the request's message i is known to be the application's, and not something that was said.
func (r *request) isOwnText(o overlap, i int) bool {
	return r.sent[i].Role == conversation.System || i < len(o.matches) && o.matches[i].index == nowhere
}

// addOverlap adds the messages that the conversation has already. summaryAt is the index of the one that holds the summary.
func (r *request) addOverlap(p *recording.Prompt, o overlap, summaryAt int) {
	for i, m := range o.matches {
		switch {
		case m.index == nowhere:
			addOwnText(p, r.sent[i], i == summaryAt)
		case m.isExact:
			addSaid(p, m.index)
		default:
			p.Stretches = append(p.Stretches, recording.Stretch{From: m.index, To: m.index + 1, Text: &r.sent[i].ChatMessage})
		}
	}
}

// addRest adds the request's messages from an index on, which are new, and gives them the shape of turns.
func (r *request) addRest(a *recording.Addition, from, summaryAt int) {
	for i := from; i < len(r.sent); i++ {
		m, last := r.sent[i], len(a.Said)-1
		startsAnswer := m.Role == conversation.Assistant && i == r.lastSaid() // the model is to go on from these words
		switch {
		case m.Role == conversation.System || i == summaryAt || startsAnswer:
			addOwnText(&a.Prompt, m, i == summaryAt)
			continue
		case m.Role == conversation.User && last >= 0 && a.Said[last].Role == conversation.User:
			a.Said[last].Content += "\n\n" + m.Content
		case m.Role != conversation.User && a.Keep+len(a.Said) == 0:
			a.Said = append(a.Said, conversation.ChatMessage{Role: conversation.User}, m.ChatMessage)
		default:
			a.Said = append(a.Said, m.ChatMessage)
		}
		addSaid(&a.Prompt, a.Keep+len(a.Said)-1)
	}
	if a.Keep+len(a.Said) == 0 {
		a.Said = append(a.Said, conversation.ChatMessage{Role: conversation.User})
	}
}

func addOwnText(p *recording.Prompt, m *message, holdsSummary bool) {
	p.Stretches = append(p.Stretches, recording.Stretch{Text: &m.ChatMessage, HoldsSummary: holdsSummary})
}

// addSaid adds the conversation's message with an index, unless the prompt has it already, as it has one that joins several.
func addSaid(p *recording.Prompt, index int) {
	isSaid := func(s recording.Stretch) bool { return s.Text == nil }
	n := len(p.Stretches)
	for _, s := range slices.Backward(p.Stretches) {
		if isSaid(s) && s.To > index {
			return
		}
		if isSaid(s) {
			break
		}
	}
	if n > 0 && isSaid(p.Stretches[n-1]) && p.Stretches[n-1].To == index {
		p.Stretches[n-1].To++
	} else {
		p.Stretches = append(p.Stretches, recording.Stretch{From: index, To: index + 1})
	}
}

// nameResults gives new results the names of their tools, which a chained request does not repeat.
func (o *overlap) nameResults(said []conversation.ChatMessage) {
	if o.from == nowhere {
		return
	}
	for _, call := range o.messages[o.from].Calls() {
		for i, m := range said {
			if m.Role == conversation.Tool && m.CallID == call.ID && m.ToolName == "" {
				said[i].ToolName = call.Name
			}
		}
	}
}
