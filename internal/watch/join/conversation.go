package join

import (
	"slices"

	"memplay/internal/recording"
	"memplay/memory"
)

// conversation is a recording that has at least one request, with what is worked out to compare requests with it.
type conversation struct {
	id string
	*recording.Recording
	// messages are those of the transcript.
	messages []*message
	last     *recording.Call
	// ownTexts are the keys of what the application added to its last request.
	ownTexts []key
	// writers are the calls whose answers may be the summary in the next prompt, the newest first.
	writers []writer
}

// writer is a call that may have written a summary.
type writer struct {
	number int // from 1
	answer *message
	// isFresh is true if no request has been made since.
	isFresh bool
}

// newConversation takes what it can from old, which may be nil.
func newConversation(id string, r *recording.Recording, old *conversation) *conversation {
	c := &conversation{id: id, Recording: r, last: r.LastRequest()}
	for i, m := range r.Transcript {
		if old != nil && i < len(old.messages) && old.messages[i].ChatMessage == m.Chat() {
			c.messages = append(c.messages, old.messages[i])
		} else {
			c.messages = append(c.messages, newMessage(m.Chat()))
		}
	}
	for _, stretch := range c.last.Sent.Stretches {
		if stretch.From == stretch.To {
			c.ownTexts = append(c.ownTexts, keyOf(stretch.Other.Chat()))
		}
	}
	// A summary that is written in the background may come into use some requests later.
	const mostCallsBack = 20
	isFresh := true
	for i := len(r.Calls) - 1; i >= max(c.last.Summary, len(r.Calls)-mostCallsBack); i-- {
		isFresh = isFresh && r.Calls[i] != c.last
		if r.Calls[i].Kind == recording.Other {
			c.writers = append(c.writers, writer{number: i + 1, answer: newMessage(r.Calls[i].Answer()), isFresh: isFresh})
		}
	}
	if n := c.last.Summary; n > 0 {
		c.writers = append(c.writers, writer{number: n, answer: newMessage(r.Calls[n-1].Answer())})
	}
	return c
}

// end is the index of the last message, which is an answer.
func (c *conversation) end() int { return len(c.messages) - 1 }

// lastAsWriter is the last request as a writer, for an application that asks for its summary as if that were a turn.
func (c *conversation) lastAsWriter() writer {
	return writer{number: slices.Index(c.Calls, c.last) + 1, answer: c.messages[c.end()], isFresh: true}
}

// instructionsOf returns the opening of a call's system prompt.
func instructionsOf(call *recording.Call) string {
	if s := call.Sent.Stretches; len(s) > 0 && s[0].Other != nil && s[0].Other.Role == memory.System {
		return opening(newMessage(s[0].Other.Chat()).letters())
	}
	return ""
}

// findBefore returns the last index up to a given one whose message passes the test, or -1.
func (c *conversation) findBefore(index int, passes func(*message) bool) int {
	for index >= 0 && !passes(c.messages[index]) {
		index--
	}
	return index
}
