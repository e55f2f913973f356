package model

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// go-openai splits a stream into events and has their type. This file reads what other providers send and it cannot.

// decodeChunk stands in for go-openai's Recv, which misses an error that stands beside other fields, as OpenRouter's does,
// and fails on content that is a list of parts.
func decodeChunk(data []byte) (openai.ChatCompletionStreamResponse, error) {
	var chunk struct {
		openai.ChatCompletionStreamResponse
		Error *errorDetail
	}
	err := json.Unmarshal(data, &chunk)
	// A field that we do not read may have another type than go-openai expects. The content is read again below.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && !strings.Contains(mismatch.Field, "usage") {
		err = nil
	}
	if err != nil {
		return openai.ChatCompletionStreamResponse{}, errUnreadable
	}
	for i := range chunk.Choices {
		choice := &chunk.Choices[i]
		if choice.Delta.Content == "" {
			choice.Delta.Content, choice.Delta.Refusal, err = contentOfAnyShape(data, i)
		}
		if choice.FinishReason == "error" {
			err = streamError("it gave no reason")
		}
	}
	if chunk.Error != nil {
		err = streamError(chunk.Error.Message)
	}
	return chunk.ChatCompletionStreamResponse, err
}

// contentOfAnyShape reads a choice's content and refusal with go-openai's type for a whole message, which does take a list of parts.
func contentOfAnyShape(data []byte, choice int) (text, refusal string, err error) {
	var chunk struct {
		Choices []struct{ Delta, Message openai.ChatCompletionMessage }
	}
	if json.Unmarshal(data, &chunk) != nil {
		return "", "", errUnreadable
	}
	for _, m := range []openai.ChatCompletionMessage{chunk.Choices[choice].Delta, chunk.Choices[choice].Message} {
		text += m.Content
		refusal += m.Refusal
		for _, part := range m.MultiContent {
			text += part.Text
		}
	}
	return text, refusal, nil
}

var errorEvent = regexp.MustCompile(`(?m)^data: *(\{ *"error".*)`)

// errorEventIn returns the error that a stream ended with, or nil.
// go-openai loses its text if a keep-alive comment came before it, if it is a bare string, or if no line break follows it.
func errorEventIn(received []byte) error {
	if event := errorEvent.FindSubmatch(received); event != nil {
		return streamError(errorMessage(event[1]))
	}
	return nil
}
