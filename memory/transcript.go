package memory

import (
	"crypto/sha256"

	"memplay/memory/tokens"
)

// Transcript is a whole conversation from its first message: a user message and
// a reply for each turn. It is never pruned.
type Transcript []*Message

// Append adds one turn. Like the built-in append, it may reuse t's spare capacity.
func (t Transcript) Append(input, reply *Message) Transcript {
	for _, m := range []*Message{input, reply} {
		before := t.Digest()
		m.digest = sha256.Sum256(append(before[:], m.Content...))
		m.blanks = t.blanks(len(t))
		if m.blank() {
			m.blanks++
		}
		t = append(t, m)
	}
	return t
}

// Messages returns the transcript as a provider or a file would have it.
func (t Transcript) Messages() []ChatMessage {
	messages := make([]ChatMessage, len(t))
	for i, m := range t {
		messages[i] = ChatMessage{Role: m.Role, Content: m.Content}
	}
	return messages
}

// Digest identifies the transcript's content in constant time.
func (t Transcript) Digest() (digest [sha256.Size]byte) {
	if len(t) > 0 {
		digest = t[len(t)-1].digest
	}
	return digest
}

// blanks counts the blank messages in t[:end].
func (t Transcript) blanks(end int) int {
	if end == 0 {
		return 0
	}
	return t[end-1].blanks
}

// tokensFrom counts t[from:].
func (t Transcript) tokensFrom(from int, enc tokens.Encoding, f form) int {
	return t.total(enc, f) - t[:from].total(enc, f)
}

func (t Transcript) total(enc tokens.Encoding, f form) int {
	known, total := len(t), 0
	for ; known > 0; known-- {
		if n, ok := t[known-1].upTo.get(enc, f); ok {
			total = n
			break
		}
	}
	for _, m := range t[known:] {
		total += m.count(enc, f)
		m.upTo.set(enc, f, total)
	}
	return total
}
