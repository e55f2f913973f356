package wire

import (
	"bytes"
	"cmp"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

type chatChunk struct {
	Choices []struct {
		Index int
		Delta struct {
			Content      deltaText
			Refusal      string
			ToolCalls    []callDelta    `json:"tool_calls"`
			FunctionCall *functionDelta `json:"function_call"`
		}
		FinishReason string `json:"finish_reason"`
	}
	Usage json.RawMessage
	Error providerError
}

// deltaText is a string or, from Mistral's reasoning models, a list of parts of which only some are text.
type deltaText string

func (t *deltaText) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, (*string)(t)) != nil {
		_ = json.Unmarshal(data, &parts) // the rest of the event is still worth reading
	}
	for _, p := range parts {
		*t += deltaText(p.Text)
	}
	return nil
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
			text.WriteString(string(choice.Delta.Content) + choice.Delta.Refusal)
			for _, delta := range choice.Delta.ToolCalls {
				calls.add(delta)
			}
			if function := choice.Delta.FunctionCall; function != nil {
				calls.add(callDelta{Function: *function})
			}
			ended = ended || choice.FinishReason != ""
		}
	}
	whole := wholeAnswer{Choices: []struct{ Message json.RawMessage }{{Message: messageOf(text.String(), calls.all)}}, Usage: usage, Error: failure}
	a, err := whole.read()
	a.Ended = ended
	return a, err
}
