package join

import (
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// tracked is a conversation: a recording that has at least one request, with what is worked out to compare requests with it.
type tracked struct {
	id string
	*recording.Recording
	// said is the conversation as the recording has it, and messages the same with what is worked out.
	said     []*conversation.Message
	messages []*message
	last     *recording.Call
	// ownTexts are the keys of what the application added to its last request.
	ownTexts []key
	// summaries are the answers that the next prompt may hold as its summary, the newest first.
	summaries []possibleSummary

	// changed is higher for a conversation that was added to later. hasHeld has the keys of all that it or a branch has held.
	changed int
	hasHeld map[key]bool

	// branches are the same conversation as it would be after its latest side calls and replaced calls.
	branches []*tracked
	// resumes is the number of such a call in a branch, and 0 in the conversation itself.
	resumes int
}

type possibleSummary struct {
	call   int // its number, from 1
	answer *message
	// isFresh is true if no request has been made since.
	isFresh bool
}

const (
	// mostCallsBack allows for a summary that is written in the background, and comes into use some requests later.
	mostCallsBack = 20
	mostBranches  = 8
)

// newConversation takes what it can from old, which may be nil.
func newConversation(id string, r *recording.Recording, old *tracked) *tracked {
	c := conversationOf(id, r, r.Transcript, old)
	for i := len(r.Calls) - 1; i >= max(0, len(r.Calls)-mostCallsBack) && len(c.branches) < mostBranches; i-- {
		if said := r.Calls[i].Branch(); said != nil {
			branch := conversationOf(id, r, said, c)
			branch.resumes, c.branches = i+1, append(c.branches, branch)
		}
	}
	return c
}

// conversationOf shares the messages that a similar conversation has already. similar may be nil.
func conversationOf(id string, r *recording.Recording, said []*conversation.Message, similar *tracked) *tracked {
	c := &tracked{id: id, Recording: r, said: said, last: r.CallOf(said[len(said)-1].Sent)}
	for i, m := range said {
		if similar != nil && i < len(similar.messages) && similar.messages[i].ChatMessage == m.Chat() {
			c.messages = append(c.messages, similar.messages[i])
		} else {
			c.messages = append(c.messages, newMessage(m.Chat()))
		}
	}
	for _, stretch := range c.last.Sent.Stretches {
		if stretch.From == stretch.To {
			c.ownTexts = append(c.ownTexts, keyOf(stretch.Text.Chat()))
		}
	}
	c.summaries = c.findSummaries()
	return c
}

// findSummaries lists the side calls since the last prompt's summary, and then that summary.
func (c *tracked) findSummaries() (all []possibleSummary) {
	isFresh := true
	for i := len(c.Calls) - 1; i >= max(c.last.Summary, len(c.Calls)-mostCallsBack); i-- {
		isFresh = isFresh && c.Calls[i] != c.last
		if c.Calls[i].Kind == recording.SideCall && c.Calls[i] != c.last {
			all = append(all, possibleSummary{call: i + 1, answer: newMessage(c.Calls[i].Answer()), isFresh: isFresh})
		}
	}
	if n := c.last.Summary; n > 0 {
		all = append(all, possibleSummary{call: n, answer: newMessage(c.Calls[n-1].Answer())})
	}
	return all
}

// lastAsSummary is the last answer, for an application that asks for its summary as if that were a turn.
func (c *tracked) lastAsSummary() possibleSummary {
	return possibleSummary{call: slices.Index(c.Calls, c.last) + 1, answer: c.messages[c.end()], isFresh: true}
}

// end is the index of the last message, which is an answer.
func (c *tracked) end() int { return len(c.messages) - 1 }

// inputBefore is the index of the user's last message before another.
func (c *tracked) inputBefore(index int) int {
	return c.findBefore(index, func(m *message) bool { return m.Role == conversation.User })
}

// answerBeforeLast is an index, or nowhere.
func (c *tracked) answerBeforeLast() int {
	return c.findBefore(c.end()-1, func(m *message) bool { return m.Role == conversation.Assistant })
}

// lastInput is the user's last message.
func (c *tracked) lastInput() *message { return c.messages[c.inputBefore(c.end())] }

// timesSaid counts the messages that are the same as one.
func (c *tracked) timesSaid(said *message) (times int) {
	for _, m := range c.messages {
		if m.key == said.key {
			times++
		}
	}
	return times
}

// countOf counts the calls that had a digest.
func (c *tracked) countOf(digest string) (calls int) {
	for _, call := range c.Calls {
		if call.Digest == digest {
			calls++
		}
	}
	return calls
}

// sendsHistory reports whether the last request repeated an answer.
func (c *tracked) sendsHistory() bool { return c.last.Sent.Start() <= c.answerBeforeLast() }

// firstTexts are the system prompt and the input of a conversation that has one request.
func (c *tracked) firstTexts() []*message {
	texts := []*message{c.lastInput()}
	for _, s := range c.last.Sent.Stretches {
		if s.From == s.To {
			texts = append(texts, newMessage(s.Text.Chat()))
		}
	}
	return texts
}

// setupsUpTo has those of at most so many requests that were seen, from the answer at an index backwards.
// If there is none, it has that of the last request.
func (c *tracked) setupsUpTo(index, most int) (setups []setup) {
	for ; index >= 0 && len(setups) < most; index-- {
		if sent := c.said[index].Sent; sent != nil {
			setups = append(setups, setupOfCall(c.CallOf(sent)))
		}
	}
	if setups == nil {
		return []setup{setupOfCall(c.last)}
	}
	return setups
}

// findBefore returns the last index up to a given one whose message passes the test, or nowhere.
func (c *tracked) findBefore(index int, passes func(*message) bool) int {
	for index >= 0 && !passes(c.messages[index]) {
		index--
	}
	return index
}

func (c *tracked) saysTheSameAs(other *tracked) bool {
	return haveSameKeys(c.messages, other.messages)
}

func haveSameKeys(a, b []*message) bool {
	return slices.EqualFunc(a, b, func(a, b *message) bool { return a.key == b.key })
}
