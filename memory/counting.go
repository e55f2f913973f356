package memory

import (
	"unicode/utf8"

	"memplay/memory/text/memo"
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

// envelope is what a chat model's server adds around each message.
func (c Counting) envelope() int {
	if c == CountChat0301 {
		return 5
	}
	return 4
}

// oneMessage is the size of a request that holds only text.
func (s *Settings) oneMessage(text string) int {
	return s.Encoding.CountLines(text) + s.Counting.envelope() + replyPrimer
}

// rule gives the form in which messages are counted, and what each message and the whole window add to that.
func (c Counting) rule() (f form, perMessage, perWindow int) {
	switch c {
	case CountPlain:
		return labelled, 0, 0
	case CountEstimate:
		return estimated, 0, 0
	case CountContent:
		return contentOnly, 0, 0
	}
	return bare, c.envelope(), replyPrimer
}

// Size is what msg adds to a window.
func (s *Settings) Size(msg *Message) int {
	f, perMessage, _ := s.Counting.rule()
	return msg.count(s.Encoding, f) + perMessage
}

// sizeOfText is Size for a text that is in no transcript, such as the instructions.
func (s *Settings) sizeOfText(role Role, text string) int {
	switch s.Counting {
	case CountEstimate:
		return estimateOf(role, charactersIn(text))
	case CountContent:
		return tokens.CL100K.CountLines(text)
	case CountPlain:
		return s.Encoding.CountLines(role.Label() + ": " + text)
	}
	return s.Encoding.CountLines(text) + s.Counting.envelope()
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
	return m.Transcript.tokensFrom(from, m.Settings.Encoding, f) + n*perMessage + perWindow
}
