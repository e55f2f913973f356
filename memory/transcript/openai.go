package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory"
)

type functionCall struct {
	ID        json.RawMessage // LangChain's dumps have a list here
	CallID    string          `json:"call_id"`
	Name      string
	Arguments json.RawMessage
	Input     json.RawMessage // of a custom tool
	Args      json.RawMessage // LangChain's
}

func (c functionCall) id() string {
	var id string
	_ = json.Unmarshal(c.ID, &id) // anything but a string is no call's id
	return cmp.Or(c.CallID, id)
}

func (c functionCall) part() part {
	return toolCall(c.id(), c.Name, slices.Concat(c.Arguments, c.Input, c.Args))
}

// chatMessage is a message of Chat Completions or an item of the Responses API. LangChain's have the same shape, with a type for a role.
type chatMessage struct {
	Role, Type, Refusal string
	Content, Output     json.RawMessage
	ToolCallID          string `json:"tool_call_id"`
	functionCall
	FunctionCall *functionCall `json:"function_call"`
	ToolCalls    []struct {
		functionCall
		Function, Custom *functionCall
	} `json:"tool_calls"`
}

func openAIMessage(raw json.RawMessage) (message, error) {
	var m chatMessage
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	return m.message()
}

func (m chatMessage) message() (message, error) {
	switch m.Type {
	case "function_call", "custom_tool_call":
		return message{role: memory.Assistant, parts: []part{m.part()}, continues: true}, nil
	case "function_call_output", "custom_tool_call_output":
		parts, err := looseContent(m.Output, 1)
		return message{role: memory.Tool, parts: toolResult(m.CallID, "", parts)}, err
	case "reasoning":
		return skipped(reasoning), nil
	}
	if m.Role == "" && strings.HasSuffix(m.Type, "_call") { // a tool that the provider ran
		return skipped(noText), nil
	}

	speaker := cmp.Or(m.Role, langChainSpeaker(m.Type))
	if strings.EqualFold(speaker, "tool") || strings.EqualFold(speaker, "function") {
		parts, err := looseContent(m.Content, 1)
		return message{role: memory.Tool, parts: toolResult(m.ToolCallID, m.Name, parts)}, err
	}
	var c content
	if m.Content != nil {
		if err := decode(m.Content, &c); err != nil {
			return message{}, err
		}
	}
	parts := slices.Concat(c.parts, m.calls(c.parts))
	if m.Refusal != "" {
		parts = append(parts, part{text: m.Refusal})
	}
	said, err := spoken("role", speaker, parts)
	if err == nil && !c.present && len(parts) == 0 {
		err = memory.InputError(`"content" is missing`)
	}
	return said, err
}

// calls leaves out those that the content has already.
func (m chatMessage) calls(have []part) (parts []part) {
	if m.FunctionCall != nil {
		parts = append(parts, m.FunctionCall.part())
	}
	for _, call := range m.ToolCalls {
		p := cmp.Or(call.Function, call.Custom, &call.functionCall).part()
		p.call.ID = call.id()
		parts = append(parts, p)
	}
	return slices.DeleteFunc(parts, func(p part) bool { return slices.Contains(have, p) })
}
