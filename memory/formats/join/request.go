package join

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"memplay/memory/conversation"
)

// request is a call that is being placed.
type request struct {
	Call
	sent  []*message
	setup setup
	known *Conversations
}

func (cs *Conversations) newRequest(call Call) *request {
	return &request{Call: call, sent: messagesOf(call.Messages), setup: setupOf(call.Model, call.Tools, call.Messages[0], call.ProvidersSummary), known: cs}
}

func messagesOf(sent []conversation.ChatMessage) []*message {
	messages := make([]*message, len(sent))
	for i, m := range sent {
		messages[i] = newMessage(m)
	}
	return messages
}

// Digest is the same for a request and its retry.
func Digest(tracked string, messages []conversation.ChatMessage) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(messages) // strings always encode
	hash.Write([]byte(tracked))
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// UserKey stands for the id that an application gave its user, so that the id is not stored. It is empty if that is.
func UserKey(id string) string {
	if id == "" {
		return ""
	}
	return Digest(id, nil)
}

// isOfOtherUserThan reports whether the application has said that the request is for someone else.
func (r *request) isOfOtherUserThan(c *tracked) bool {
	return !r.isCertain() && r.User != "" && c.last.User != "" && r.User != c.last.User
}

// isText reports whether the message with an index may hold other messages as text: it is the system's, the first after those, or the last.
func (r *request) isText(i int) bool {
	return i == 0 || i == r.lastSaid() || r.sent[i].Role == conversation.System || r.sent[i-1].Role == conversation.System
}

func (r *request) texts() (texts []*message) {
	for i, m := range r.sent {
		if r.isText(i) {
			texts = append(texts, m)
		}
	}
	return texts
}

// isCertain reports whether the application has said which conversation this is.
func (r *request) isCertain() bool { return r.Conversation != "" || r.Continues != "" }

// lastSaid is the index of the last message that is not the system's, or 0 if there is none.
func (r *request) lastSaid() int {
	last := len(r.sent) - 1
	for last > 0 && r.sent[last].Role == conversation.System {
		last--
	}
	return last
}

// answers lists the indexes of the assistant's messages.
func (r *request) answers() (indexes []int) {
	for i, m := range r.sent {
		if m.Role == conversation.Assistant {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// repeatsLastRequestOf reports whether the client gave up on a conversation's last request, and is sending it again.
func (r *request) repeatsLastRequestOf(c *tracked) bool {
	return c.last.Digest == r.Digest && (r.IsRetry || c.last.Stopped)
}

// summaryAmong returns the first of some summaries that is in one of the request's texts, with the index of that text.
func (r *request) summaryAmong(summaries []possibleSummary, mayHold func(index int) bool) (w possibleSummary, index int, found bool) {
	for _, w := range summaries {
		for i, m := range r.sent {
			if mayHold(i) && m.holds(w.answer) {
				return w, i, true
			}
		}
	}
	return possibleSummary{}, 0, false
}

func hasRole(messages []*message, role conversation.Role) bool {
	return slices.ContainsFunc(messages, func(m *message) bool { return m.Role == role })
}
