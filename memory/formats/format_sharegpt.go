package formats

import (
	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
)

const shareGPTName = "ShareGPT"

var shareGPT = Format{
	Name:   shareGPTName,
	Source: "A data set with `conversations` of `from` and `value`",
	Kept:   "Text, function calls, observations and `tools`. A `chosen` answer is the last reply",
}

func shareGPTMessage(raw json.RawMessage) (message, error) {
	read, err := readShareGPT(raw)
	read.format = shareGPTName
	return read, err
}

func readShareGPT(raw json.RawMessage) (message, error) {
	var m struct {
		From  string
		Value content
	}
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	if !m.Value.present {
		return message{}, memory.InputError(`"value" is missing`)
	}
	if m.From != "function_call" {
		return spoken("from", m.From, m.Value.parts)
	}
	for i, p := range m.Value.parts {
		var call functionCall
		if json.Unmarshal([]byte(p.text), &call) == nil && call.Name != "" {
			m.Value.parts[i] = call.part()
		}
	}
	return message{role: conversation.Assistant, parts: m.Value.parts}, nil
}
