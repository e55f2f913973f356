package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
	"memplay/memory/conversation"
)

// messagesWithoutTools is for a model that is sent no tools. It has the schemas in the system message, and calls and results as text.
func messagesWithoutTools(r Request) []conversation.ChatMessage {
	messages := r.Messages()
	if tools := r.Tools(); tools != "" {
		if r.Sampling().MayCallTools {
			tools += "\nTo use one of these tools, write a line in this form: " + conversation.ToolCall{Name: "NAME", Arguments: "JSON ARGUMENTS"}.String()
		}
		messages = slices.Insert(messages, 0, conversation.ChatMessage{Role: conversation.System, Content: tools})
	}
	return conversation.ToolsAsText(messages)
}

// wayWithTools is how a request's tools reach a model.
type wayWithTools int

// OpenAI's newer models take tools in chat completions only with their reasoning off, and some cannot turn it off.
const (
	asTools wayWithTools = iota
	withoutReasoning
	asText
)

// wayWithTools keeps the reasoning wherever the model is not to call a tool anyway.
func (d chatDialect) wayWithTools(r Request) wayWithTools {
	mayCall, wasRefused := r.Sampling().MayCallTools, d.toolRefusals > 0 && r.Tools() != ""
	switch {
	case !mayCall && (d.toolsAsText || wasRefused), wasRefused && d.toolRefusals > 1:
		return asText
	case wasRefused:
		return withoutReasoning
	}
	return asTools
}

var reasoningEffort = words(`reasoning[_.]effort`)

// isRefusedBy reports whether a failure says that the model does not take tools in this way.
func (w wayWithTools) isRefusedBy(fault error) bool {
	if errors.Is(fault, openai.ErrReasoningEffortUnsupported) { // go-openai knows some of the models that must reason
		return w == withoutReasoning
	}
	refused, ok := errors.AsType[*refusal](fault)
	if !ok || refused.status != http.StatusBadRequest {
		return false
	}
	detail := errorIn(refused.body)
	blamesEffort := reasoningEffort.MatchString(detail.Param + " " + detail.Message)
	return blamesEffort && (w == withoutReasoning || w == asTools && strings.Contains(detail.Message, "tools"))
}

var writtenCall = regexp.MustCompile(`(?m)^\[calls ([\w.-]+)\((.*)\)\]\s*$`)

// finish takes the answer of a model that may call tools. It reads any calls that are written as text, and says how the model was asked.
func (w wayWithTools) finish(answer memory.Completion) memory.Completion {
	switch w {
	case withoutReasoning:
		answer.Caveat = "The model takes tools here only with its reasoning off, so it may do better in your application."
	case asText:
		answer.Caveat = "The model takes no tools here, so it was shown them as text. It may do better in your application."
		var calls []conversation.ToolCall
		for _, written := range writtenCall.FindAllStringSubmatch(answer.Text, -1) {
			calls = append(calls, conversation.ToolCall{Name: written[1], Arguments: written[2]})
		}
		answer.Text, answer.ToolCalls = writtenCall.ReplaceAllString(answer.Text, ""), conversation.NewCallMessage("", calls...).ToolCalls
	}
	return answer
}

// Gemini wants the first call of each step to carry a signature that only it can make. Google names a stand-in for calls from elsewhere.
const (
	startOfCalls     = `"tool_calls":[{`
	standInSignature = `"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}},`
)

func openAIMessage(m conversation.ChatMessage) openai.ChatCompletionMessage {
	out := openai.ChatCompletionMessage{Role: string(m.Role), Content: m.Content, ToolCallID: m.CallID}
	if m.Role == conversation.Tool {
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
