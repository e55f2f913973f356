package model

import (
	"slices"

	"github.com/sashabaranov/go-openai"

	"memplay/memory/conversation"
)

// streamedCalls gathers the tool calls of an answer, whose arguments may come a few characters at a time.
type streamedCalls struct {
	calls []conversation.ToolCall
	// byIndex gives the place in calls of the latest call that the provider gave each index.
	byIndex map[int]int
	size    int
}

// add takes a piece with a name for the start of a call, because some providers give every call the same index, or none.
func (s *streamedCalls) add(pieces []openai.ToolCall) {
	if s.byIndex == nil && pieces != nil {
		s.byIndex = map[int]int{}
	}
	for _, piece := range pieces {
		index := 0
		if piece.Index != nil {
			index = *piece.Index
		}
		place, started := s.byIndex[index]
		if !started || piece.Function.Name != "" {
			place = len(s.calls)
			s.byIndex[index] = place
			s.calls = append(s.calls, conversation.ToolCall{ID: piece.ID, Name: piece.Function.Name})
		}
		s.calls[place].Arguments += piece.Function.Arguments
		s.size += envelope + len(piece.Function.Name) + len(piece.Function.Arguments)
	}
}

func (s *streamedCalls) whole() *conversation.ToolCalls {
	if s.calls == nil {
		return nil
	}
	return new(conversation.ToolCalls(slices.Clone(s.calls)))
}
