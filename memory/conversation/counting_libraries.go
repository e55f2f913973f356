package conversation

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"memplay/memory/text/tokens"
)

// estimate is LangChain's count of a message, which needs no vocabulary: a quarter of its characters, and 3 more.
func (m *Message) estimate() int {
	characters := utf8.RuneCountInString(m.Content + m.ToolName + m.CallID)
	for _, call := range m.Calls() {
		const keysAndBrackets = 55
		characters += keysAndBrackets + utf8.RuneCountInString(call.Name+call.ID) + pythonLength(call.Arguments)
	}
	return EstimateOf(m.Role, characters)
}

// EstimateOf is LangChain's count of a message that has so many characters.
func EstimateOf(role Role, characters int) int { return (len(role)+characters+3)/4 + 3 }

// pythonLength counts the characters with which Python prints a JSON value. Text that is not JSON counts as it stands.
func pythonLength(text string) (length int) {
	if !json.Valid([]byte(text)) {
		return utf8.RuneCountInString(text)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	afterOpening := true
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		closes := token == json.Delim('}') || token == json.Delim(']')
		if !afterOpening && !closes {
			length += len(", ") // or ": " after a key
		}
		afterOpening = token == json.Delim('{') || token == json.Delim('[')
		length += pythonTokenLength(token)
	}
	return length
}

func pythonTokenLength(token json.Token) int {
	switch value := token.(type) {
	case string:
		length := utf8.RuneCountInString(value) + len(`''`)
		for _, escaped := range []string{`\`, "\n", "\r", "\t"} {
			length += strings.Count(value, escaped)
		}
		if strings.Contains(value, `"`) {
			length += strings.Count(value, "'")
		}
		return length
	case json.Number:
		return len(value)
	case json.Delim:
		return 1
	case bool:
		if !value {
			return len("False")
		}
	}
	return len("True") // or None
}

// contentTokens is LlamaIndex's count of a message. It uses one vocabulary for every model, and tool calls cost nothing.
func (m *Message) contentTokens() int {
	n := tokens.CL100K.Count(m.Content)
	if m.Role == Tool {
		n += tokens.CL100K.Count("{'tool_call_id': '" + m.CallID + "'}")
	}
	return n
}
