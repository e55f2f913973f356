package formats

import (
	"cmp"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

const langChainName = "LangChain"

var langChain = Format{
	Name:   langChainName,
	Source: "`messages_to_dict`, `dumpd` or `model_dump` of your messages, saved as JSON",
	Kept:   "Text, tool calls (also those in `additional_kwargs`), results and usage",
}

// langChainMessage reads an element of messages_to_dict, or what dumpd makes of a message.
func langChainMessage(raw json.RawMessage) (message, error) {
	var m struct {
		Type         string
		Data, Kwargs *chatMessage
		ID           json.RawMessage
	}
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	// dumpd has the path of the class for an id.
	var class []string
	if m.Kwargs != nil && json.Unmarshal(m.ID, &class) == nil && len(class) > 0 {
		m.Type = class[len(class)-1]
	}
	fields := cmp.Or(m.Data, m.Kwargs, &chatMessage{})
	fields.Type = m.Type
	read, err := fields.message()
	read.format = langChainName
	return read, err
}

// langChainSpeaker reads a type such as "ai" or a class such as "AIMessageChunk".
func langChainSpeaker(kind string) string {
	return strings.TrimSuffix(strings.TrimSuffix(kind, "Chunk"), "Message")
}
