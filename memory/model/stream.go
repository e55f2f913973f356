package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
)

var (
	errCut        = errors.New("the stream ended early")
	errUnreadable = errors.New("the answer is not a chat completion")
)

// streamError is an error that a provider reported after a 200.
type streamError string

func (e streamError) Error() string { return string(e) }

// chunk is one event of a stream, or a whole completion from a server that does not stream.
type chunk struct {
	Choices []struct {
		Delta        struct{ Content content }
		Message      struct{ Content content }
		FinishReason openai.FinishReason `json:"finish_reason"`
	}
	Usage *openai.Usage
	Error *errorDetail
}

// content is a string, or a list of parts of which the text ones count.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Text string }
	err := json.Unmarshal(data, &parts)
	for _, p := range parts {
		*c += content(p.Text)
	}
	return err
}

// streamedReply gathers a stream. It is complete only after a finish reason.
type streamedReply struct {
	text   strings.Builder
	finish openai.FinishReason
	usage  memory.Usage
	chunks int
}

func (s *streamedReply) read(stream *openai.ChatCompletionStream, w *wire, onChunk func()) error {
	for s.text.Len() < memory.MaxText {
		data, err := stream.RecvRaw()
		if err != nil || data == nil {
			return s.end(w.received.Bytes())
		}
		if err := s.add(data); err != nil {
			return err
		}
		onChunk()
	}
	s.finish = openai.FinishReasonLength
	return nil
}

func (s *streamedReply) add(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	var c chunk
	if json.Unmarshal(data, &c) != nil {
		return errUnreadable
	}
	if c.Error != nil {
		return streamError(c.Error.Message)
	}
	s.chunks++
	// Some providers repeat the usage on every chunk, so the last one stands.
	if u := c.Usage; u != nil {
		s.usage = memory.Usage{InputTokens: u.PromptTokens, OutputTokens: u.CompletionTokens}
		if u.PromptTokensDetails != nil {
			s.usage.CachedTokens = u.PromptTokensDetails.CachedTokens
		}
	}
	for _, choice := range c.Choices {
		s.text.WriteString(string(choice.Delta.Content + choice.Message.Content))
		if choice.FinishReason == "error" {
			return streamError("it gave no reason")
		}
		if choice.FinishReason != "" {
			s.finish = choice.FinishReason
		}
	}
	return nil
}

var errorEvent = regexp.MustCompile(`(?m)^data: *(\{ *"error".*)`)

// end decides what the close of the stream meant, from all the bytes received.
func (s *streamedReply) end(received []byte) error {
	if s.finish != "" {
		return nil
	}
	if event := errorEvent.FindSubmatch(received); event != nil {
		return streamError(errorMessage(event[1]))
	}
	if s.chunks > 0 || bytes.HasPrefix(received, []byte("data:")) {
		return errCut
	}
	if err := s.add(received); err != nil || s.text.Len() > 0 || s.finish != "" {
		return err
	}
	return errUnreadable
}

func (s *streamedReply) completion() memory.Completion {
	text, isCut := withinMaxText(s.text.String())
	return memory.Completion{Text: withoutThoughts(text), Usage: s.usage, Truncated: isCut || s.finish == openai.FinishReasonLength}
}

// withinMaxText cuts what a model wrote to the size of a message, which a single event can overshoot by far.
func withinMaxText(text string) (kept string, isCut bool) {
	if len(text) <= memory.MaxText {
		return text, false
	}
	return strings.Clone(strings.ToValidUTF8(text[:memory.MaxText], "")), true
}

// withoutThoughts removes the reasoning that some models write first, even while it is unfinished.
// A template may put the opening tag in the prompt, so a closing tag at a line end counts alone.
func withoutThoughts(text string) string {
	const opening, closing = "<think>", "</think>"
	start := strings.TrimSpace(text)
	thoughts, answer, closed := strings.Cut(text, closing)
	switch {
	case strings.HasPrefix(start, opening), strings.HasPrefix(opening, start):
		return answer
	case closed && !strings.Contains(thoughts, opening) && (answer == "" || answer[0] == '\n'):
		return answer
	}
	return text
}
