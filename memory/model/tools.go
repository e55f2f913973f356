package model

import (
	"cmp"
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
