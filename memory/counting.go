package memory

import (
	"sort"
	"strings"
	"unicode/utf8"

	"memplay/memory/conversation"
	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// Counting is a rule for the size of a window.
type Counting string

// The rules that LangChain applies to current chat models, to gpt-3.5-turbo-0301 and to completion models.
const (
	CountChat     Counting = "chat"
	CountChat0301 Counting = "chat-0301"
	CountPlain    Counting = "plain"
)

// The rules of today's LangChain and LlamaIndex. They decide what a window holds, while the bill still counts real tokens.
const (
	CountEstimate Counting = "estimate"
	CountContent  Counting = "content"
)

// replyPrimer is what a chat model's server adds to open the reply.
const replyPrimer = 3

// Envelope is what a chat model's server adds around each message.
func (c Counting) Envelope() int {
	if c == CountChat0301 {
		return 5
	}
	return 4
}

// OneMessage is the size of a request that holds only text.
func (s *Settings) OneMessage(text string) int {
	return s.Encoding.CountLines(text) + s.Counting.Envelope() + replyPrimer
}

// rule gives the form in which messages are counted, and what each message and the whole window add to that.
func (c Counting) rule() (f conversation.Form, perMessage, perWindow int) {
	switch c {
	case CountPlain:
		return conversation.Labelled, 0, 0
	case CountEstimate:
		return conversation.Estimated, 0, 0
	case CountContent:
		return conversation.ContentOnly, 0, 0
	}
	return conversation.Bare, c.Envelope(), replyPrimer
}

// Size is what msg adds to a window.
func (s *Settings) Size(msg *conversation.Message) int {
	f, perMessage, _ := s.Counting.rule()
	return msg.Count(s.Encoding, f) + perMessage
}

// SizeOfText is Size for a text that is in no transcript, such as the instructions.
func (s *Settings) SizeOfText(role conversation.Role, text string) int {
	switch s.Counting {
	case CountEstimate:
		return conversation.EstimateOf(role, charactersIn(text))
	case CountContent:
		return tokens.CL100K.CountLines(text)
	case CountPlain:
		return s.Encoding.CountLines(role.Label() + ": " + text)
	}
	return s.Encoding.CountLines(text) + s.Counting.Envelope()
}

// charactersIn is remembered, because a limit that covers the instructions measures them before every request.
var charactersIn = memo.Func(1<<20, utf8.RuneCountInString)

// SizeFrom is the size of a window that holds every message from the given index on.
func (m Memory) SizeFrom(from int) int {
	n := len(m.Transcript) - from
	if n == 0 {
		return 0
	}
	f, perMessage, perWindow := m.Settings.Counting.rule()
	return m.Transcript.TokensFrom(from, m.Settings.Encoding, f) + n*perMessage + perWindow
}

// Shorten cuts text to a number of tokens at a sentence end, or mid-sentence if even the first is too long.
// An unfinished text loses its last sentence, which the model broke off.
func (s *Settings) Shorten(text string, limit int, unfinished bool) (kept, dropped string) {
	if !unfinished && s.Encoding.CountLines(text) <= limit {
		return text, ""
	}
	sentences := prose.Sentences(text)
	first := func(n int) string { return strings.TrimSpace(strings.Join(sentences[:n], "")) }
	fitting := sort.Search(len(sentences)-1, func(i int) bool { return s.Encoding.Count(first(i+1)) > limit })
	kept = first(fitting)
	if kept == "" {
		kept = s.Encoding.Truncate(text, limit)
	}
	return kept, text[len(kept):]
}

// CountCall counts a call that an application made as our own calls are counted.
func (s *Settings) CountCall(purpose Purpose, c conversation.SentCall) Call {
	call := Call{Purpose: purpose, Model: Watched, OutputTokens: c.Answer.Tokens(s.Encoding)}
	call.InputTokens = s.Encoding.CountLines(c.Tools) + replyPrimer
	for _, m := range c.Messages {
		call.InputTokens += m.Tokens(s.Encoding) + s.Counting.Envelope()
	}
	return call
}

// measure counts messages as a prompt sends them.
func (s *Settings) measure() conversation.Measure {
	return conversation.Measure{Encoding: s.Encoding, AsLines: s.Format == FormatText, Envelope: s.Counting.Envelope()}
}
