package model

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
)

// toolsOf returns the schemas that go with a request, or nothing.
func toolsOf(r Request) string {
	if withTools, ok := r.(interface{ Tools() string }); ok {
		return withTools.Tools()
	}
	return ""
}

// messagesWithoutTools is for a model that is sent no tools. It has the schemas in the system message, and calls and results as text.
func messagesWithoutTools(r Request) []memory.ChatMessage {
	messages := r.Messages()
	if tools := toolsOf(r); tools != "" {
		messages = slices.Insert(messages, 0, memory.ChatMessage{Role: memory.System, Content: tools})
	}
	return memory.ToolsAsText(messages)
}

func openAIMessage(m memory.ChatMessage) openai.ChatCompletionMessage {
	out := openai.ChatCompletionMessage{Role: string(m.Role), Content: m.Content, ToolCallID: m.CallID}
	if m.Role == memory.Tool {
		out.Content = cmp.Or(m.Content, "(empty)") // go-openai leaves empty content out, which providers refuse
	}
	for _, call := range m.Calls() {
		function := openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}
		out.ToolCalls = append(out.ToolCalls, openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: function})
	}
	return out
}

// openAITool is a schema as chat completions take it.
type openAITool struct {
	Type     string          `json:"type"`
	Function json.RawMessage `json:"function"`
}

// asOpenAITools rewrites the schemas of Anthropic, of the Responses API and of the older "functions". It leaves out
// what has no name, such as a provider's own web search.
func asOpenAITools(schemas string) (tools []openAITool) {
	var recorded []struct {
		Function, Parameters json.RawMessage
		InputSchema          json.RawMessage `json:"input_schema"`
		Name, Description    string
	}
	_ = json.Unmarshal([]byte(schemas), &recorded) // an entry of another shape stays empty
	for _, r := range recorded {
		if r.Function == nil && r.Name != "" {
			if r.Parameters == nil {
				r.Parameters = r.InputSchema
			}
			r.Function, _ = json.Marshal(struct { // strings and parsed JSON always encode
				Name        string          `json:"name"`
				Description string          `json:"description,omitempty"`
				Parameters  json.RawMessage `json:"parameters,omitempty"`
			}{Name: r.Name, Description: r.Description, Parameters: r.Parameters})
		}
		if r.Function != nil {
			tools = append(tools, openAITool{Type: "function", Function: r.Function})
		}
	}
	return tools
}
