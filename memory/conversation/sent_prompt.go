package conversation

import (
	"slices"
	"strings"
)

// SentPrompt is the prompt of one request as a watched application sent it, or as a command would. It is never written to.
type SentPrompt struct {
	// At is how many messages the conversation had by then, and so the index of the answer.
	At        int
	Stretches []Stretch
	// Tools is the JSON list of schemas, or is empty.
	Tools string
	// Summary is the text that the application's summariser wrote, if the prompt holds one.
	Summary string
	// SummaryCall is set if no earlier request held that summary.
	SummaryCall *SentCall
	// Remarks say, each in a sentence, what the record of the request lacks.
	Remarks []string
	// HidesHistory is true if the model also read history that the provider holds, so that nothing can be said to be lost.
	HidesHistory bool

	// Only a command gives these. Marks has, for each message that is marked for the cache, how many follow it. It is nil if that is not said.
	Marks []int
	// Calls were made to prepare the prompt. Their models are specs.
	Calls []ReportedCall
}

// SentCall is a call that an application made, whole.
type SentCall struct {
	Messages []*Message
	Tools    string
	Answer   *Message
}

// Text is what was sent, as one transcript.
func (c SentCall) Text() string {
	if c.Tools == "" {
		return AsLines(c.Messages)
	}
	return "Tools:\n" + c.Tools + "\n" + AsLines(c.Messages)
}

// Messages lists the prompt in order, given the conversation that it was made from.
func (s *SentPrompt) Messages(conversation []*Message) (messages []*Message) {
	for _, stretch := range s.Stretches {
		if stretch.Text != nil {
			messages = append(messages, stretch.Text)
			continue
		}
		for i := stretch.From; i < stretch.To; i++ {
			messages = append(messages, s.unchanged(conversation, i))
		}
	}
	return messages
}

// unchanged returns a message that was sent as it stood then. The input of the request's own turn still had its context.
func (s *SentPrompt) unchanged(conversation []*Message, index int) *Message {
	m, isInput := conversation[index], func(later *Message) bool { return later.Role == User }
	if m.WithContext != nil && !slices.ContainsFunc(conversation[index+1:s.At], isInput) {
		return m.WithContext
	}
	return m
}

// Start is the index of the first message of the conversation that was sent in any form, or At if none was.
func (s *SentPrompt) Start() int {
	for _, stretch := range s.Stretches {
		if stretch.From < stretch.To {
			return stretch.From
		}
	}
	return s.At
}

// Instructions joins the system messages that open the prompt, apart from one that is only a summary.
func (s *SentPrompt) Instructions() string {
	var texts []string
	for _, stretch := range s.Stretches {
		if stretch.Text == nil || stretch.Text.Role != System {
			break
		}
		if stretch.Text.Content != s.Summary {
			texts = append(texts, stretch.Text.Content)
		}
	}
	return strings.Join(texts, "\n\n")
}

// IsWindow reports whether the prompt has only its instructions, any summary, and every message from its start on as it was said.
func (s *SentPrompt) IsWindow() bool {
	next, opening := s.Start(), true
	for _, stretch := range s.Stretches {
		opening = opening && stretch.Text != nil && stretch.Text.Role == System
		switch {
		case opening, stretch.HoldsSummary:
		case stretch.Text != nil, stretch.From != next:
			return false
		default:
			next = stretch.To
		}
	}
	return true
}
