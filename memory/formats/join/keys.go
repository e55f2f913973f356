package join

import (
	"hash/maphash"
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// This file says under which keys a conversation is indexed, and by which a request looks for it.

func keyFor[T comparable](kind string, value T) key {
	return key(maphash.String(seed, kind) ^ maphash.Comparable(seed, value))
}

// idKey is for the id of a tool call, a response or an item, and for the digest of a request.
func idKey(id string) key { return keyFor("id", id) }

// endingKeys are held by the conversations that end with the last of some messages, with the last two, and so on.
// Many may end with the same short answer, and the longer endings tell them apart.
func endingKeys(messages []*message) (keys []key) {
	var ending key
	for _, m := range slices.Backward(messages[max(0, len(messages)-longestEnding):]) {
		ending = keyFor("ending", [2]key{m.key, ending})
		keys = append(keys, ending)
	}
	return keys
}

const longestEnding = 6

// turnKey is held by the conversations that went on from an answer to a call with this setup.
func turnKey(s setup) key {
	s.ending, s.whole = "", 0
	return keyFor("turn", s)
}

// leftBehindKey is held by the conversations in which a call had this input, and the application went on without it.
func leftBehindKey(input *message) key { return keyFor("left behind", input.key) }

// keysSince lists the keys of what the conversation has gained. old may be nil.
func (c *tracked) keysSince(old *tracked) (keys []key) {
	if old == nil {
		old = &tracked{Recording: &recording.Recording{}}
	}
	for i, m := range c.messages {
		if i >= len(old.messages) || old.messages[i] != m {
			keys = append(append(keys, m.keys()...), m.outerPhrases()...)
		}
	}
	for _, call := range c.Calls[len(old.Calls):] {
		keys = append(keys, c.keysOf(call)...)
	}
	for _, branch := range c.branches {
		at := branch.end() - 1
		if input := branch.messages[at]; at > 0 && at < c.end() && input.Role == conversation.User && !c.hasSaid(input, at) {
			keys = append(keys, leftBehindKey(input))
		}
	}
	if c.isUnconfirmed() {
		for _, m := range append(c.firstTexts(), c.messages[c.end()]) {
			keys = append(keys, m.phraseKeys()...)
		}
	}
	return keys
}

// hasSaid reports whether the conversation has an input, perhaps with some context, from an index on.
func (c *tracked) hasSaid(input *message, from int) bool {
	return slices.ContainsFunc(c.messages[from:], func(m *message) bool { return m.key == input.key || input.isBareFormOf(m) })
}

func (c *tracked) keysOf(call *recording.Call) []key {
	keys := []key{idKey(call.Digest), idKey(call.ResponseID)}
	for _, item := range call.Items {
		keys = append(keys, idKey(item.ID))
	}
	if call.Kind != recording.Request {
		answer := newMessage(call.Answer())
		return slices.Concat(keys, answer.keys(), answer.phraseKeys())
	}
	before := c.findBefore(call.Sent.At-1, func(m *message) bool { return m.Role == conversation.Assistant })
	if before >= call.Sent.Start() && c.said[before].Sent != nil {
		keys = append(keys, turnKey(setupOfCall(c.CallOf(c.said[before].Sent))))
	}
	return keys
}

func (m *message) keys() []key {
	if id := m.callID(); id != "" {
		return []key{m.key, idKey(id)}
	}
	return []key{m.key}
}

// keysOfHistory find the conversations that the request repeats.
func (r *request) keysOfHistory() []key {
	keys := []key{idKey(r.Digest)}
	if answers := r.answers(); answers != nil {
		keys = append(keys, endingKeys(r.sent[:answers[len(answers)-1]+1])...)
	}
	for _, m := range slices.Backward(r.sent) {
		keys = append(keys, m.keys()...)
	}
	return keys
}

// keysOfTexts find the conversations that the request quotes, or that quote it.
func (r *request) keysOfTexts() []key { return keysOfTexts(r.texts()) }

func keysOfTexts(texts []*message) (keys []key) {
	for _, m := range texts {
		keys = append(append(keys, m.key), m.phraseKeys()...)
	}
	return keys
}
