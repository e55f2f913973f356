package transcript

import (
	"cmp"
	"encoding/json"
	"strings"

	"memplay/memory"
)

type openAIMessage struct {
	Role         string        `json:"role"`
	Content      content       `json:"content"`
	Refusal      string        `json:"refusal"`
	FunctionCall *functionCall `json:"function_call"`
	ToolCalls    []struct {
		Function functionCall `json:"function"`
	} `json:"tool_calls"`
}

type functionCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// String writes the arguments as JSON, whether the file has them as a string of it or as an object.
func (c functionCall) String() string {
	arguments := string(c.Arguments)
	_ = json.Unmarshal(c.Arguments, &arguments) // an object stays as it is
	return "[calls " + c.Name + "(" + arguments + ")]"
}

// content is a string, null, or a list of parts.
type content struct {
	present bool
	text    []string
	nonText int // images, sound and files
}

func (c *content) UnmarshalJSON(data []byte) error {
	c.present = true
	if data[0] != '[' {
		c.text = make([]string, 1)
		return json.Unmarshal(data, &c.text[0])
	}
	var parts []struct{ Text, Refusal string }
	if json.Unmarshal(data, &parts) != nil {
		return memory.InputError(`"content" must be text or a list of {"type", "text"} parts`)
	}
	for _, p := range parts {
		if text := cmp.Or(p.Text, p.Refusal); text != "" {
			c.text = append(c.text, text)
		} else {
			c.nonText++
		}
	}
	return nil
}

// speaker returns who the message belongs to. Tool results belong to the reply that asked for them.
func (m openAIMessage) speaker() (memory.Role, error) {
	switch strings.ToLower(strings.TrimSpace(m.Role)) {
	case "system", "developer":
		return memory.System, nil
	case "user", "human":
		return memory.User, nil
	case "assistant", "ai", "tool", "function":
		return memory.Assistant, nil
	}
	return "", memory.Invalid(`"role" must be user, assistant, system, developer, tool or function, not %q`, m.Role)
}

func (m openAIMessage) text() (string, error) {
	lines := m.Content.text
	if role := strings.ToLower(m.Role); role == "tool" || role == "function" {
		lines = []string{"[result: " + strings.Join(lines, "\n") + "]"}
	}
	lines = append(lines, m.Refusal)
	if m.FunctionCall != nil {
		lines = append(lines, m.FunctionCall.String())
	}
	for _, call := range m.ToolCalls {
		lines = append(lines, call.Function.String())
	}
	text := join("\n", lines...)
	if text == "" && !m.Content.present {
		return "", memory.InputError(`"content" is missing`)
	}
	return text, nil
}

// join leaves out the pieces that are blank.
func join(separator string, pieces ...string) string {
	var kept []string
	for _, p := range pieces {
		if strings.TrimSpace(p) != "" {
			kept = append(kept, p)
		}
	}
	return strings.Join(kept, separator)
}
