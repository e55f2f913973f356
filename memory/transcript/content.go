package transcript

import (
	"cmp"
	"encoding/json"

	"memplay/memory"
)

// content is a string, null, or a list of strings and blocks, as OpenAI, Anthropic and LangChain write them.
type content struct {
	present bool
	parts   []part
	// results is true if it holds nothing but tools' results, which Anthropic sends in the user's name.
	results bool
}

type block struct {
	Type, Text, Refusal, Name string
	Input, Content            json.RawMessage
}

const errContent = memory.InputError(`"content" must be text or a list of {"type", "text"} parts`)

func (c *content) UnmarshalJSON(data []byte) error {
	list := []json.RawMessage{data}
	if data[0] == '[' {
		if err := json.Unmarshal(data, &list); err != nil {
			return err
		}
	}
	*c = content{present: true, results: len(list) > 0}
	for _, raw := range list {
		var b block
		if json.Unmarshal(raw, &b.Text) != nil && (json.Unmarshal(raw, &b) != nil || b.Type+b.Text == "") {
			return errContent
		}
		c.parts, c.results = append(c.parts, b.parts()...), c.results && b.Type == "tool_result"
	}
	return nil
}

func (b block) parts() []part {
	switch b.Type {
	case "tool_use":
		return []part{toolCall(b.Name, b.Input)}
	case "tool_result":
		return toolResult(looseContent(b.Content))
	case "thinking", "redacted_thinking", "reasoning":
		return []part{{omitted: reasoning}}
	case "token_budget", "tool_call": // the first says nothing, and LangChain lists the second again
		return nil
	}
	if text := cmp.Or(b.Text, b.Refusal); text != "" || b.Type == "" || b.Type == "text" {
		return []part{{text: text}}
	}
	return []part{{omitted: noText}}
}

// looseContent reads what a tool returned, which may be any JSON.
func looseContent(raw json.RawMessage) []part {
	var c content
	if json.Unmarshal(raw, &c) != nil {
		return []part{{text: string(raw)}}
	}
	return c.parts
}
