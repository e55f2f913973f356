package conversation

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// ToolCall is a model's request that the application run a tool.
type ToolCall struct {
	ID, Name string
	// Arguments is the text that the model wrote, which should be JSON but need not be.
	Arguments string
	// IsFreeText is true if the tool takes any text by design.
	IsFreeText bool
}

// toolCallJSON is the shape of OpenAI's chat completions.
type toolCallJSON struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	IsFreeText bool `json:"free_text,omitempty"`
}

// MarshalJSON writes the call as OpenAI does.
func (c ToolCall) MarshalJSON() ([]byte, error) {
	out := toolCallJSON{ID: c.ID, Type: "function", IsFreeText: c.IsFreeText}
	out.Function.Name, out.Function.Arguments = c.Name, c.Arguments
	return json.Marshal(out)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *ToolCall) UnmarshalJSON(data []byte) error {
	var in toolCallJSON
	err := json.Unmarshal(data, &in)
	*c = ToolCall{ID: in.ID, Name: in.Function.Name, Arguments: in.Function.Arguments, IsFreeText: in.IsFreeText}
	return err
}

// String is the call as a text transcript has it.
func (c ToolCall) String() string { return "[calls " + c.Name + "(" + c.Arguments + ")]" }

// ToolCalls are the calls of one message.
type ToolCalls []ToolCall

// String has a line for each call. c may be nil.
func (c *ToolCalls) String() string { return withCalls("", ToolData{ToolCalls: c}.Calls()) }

// ToolData is what a message has besides its text: an assistant's calls, or the call that a result answers.
type ToolData struct {
	// ToolCalls is nil if there are none. It is a pointer so that messages can be compared with ==.
	ToolCalls *ToolCalls `json:"tool_calls,omitempty"`
	CallID    string     `json:"tool_call_id,omitempty"`
	ToolName  string     `json:"name,omitempty"`
}

// Calls returns the tool calls.
func (d ToolData) Calls() []ToolCall {
	if d.ToolCalls == nil {
		return nil
	}
	return *d.ToolCalls
}

// NewCallMessage returns an assistant's message with some text, which may be empty, and any number of calls.
func NewCallMessage(text string, calls ...ToolCall) *Message {
	m := NewMessage(Assistant, text)
	if len(calls) > 0 {
		m.ToolCalls = new(ToolCalls(calls))
	}
	return m
}

// NewResultMessage returns what a tool answered to a call.
func NewResultMessage(callID, toolName, text string) *Message {
	return &Message{Role: Tool, Content: text, ToolData: ToolData{CallID: callID, ToolName: toolName}}
}

// UsesTools reports whether the message calls tools or is the result of one.
func (m *Message) UsesTools() bool { return m.Role == Tool || m.ToolCalls != nil }

// Readable is the text of the message, followed by its calls.
func (m *Message) Readable() string { return withCalls(m.Content, m.Calls()) }

func withCalls(text string, calls []ToolCall) string {
	if len(calls) == 0 {
		return text
	}
	lines := make([]string, 0, len(calls)+1)
	if strings.TrimSpace(text) != "" {
		lines = append(lines, text)
	}
	for _, call := range calls {
		lines = append(lines, call.String())
	}
	return strings.Join(lines, "\n")
}

// UsesTools reports whether any message does.
func (t Transcript) UsesTools() bool { return t.LastToolUseBefore(len(t)) >= 0 }

// LastToolUseBefore is the index of the last message of t[:end] that uses tools, or -1.
func (t Transcript) LastToolUseBefore(end int) int {
	if end == 0 {
		return -1
	}
	return t[end-1].afterToolUse - 1
}

// PastResults is the first index from the given one on that holds no tool's result.
func (t Transcript) PastResults(index int) int {
	for index < len(t) && t[index].Role == Tool {
		index++
	}
	return index
}

// BackToCall steps from a tool's result back to the message that the run of results follows.
func (t Transcript) BackToCall(index int) int {
	for index > 0 && index < len(t) && t[index].Role == Tool {
		index--
	}
	return index
}

// WithoutFirstItems returns the messages [from, to), a call and its results, less the first items of the call: its text,
// and then some of its calls with their results. An entry is nil where a result is left out.
func (t Transcript) WithoutFirstItems(from, to, items int) []*Message {
	calls := t[from].Calls()
	kept := calls[len(calls)-(t[from].Items()-items):]
	group := append([]*Message{NewCallMessage("", kept...)}, t[from+1:to]...)
	for i := 1; i < len(group); i++ {
		if !slices.ContainsFunc(kept, func(c ToolCall) bool { return c.ID == group[i].CallID }) {
			group[i] = nil
		}
	}
	return group
}

// Items counts a message as the Responses API does: its text is one item, and so is each call.
func (m *Message) Items() int {
	if m.Role == Assistant && strings.TrimSpace(m.Content) == "" {
		return len(m.Calls())
	}
	return 1 + len(m.Calls())
}

// ToolUsed names the tool that a result or a message of calls belongs to. It is empty for calls to several.
func (m *Message) ToolUsed() string {
	name := m.ToolName
	for _, call := range m.Calls() {
		if name = cmp.Or(name, call.Name); name != call.Name {
			return ""
		}
	}
	return name
}
