package model

import (
	"bytes"
	"cmp"
	"errors"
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

// streamedReply gathers a stream. It is complete only after a finish reason.
type streamedReply struct {
	text   strings.Builder
	finish openai.FinishReason
	usage  memory.Usage
	chunks int
}

func (s *streamedReply) read(stream *openai.ChatCompletionStream, attempt *httpAttempt, onChunk func()) error {
	for s.text.Len() < memory.MaxText {
		data, err := stream.RecvRaw()
		if err != nil || data == nil { // go-openai returns neither after an error event that it cannot read
			return s.end(attempt.received.Bytes())
		}
		if len(data) == 0 {
			continue
		}
		// A chunk that reports an error may still have text and usage, which are paid for.
		chunk, err := decodeChunk(data)
		s.add(chunk)
		if err != nil {
			return err
		}
		onChunk()
	}
	s.finish = openai.FinishReasonLength
	return nil
}

func (s *streamedReply) add(chunk openai.ChatCompletionStreamResponse) {
	s.chunks++
	// Some providers repeat the usage on every chunk, so the last one stands.
	if u := chunk.Usage; u != nil {
		s.usage = memory.Usage{InputTokens: u.PromptTokens, OutputTokens: u.CompletionTokens}
		if u.PromptTokensDetails != nil {
			s.usage.CachedTokens = u.PromptTokensDetails.CachedTokens
		}
	}
	for _, choice := range chunk.Choices {
		s.text.WriteString(choice.Delta.Content)
		s.finish = cmp.Or(choice.FinishReason, s.finish)
	}
}

// end decides what the close of the stream meant, from all the bytes received.
func (s *streamedReply) end(received []byte) error {
	if s.finish != "" {
		return nil
	}
	if err := errorEventIn(received); err != nil {
		return err
	}
	if s.chunks > 0 || bytes.HasPrefix(received, []byte("data:")) {
		return errCut
	}
	// A server that ignores "stream" sends one whole completion.
	whole, err := decodeChunk(received)
	if err != nil {
		return err
	}
	s.add(whole)
	if s.text.Len() == 0 && s.finish == "" {
		return errUnreadable
	}
	return nil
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
