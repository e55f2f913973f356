package model

import (
	"encoding/json"

	"github.com/sashabaranov/go-openai"

	"memplay/memory/conversation"
)

// ollamaMessage is a message of /api/chat, in either direction.
type ollamaMessage struct {
	Role     conversation.Role `json:"role"`
	Content  string            `json:"content"`
	Calls    []ollamaCall      `json:"tool_calls,omitempty"`
	ToolName string            `json:"tool_name,omitempty"`
}

// ollamaCall has its arguments as an object, where OpenAI has them as text.
type ollamaCall struct {
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
	} `json:"function"`
}

func asOllamaMessage(m conversation.ChatMessage) ollamaMessage {
	out := ollamaMessage{Role: m.Role, Content: m.Content, ToolName: m.ToolName}
	for _, made := range m.Calls() {
		var call ollamaCall
		call.Function.Name = made.Name
		if json.Valid([]byte(made.Arguments)) {
			call.Function.Arguments = json.RawMessage(made.Arguments)
		}
		out.Calls = append(out.Calls, call)
	}
	return out
}

func (m ollamaMessage) openAICalls() (calls []openai.ToolCall) {
	for _, call := range m.Calls {
		function := openai.FunctionCall{Name: call.Function.Name, Arguments: string(call.Function.Arguments)}
		calls = append(calls, openai.ToolCall{Function: function})
	}
	return calls
}
