package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"memplay/memory"
)

// content is a string, null, or a list of strings and blocks, as OpenAI, Anthropic and LangChain write them.
type content struct {
	present bool
	parts   []part
}

type block struct {
	Type, Text, Refusal, Name string
	ID                        string
	ToolUseID                 string `json:"tool_use_id"`
	Input, Content            json.RawMessage
}

const errContent = memory.InputError(`"content" must be text or a list of {"type", "text"} parts`)

// Each level of results is parsed again, so the depth multiplies the work.
const (
	maxDepth   = 8
	errTooDeep = memory.LimitError("tool results are nested deeper than the limit of 8")
)

func (c *content) UnmarshalJSON(data []byte) (err error) {
	*c, err = readContent(data, 0)
	return err
}

// readContent takes JSON that stands inside depth tool results.
func readContent(data []byte, depth int) (content, error) {
	list := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) {
		if err := json.Unmarshal(data, &list); err != nil {
			return content{}, err
		}
	}
	c := content{present: true}
	for _, raw := range list {
		b, readable := readBlock(raw)
		if !readable {
			return content{}, errContent
		}
		parts, err := b.parts(depth)
		if err != nil {
			return content{}, err
		}
		c.parts = append(c.parts, parts...)
	}
	return c, nil
}

func readBlock(raw json.RawMessage) (b block, readable bool) {
	if bytes.HasPrefix(raw, []byte("{")) {
		err := json.Unmarshal(raw, &b)
		return b, err == nil && b.Type+b.Text != ""
	}
	err := json.Unmarshal(raw, &b.Text)
	return b, err == nil
}

func (b block) parts(depth int) ([]part, error) {
	switch b.Type {
	case "tool_use":
		return []part{toolCall(b.ID, b.Name, b.Input)}, nil
	case "tool_result":
		parts, err := looseContent(b.Content, depth+1)
		return toolResult(b.ToolUseID, b.Name, parts), err
	case "thinking", "redacted_thinking", "reasoning":
		return []part{{omitted: reasoning}}, nil
	case "token_budget", "tool_call": // the first says nothing, and LangChain lists the second again
		return nil, nil
	}
	if text := cmp.Or(b.Text, b.Refusal); text != "" || b.Type == "" || b.Type == "text" {
		return []part{{text: text}}, nil
	}
	return []part{{omitted: noText}}, nil
}

// looseContent reads what a tool returned, which may be any JSON.
func looseContent(raw json.RawMessage, depth int) ([]part, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	c, err := readContent(raw, depth)
	if err != nil && !errors.Is(err, errTooDeep) {
		return []part{{text: string(raw)}}, nil
	}
	return c.parts, err
}
