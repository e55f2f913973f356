package function

import (
	"encoding/json"
	"slices"
	"testing"

	"memplay/memory/conversation"
	"memplay/memory/memtest/verify"
	"memplay/memory/text/jsonforms"
)

// block is any of Anthropic's content blocks.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Content   string          `json:"content,omitempty"`
	Mark      json.RawMessage `json:"cache_control,omitempty"`
}

type anthropicMessage struct {
	Role    conversation.Role `json:"role"`
	Content []block           `json:"content"`
}

// inAnthropicShape puts the results of parallel calls in one message, and leaves out the system's.
func inAnthropicShape(messages []conversation.ChatMessage) (shaped []anthropicMessage) {
	for _, m := range messages {
		role, blocks := m.Role, []block{}
		switch {
		case m.Role == conversation.System:
			continue
		case m.Role == conversation.Tool:
			role, blocks = conversation.User, []block{{Type: "tool_result", ToolUseID: m.CallID, Content: m.Content}}
		case m.Content != "":
			blocks = []block{{Type: "text", Text: m.Content}}
		}
		for _, call := range m.Calls() {
			blocks = append(blocks, block{Type: "tool_use", ID: call.ID, Name: call.Name, Input: json.RawMessage(jsonforms.Compact(call.Arguments))})
		}
		if last := len(shaped) - 1; last >= 0 && shaped[last].Role == role {
			shaped[last].Content = append(shaped[last].Content, blocks...)
		} else {
			shaped = append(shaped, anthropicMessage{Role: role, Content: blocks})
		}
	}
	return shaped
}

// checkAnthropicRequest wants a mark on the system prompt and on the last block, and on no other.
func checkAnthropicRequest(t *testing.T, got json.RawMessage, want []conversation.ChatMessage) {
	var request struct {
		System   []block
		Messages []anthropicMessage
	}
	must(t, json.Unmarshal(got, &request))
	verify.Equal(t, request.System[0].Text, want[0].Content)
	lastMessage := request.Messages[len(request.Messages)-1].Content
	last := &lastMessage[len(lastMessage)-1]
	if request.System[0].Mark == nil || last.Mark == nil {
		t.Fatalf("a mark is missing from %s", got)
	}
	last.Mark = nil
	wanted := inAnthropicShape(want)
	for _, m := range slices.Concat(request.Messages, wanted) {
		for i := range m.Content {
			m.Content[i].Input = nil // the two languages spell JSON in their own ways
		}
	}
	verify.Equal(t, request.Messages, wanted)
}

func checkOpenAIRequest(t *testing.T, got json.RawMessage, want []conversation.ChatMessage) {
	var messages []conversation.ChatMessage
	must(t, json.Unmarshal(got, &messages))
	verify.Equal(t, messages, want)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
