package join

import (
	"hash/maphash"
	"strings"
	"unicode"
	"unicode/utf8"

	"memplay/memory/conversation"
)

// message is one of a request or of a conversation.
type message struct {
	conversation.ChatMessage
	key key
	// These are worked out when they are first needed.
	knownLetters *string
	knownPhrases []string
}

// key is the same for a message as it was answered and as it is sent back, when its spacing and its ids may have changed.
type key uint64

var seed = maphash.MakeSeed()

func keyOf(m conversation.ChatMessage) key {
	var hash maphash.Hash
	hash.SetSeed(seed)
	write := func(text string) {
		for i := range len(text) {
			if text[i] > ' ' {
				_ = hash.WriteByte(text[i]) // it never fails
			}
		}
	}
	write(string(m.Role) + ":")
	write(m.Content)
	for _, call := range m.Calls() {
		write("\x00" + call.Name)
		write(strings.TrimPrefix(call.Arguments, "{}"))
	}
	return key(hash.Sum64())
}

func newMessage(m conversation.ChatMessage) *message { return &message{ChatMessage: m, key: keyOf(m)} }

// letters is the text with only its letters and digits, in lower case, so that it is found however it is quoted.
func (m *message) letters() string {
	if m.knownLetters == nil {
		text := m.Content
		for _, call := range m.Calls() {
			text += call.Arguments
		}
		m.knownLetters = new(onlyLetters(text))
	}
	return *m.knownLetters
}

// These are in bytes of letters. A shorter text turns up by chance, and a distinctive one seldom does.
const (
	shortestQuote = 6
	distinctive   = 40
)

func opening(letters string) string { return letters[:min(len(letters), distinctive)] }

func ending(letters string) string { return letters[max(0, len(letters)-distinctive):] }

// longAnswer is the size, in bytes of letters, from which a part of a text is enough to know it by.
const longAnswer = 300

// holds reports whether m has another message inside it. An application may strip a summary of the name of its tag or field,
// and a long one of the reasoning that it starts with.
func (m *message) holds(other *message) bool {
	text := strings.TrimSuffix(strings.TrimPrefix(other.letters(), "summary"), "summary")
	if len(text) >= longAnswer {
		text = text[len(text)*6/10 : len(text)*9/10]
	}
	if len(text) < shortestQuote {
		text = other.letters()
	}
	return len(text) >= shortestQuote && strings.Contains(m.letters(), text)
}

// callID is the id of a result's call, or of an answer's first. It is empty for any other message.
func (m *message) callID() string {
	if calls := m.Calls(); len(calls) > 0 {
		return calls[0].ID
	}
	return m.CallID
}

// sharesCallWith reports whether both make the same call, or are its result.
func (m *message) sharesCallWith(other *message) bool {
	return m.Role == other.Role && m.callID() != "" && m.callID() == other.callID()
}

// isVersionOf reports whether m looks like another message that was cleared, shortened or added to.
func (m *message) isVersionOf(other *message) bool {
	if m.Role != other.Role || m.sharesCallWith(other) {
		return m.sharesCallWith(other)
	}
	short, long := m.letters(), other.letters()
	if len(short) > len(long) {
		short, long = long, short
	}
	return len(short) >= shortestQuote && strings.Contains(long, short)
}

// isDistinctive reports whether the message is unlikely to have been written twice by chance. Providers' ids are long and random.
func (m *message) isDistinctive() bool {
	return len(m.letters()) >= distinctive || len(m.callID()) >= 12
}

// isBareFormOf reports whether m is an input without the context that was put around it. An input that was merely cut short is not.
func (m *message) isBareFormOf(input *message) bool {
	before, after, isInside := strings.Cut(input.Content, m.Content)
	previous, _ := utf8.DecodeLastRuneInString(before)
	followsContext := before != "" && !unicode.IsLetter(previous) && !unicode.IsDigit(previous)
	isOwnLine := before == "" && strings.HasPrefix(after, "\n")
	return m.Role == conversation.User && m.Content != "" && m.key != input.key && isInside && (followsContext || isOwnLine)
}
