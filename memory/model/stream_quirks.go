package model

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/sashabaranov/go-openai"

	"memplay/memory/conversation"
)

// go-openai splits a stream into events and has their type. This file reads what other providers send and it cannot.

// streamChunk has a usage of our own, because go-openai's lacks the tokens that were written to a cache.
type streamChunk struct {
	Choices []openai.ChatCompletionStreamChoice
	Usage   *reportedUsage
	Error   *errorDetail
}

type reportedUsage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	PromptDetails struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

func (u reportedUsage) asOurs() conversation.Usage {
	onlyInTotal := max(0, u.Total-u.Prompt-u.Completion) // which is how Gemini counts its reasoning
	return conversation.Usage{
		InputTokens: u.Prompt, CachedTokens: u.PromptDetails.Cached, WrittenTokens: u.PromptDetails.Written,
		OutputTokens: u.Completion + onlyInTotal, ReasoningTokens: max(u.CompletionDetails.Reasoning, onlyInTotal),
	}
}

// decodeChunk stands in for go-openai's Recv, which misses an error that stands beside other fields, as OpenRouter's does,
// and fails on content that is a list of parts.
func decodeChunk(data []byte) (streamChunk, error) {
	var chunk streamChunk
	err := json.Unmarshal(data, &chunk)
	// A field that we do not read may have another type than go-openai expects. The content is read again below.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && !strings.Contains(strings.ToLower(mismatch.Field), "usage") {
		err = nil
	}
	if err != nil {
		return streamChunk{}, errUnreadable
	}
	for i := range chunk.Choices {
		choice := &chunk.Choices[i]
		if choice.Delta.Content == "" {
			choice.Delta, err = contentOfAnyShape(data, i)
		}
		if choice.FinishReason == "error" {
			err = streamError("it gave no reason")
		}
	}
	if chunk.Error != nil {
		err = streamError(chunk.Error.Message)
	}
	return chunk, err
}

// contentOfAnyShape reads a choice with go-openai's type for a whole message, which does take a list of parts.
func contentOfAnyShape(data []byte, choice int) (delta openai.ChatCompletionStreamChoiceDelta, err error) {
	var chunk struct {
		Choices []struct{ Delta, Message openai.ChatCompletionMessage }
	}
	if json.Unmarshal(data, &chunk) != nil {
		return delta, errUnreadable
	}
	for _, m := range []openai.ChatCompletionMessage{chunk.Choices[choice].Delta, chunk.Choices[choice].Message} {
		delta.Content += m.Content
		delta.Refusal += m.Refusal
		delta.ToolCalls = append(delta.ToolCalls, m.ToolCalls...)
		for _, part := range m.MultiContent {
			delta.Content += part.Text
		}
	}
	return delta, nil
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
