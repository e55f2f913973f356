// Package conversation holds what was said: messages, turns, tool calls and times, with their token counts.
package conversation

import (
	"crypto/sha256"
	"hash/maphash"
	"strings"
	"sync/atomic"

	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// Role says who wrote a message.
type Role string

// A transcript holds User, Assistant and Tool messages; System appears in prompts.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Label is the role's name in a text transcript.
func (r Role) Label() string {
	switch r {
	case System:
		return "System"
	case User:
		return "Human"
	case Tool:
		return "Tool"
	}
	return "AI"
}

// Message is a user's input, an assistant's answer to one request, or a tool's result.
// It never changes once it is in a transcript,
// and it remembers its token counts.
type Message struct {
	Role    Role
	Content string
	ToolData
	Logged
	// Sent is the prompt that an assistant's message answered, if the application was being watched. Otherwise it is nil.
	Sent *SentPrompt
	// Unseen is true for an answer of a watched application whose request was not seen.
	Unseen bool
	// WithContext is an input as a watched application sent it in its own turn, if that was more than it kept in its history.
	WithContext *Message

	// These are set as it joins a transcript.
	place        turnPlace
	inChats      chatPlace
	afterToolUse int // the index after the last message so far that uses tools
	results      int // tools' results up to and including this one
	toolSizes    atomic.Pointer[toolSizesEntry]
	digest       [sha256.Size]byte // of the transcript up to and including this message
	blanks       int               // blank messages up to and including this one
	folded       atomic.Pointer[string]
	asLine       atomic.Pointer[string] // kept, because recall may quote a message in every prompt
	hash         atomic.Uint64          // of the content, or 0 if that is not known yet
	own          counts
	upTo         counts // running totals, so that any range is one subtraction
}

// NewMessage returns a message that may be appended to one transcript.
func NewMessage(role Role, content string) *Message {
	return &Message{Role: role, Content: content}
}

// Copy returns a message that may be appended to one transcript, and that has m's token counts.
func (m *Message) Copy() *Message {
	copied := &Message{
		Role: m.Role, Content: m.Content, ToolData: m.ToolData, Logged: m.Logged, Sent: m.Sent, Unseen: m.Unseen, WithContext: m.WithContext,
	}
	for enc := range m.own {
		for f := range m.own[enc] {
			copied.own[enc][f].Store(m.own[enc][f].Load())
		}
	}
	return copied
}

// Folded is the text and the calls as prose.Fold leaves it.
func (m *Message) Folded() string {
	folded := m.folded.Load()
	if folded == nil {
		folded = new(prose.Fold(m.Readable()))
		m.folded.Store(folded)
	}
	return *folded
}

// Digest identifies the transcript up to and including the message.
func (m *Message) Digest() [sha256.Size]byte { return m.digest }

// InTranscript reports whether the message is in a transcript. A probe's question is not.
func (m *Message) InTranscript() bool { return m.digest != [sha256.Size]byte{} }

// BlankText is sent in place of an empty message, which providers refuse.
const BlankText = "(empty)"

func (m *Message) isBlank() bool { return !m.UsesTools() && strings.TrimSpace(m.Content) == "" }

// SentText is Readable, with a stand-in if the message is blank.
func (m *Message) SentText() string {
	if m.isBlank() {
		return BlankText
	}
	return m.Readable()
}

// Form is a way of writing a message out. Each has its own token count.
type Form int

// The forms in which a message is sent or counted.
const (
	Bare     Form = iota // the content
	Labelled             // "Human: " and the content
	Line                 // a line of a text prompt, with its line break
	// These two are libraries' ways of counting, and have no text.
	Estimated
	ContentOnly
	forms
)

func (m *Message) text(f Form) string {
	switch f {
	case Labelled:
		return m.Role.Label() + ": " + m.Readable()
	case Line:
		return m.Role.Label() + ": " + m.SentText() + "\n"
	}
	if m.isBlank() {
		return ""
	}
	return m.Content
}

// AsLine is the message in the form Line.
func (m *Message) AsLine() string {
	text := m.asLine.Load()
	if text == nil {
		text = new(m.text(Line))
		m.asLine.Store(text)
	}
	return *text
}

// Count is the tokens of the message in a form.
func (m *Message) Count(enc tokens.Encoding, f Form) int {
	n, ok := m.own.get(enc, f)
	if !ok {
		n = m.measure(enc, f)
		m.own.set(enc, f, n)
	}
	return n
}

// Tokens counts the text and the calls, as a model writes them.
func (m *Message) Tokens(enc tokens.Encoding) int { return m.Count(enc, Bare) }

func (m *Message) measure(enc tokens.Encoding, f Form) int {
	switch f {
	case Estimated:
		return m.estimate()
	case ContentOnly:
		return m.contentTokens()
	case Bare:
		n := enc.Count(m.text(Bare))
		for _, call := range m.Calls() {
			n += enc.Count(call.Name) + enc.Count(call.Arguments)
		}
		return n
	}
	return enc.Count(m.text(f))
}

// ChatMessage is a message as a provider receives it.
type ChatMessage struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
	ToolData
}

// Chat returns the message as a provider is sent it.
func (m *Message) Chat() ChatMessage {
	return ChatMessage{Role: m.Role, Content: m.Content, ToolData: m.ToolData}
}

// Message returns a new message with the same content, which may be appended to one transcript.
func (m ChatMessage) Message() *Message {
	return &Message{Role: m.Role, Content: m.Content, ToolData: m.ToolData}
}

// SavedMessage is a message as a file or the store has it.
type SavedMessage struct {
	ChatMessage
	Logged
}

// Message returns a new message with the same content and notes, which may be appended to one transcript.
func (m SavedMessage) Message() *Message {
	restored := m.ChatMessage.Message()
	restored.Logged = m.Logged
	return restored
}

// counts stores n+1, so that zero means unknown. Racing writers store the same value.
type counts [len(tokens.Encodings)][forms]atomic.Int32

func (c *counts) get(enc tokens.Encoding, f Form) (n int, ok bool) {
	n = int(c[enc.Index()][f].Load())
	return n - 1, n > 0
}

func (c *counts) set(enc tokens.Encoding, f Form, n int) { c[enc.Index()][f].Store(int32(n + 1)) }

// Hash is the same for messages with the same role and content, within one run of the program.
func (m *Message) Hash() uint64 {
	hash := m.hash.Load()
	if hash == 0 {
		hash = HashOf(m.Role, m.SentText())
		m.hash.Store(hash)
	}
	return hash
}

var hashSeed = maphash.MakeSeed()

// HashOf is Hash for any text. It leaves out the line breaks that only part it from the next.
func HashOf(role Role, text string) uint64 {
	return maphash.Comparable(hashSeed, [2]string{string(role), strings.TrimRight(text, "\n")})
}
