package wire

import (
	"bytes"
	"iter"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

// eventsIn yields each server-sent event whose data is the JSON of a T. That leaves out pings, and an event that was cut off.
func eventsIn[T any](stream []byte) iter.Seq[T] {
	return func(yield func(T) bool) {
		for block := range bytes.SplitSeq(bytes.ReplaceAll(stream, []byte("\r\n"), []byte("\n")), []byte("\n\n")) {
			var data []byte
			for line := range bytes.Lines(block) {
				if rest, isData := bytes.CutPrefix(line, []byte("data:")); isData {
					data = append(data, rest...)
				}
			}
			var event T
			if json.Unmarshal(data, &event) == nil && !yield(event) {
				return
			}
		}
	}
}

// streamedCall is a tool call that arrives in pieces.
type streamedCall struct {
	id, name  string
	arguments strings.Builder
}

func messageOf(text string, streamed []*streamedCall) json.RawMessage {
	var calls []conversation.ToolCall
	for _, c := range streamed {
		calls = append(calls, conversation.ToolCall{ID: c.id, Name: c.name, Arguments: c.arguments.String()})
	}
	return encoded(conversation.NewCallMessage(text, calls...).Chat())
}
