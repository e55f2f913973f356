package wire

import (
	"cmp"
	"encoding/json"
	"strings"
)

type messagesEvent struct {
	Type    string
	Index   int
	Message struct{ Usage json.RawMessage }
	Block   struct{ Type, ID, Name, Text string } `json:"content_block"`
	Delta   struct {
		Text        string
		PartialJSON string `json:"partial_json"`
		StopReason  string `json:"stop_reason"`
	}
	Usage json.RawMessage
	Error providerError
}

// messagesUsage is decoded into again for each event that has one, so that a later field overwrites an earlier one.
type messagesUsage struct {
	Input   int `json:"input_tokens"`
	Output  int `json:"output_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Details struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

func readMessagesStream(stream []byte) (Answer, error) {
	var (
		text    strings.Builder
		calls   []*streamedCall
		usage   messagesUsage
		failure providerError
		ended   bool
	)
	callAt := map[int]*streamedCall{}
	for event := range eventsIn[messagesEvent](stream) {
		_ = json.Unmarshal(event.Message.Usage, &usage) // most events have neither
		_ = json.Unmarshal(event.Usage, &usage)
		failure, ended = cmp.Or(failure, event.Error), ended || event.Delta.StopReason != "" || event.Type == "message_stop"
		switch {
		case event.Block.Type == "tool_use":
			callAt[event.Index] = &streamedCall{id: event.Block.ID, name: event.Block.Name}
			calls = append(calls, callAt[event.Index])
		case event.Block.Type == "text" && text.Len() > 0:
			text.WriteString("\n" + event.Block.Text)
		case callAt[event.Index] != nil:
			callAt[event.Index].arguments.WriteString(event.Delta.PartialJSON)
		default:
			text.WriteString(event.Block.Text + event.Delta.Text)
		}
	}
	for _, call := range calls {
		if call.arguments.Len() == 0 {
			call.arguments.WriteString("{}")
		}
	}
	counted, _ := json.Marshal(usage) // numbers always encode
	return readStreamed(messageOf(text.String(), calls), counted, failure, ended)
}
