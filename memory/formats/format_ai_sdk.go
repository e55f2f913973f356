package formats

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

const aiSDKName = "Vercel AI SDK"

var aiSDK = Format{
	Name:   aiSDKName,
	Source: "Its UI messages or model messages, saved as JSON",
	Kept:   "Text, tool calls, results and errors, with each step as a request, without reasoning",
}

// aiSDKBlock is what the AI SDK's parts have besides the usual. Its fourth version has args and result for input and output.
type aiSDKBlock struct {
	ToolCallID, ToolName looseText
	Output, Result       json.RawMessage
	ErrorText            json.RawMessage
	ToolInvocation       json.RawMessage
}

var aiSDKType = regexp.MustCompile(`"type":\s*"(?:tool-|dynamic-tool|step-start)`)

func (m chatMessage) isAISDKs() bool {
	hasTextParts := m.Parts != nil && m.ID != nil && bytes.Contains(m.Parts, []byte(`"type"`))
	hasToolParts := aiSDKType.Match(m.Parts) || bytes.HasPrefix(m.Content, []byte("[")) && aiSDKType.Match(m.Content)
	return m.Invocations != nil || hasTextParts || hasToolParts
}

func (b block) aiSDKParts() (parts []part, known bool) {
	name, isTool := strings.CutPrefix(b.Type, "tool-")
	id := string(b.ToolCallID)
	switch {
	case b.Type == "step-start":
		return []part{{kind: stepPart}}, true
	case b.Type == "tool-call":
		return []part{toolCall(id, string(b.ToolName), firstGiven(b.Input, b.Args))}, true
	case b.Type == "tool-result" || b.Type == "tool-error":
		return []part{jsonResult(id, string(b.ToolName), firstGiven(valueOfOutput(b.Output), b.Result, b.ErrorText))}, true
	case b.Type == "tool-invocation" && b.ToolInvocation != nil:
		return invocationParts(b.ToolInvocation), true
	case strings.HasPrefix(b.Type, "tool-approval-"):
		return []part{{omitted: noText}}, true
	case isTool || b.Type == "dynamic-tool":
		return b.callAndResult(cmp.Or(string(b.ToolName), name)), true
	}
	return nil, false
}

// callAndResult reads a part of a UI message, which holds both.
func (b block) callAndResult(name string) []part {
	parts := []part{toolCall(string(b.ToolCallID), name, firstGiven(b.Input, b.Args, json.RawMessage("{}")))}
	if result := firstGiven(b.Output, b.Result, b.ErrorText); result != nil {
		parts = append(parts, jsonResult(string(b.ToolCallID), name, result))
	}
	return parts
}

func invocationParts(invocations ...json.RawMessage) (parts []part) {
	for _, raw := range invocations {
		var b block
		if json.Unmarshal(raw, &b) == nil {
			parts = append(parts, b.callAndResult(string(b.ToolName))...)
		} else {
			parts = append(parts, part{omitted: unknownKind("part", "tool-invocation")})
		}
	}
	return parts
}

// valueOfOutput takes a model message's result out of the object that says what kind it is.
func valueOfOutput(output json.RawMessage) json.RawMessage {
	var typed struct {
		Type  looseText
		Value json.RawMessage
	}
	_ = json.Unmarshal(output, &typed) // anything else is the result itself
	if typed.Type == "" || typed.Value == nil {
		return output
	}
	var texts []struct{ Text string }
	if typed.Type != "content" || json.Unmarshal(typed.Value, &texts) != nil {
		return typed.Value
	}
	var lines []string
	for _, t := range texts {
		lines = append(lines, t.Text)
	}
	quoted, _ := json.Marshal(joinNonBlank("\n", lines...)) // a string always encodes
	return quoted
}
