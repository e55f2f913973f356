package model

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
	"memplay/memory/conversation"
)

var (
	errCut        = errors.New("the stream ended early")
	errUnreadable = errors.New("the answer is not a chat completion")
)

// streamError is an error that a provider reported after a 200.
type streamError string

func (e streamError) Error() string { return string(e) }

// declinedError is what a model wrote in place of an answer that it would not give.
type declinedError string

func (e declinedError) Error() string { return string(e) }

// streamedReply gathers a stream. It is complete only after a finish reason.
type streamedReply struct {
	text     strings.Builder
	declined strings.Builder
	calls    streamedCalls
	finish   openai.FinishReason
	usage    conversation.Usage
	chunks   int
}

func (s *streamedReply) read(stream *openai.ChatCompletionStream, attempt *httpAttempt, onChunk func()) error {
	for s.text.Len()+s.calls.size < memory.MaxText {
		data, err := stream.RecvRaw()
		if err != nil || data == nil { // go-openai returns neither after an error event that it cannot read
			return cmp.Or(s.end(attempt.received.Bytes()), s.refusal())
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

func (s *streamedReply) add(chunk streamChunk) {
	s.chunks++
	// Some providers repeat the usage on every chunk, so the last one stands.
	if chunk.Usage != nil {
		s.usage = chunk.Usage.asOurs()
	}
	for _, choice := range chunk.Choices {
		s.text.WriteString(choice.Delta.Content)
		s.declined.WriteString(choice.Delta.Refusal)
		s.calls.add(choice.Delta.ToolCalls)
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

// refusal is nil unless the model declined to answer.
func (s *streamedReply) refusal() error {
	if s.declined.Len() == 0 {
		return nil
	}
	return declinedError(s.declined.String())
}

func (s *streamedReply) completion() memory.Completion {
	text, isCut := withinMaxText(s.text.String())
	return memory.Completion{
		Text: withoutThoughts(text), ToolCalls: s.calls.whole(), Usage: s.usage,
		Truncated: isCut || s.finish == openai.FinishReasonLength, Filtered: s.finish == openai.FinishReasonContentFilter,
	}
}

// withinMaxText cuts what a model wrote to the size of a message, which a single event can overshoot by far.
func withinMaxText(text string) (kept string, isCut bool) {
	if len(text) <= memory.MaxText {
		return text, false
	}
	return strings.Clone(strings.ToValidUTF8(text[:memory.MaxText], "")), true
}
