package memory

// Counting is a rule for the size of a window.
type Counting string

// The rules that LangChain applies to current chat models, to gpt-3.5-turbo-0301 and to completion models.
const (
	CountChat     Counting = "chat"
	CountChat0301 Counting = "chat-0301"
	CountPlain    Counting = "plain"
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

// Size is what msg adds to a window.
func (s *Settings) Size(msg *Message) int {
	if s.Counting == CountPlain {
		return msg.count(s.Encoding, labelled)
	}
	return msg.count(s.Encoding, bare) + s.Counting.envelope()
}

// SizeFrom is the size of a window that holds every message from the given index on.
func (m Memory) SizeFrom(from int) int {
	s, n := m.Settings, len(m.Transcript)-from
	switch {
	case n == 0:
		return 0
	case s.Counting == CountPlain:
		return m.Transcript.tokensFrom(from, s.Encoding, labelled)
	}
	return m.Transcript.tokensFrom(from, s.Encoding, bare) + n*s.Counting.envelope() + replyPrimer
}
