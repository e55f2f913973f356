package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

type chatChunk struct {
	Choices []struct {
		Index int
		Delta struct {
			Content, Refusal string
			ToolCalls        []callDelta    `json:"tool_calls"`
			FunctionCall     *functionDelta `json:"function_call"`
		}
		FinishReason string `json:"finish_reason"`
	}
	Usage json.RawMessage
	Error providerError
}

type callDelta struct {
	Index    int
	ID       string
	Function functionDelta
}

type functionDelta struct{ Name, Arguments string }

// chatCalls gathers tool calls by their index. Some servers give every call the same one, so a new id also starts a call.
type chatCalls struct {
	all     []*streamedCall
	byIndex map[int]*streamedCall
}

func (c *chatCalls) add(delta callDelta) {
	call := c.byIndex[delta.Index]
	if call == nil || delta.ID != "" && delta.ID != call.id {
		call = &streamedCall{id: delta.ID}
		c.all, c.byIndex[delta.Index] = append(c.all, call), call
	}
	call.name = cmp.Or(call.name, delta.Function.Name)
	call.arguments.WriteString(delta.Function.Arguments)
}

func readChatStream(stream []byte) (Answer, error) {
	var (
		text    strings.Builder
		usage   json.RawMessage
		failure providerError
	)
	calls := chatCalls{byIndex: map[int]*streamedCall{}}
	ended := bytes.HasSuffix(bytes.TrimSpace(stream), []byte("[DONE]"))
	for chunk := range eventsIn[chatChunk](stream) {
		failure = cmp.Or(failure, chunk.Error)
		if given(chunk.Usage) != "" {
			usage = chunk.Usage
		}
		for _, choice := range chunk.Choices {
			if choice.Index != 0 {
				continue
			}
			text.WriteString(choice.Delta.Content + choice.Delta.Refusal)
			for _, delta := range choice.Delta.ToolCalls {
				calls.add(delta)
			}
			if function := choice.Delta.FunctionCall; function != nil {
				calls.add(callDelta{Function: *function})
			}
			ended = ended || choice.FinishReason != ""
		}
	}
	return readStreamed(messageOf(text.String(), calls.all), usage, failure, ended)
}
