package conversation

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"memplay/memory/text/tokens"
)

// Transcript is a whole conversation from its first message. Each turn is a user's message and
// at least one more: the reply, or calls to tools with their results. It is never pruned.
type Transcript []*Message

// Append adds a turn. Like the built-in append, it may reuse t's spare capacity.
func (t Transcript) Append(messages ...*Message) Transcript {
	turn, start := t.Turns()+1, len(t)
	for i, m := range messages {
		m.place = placeInTurn(turn, start, i, len(messages))
		m.digest, m.inChats = m.digestAfter(t.WholeDigest()), t.chatPlace().with(m, len(t)+1)
		m.blanks, m.results, m.afterToolUse = t.blanks(len(t)), t.ResultsBefore(len(t)), t.LastToolUseBefore(len(t))+1
		if m.isBlank() {
			m.blanks++
		}
		if m.Role == Tool {
			m.results++
		}
		if m.UsesTools() {
			m.afterToolUse = len(t) + 1
		}
		t = append(t, m)
	}
	return t
}

// digestAfter is in the keys of cached answers, so that of a message without tools must never change.
func (m *Message) digestAfter(before [sha256.Size]byte) [sha256.Size]byte {
	data := append(before[:], m.Content...)
	if m.UsesTools() {
		data = fmt.Appendf(data, "\x00%s %q %q", m.Role, m.CallID, m.ToolName)
	}
	for _, call := range m.Calls() {
		data = fmt.Appendf(data, " %q %q %q", call.ID, call.Name, call.Arguments)
	}
	return sha256.Sum256(data)
}

// ResultsBefore counts the tools' results in t[:end].
func (t Transcript) ResultsBefore(end int) int {
	if end == 0 {
		return 0
	}
	return t[end-1].results
}

// Messages returns the transcript as a provider is sent it.
func (t Transcript) Messages() []ChatMessage {
	messages := make([]ChatMessage, len(t))
	for i, m := range t {
		messages[i] = m.Chat()
	}
	return messages
}

// WholeDigest is Digest with what has happened since the last turn.
func (t Transcript) WholeDigest() [sha256.Size]byte {
	a := t.Afterwards()
	if a.isZero() {
		return t.Digest()
	}
	return sha256.Sum256(fmt.Appendf(nil, "%x %t %q", t.Digest(), a.NextChat != nil, a.Corrections))
}

// Digest identifies the transcript's content in constant time. It leaves out what has happened since the last turn,
// so that the answers which were cached for that turn still serve.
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

// TokensFrom counts t[from:].
func (t Transcript) TokensFrom(from int, enc tokens.Encoding, f Form) int {
	return t.total(enc, f) - t[:from].total(enc, f)
}

func (t Transcript) total(enc tokens.Encoding, f Form) int {
	known, total := len(t), 0
	for ; known > 0; known-- {
		if n, ok := t[known-1].upTo.get(enc, f); ok {
			total = n
			break
		}
	}
	for _, m := range t[known:] {
		total += m.Count(enc, f)
		m.upTo.set(enc, f, total)
	}
	return total
}

// AsLines writes messages as the lines of one text.
func AsLines(messages []*Message) string {
	var lines strings.Builder
	for _, m := range messages {
		lines.WriteString(m.text(Line))
	}
	return lines.String()
}
