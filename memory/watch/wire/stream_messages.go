package wire

import (
	"cmp"
	"maps"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

type messagesEvent struct {
	Type    string
	Index   int
	Message struct {
		ID    string
		Usage map[string]json.RawMessage
	}
	Block struct {
		Type, ID, Name, Text string
		Content              json.RawMessage
	} `json:"content_block"`
	Delta struct {
		Text, Content string
		Citation      json.RawMessage
		PartialJSON   string `json:"partial_json"`
		StopReason    string `json:"stop_reason"`
	}
	Usage map[string]json.RawMessage
	Error providerError
}

// streamedBlock is a block of content that arrives in pieces.
type streamedBlock struct {
	kind, id, name string
	pieces         strings.Builder
	citations      []json.RawMessage
}

// wholeBlock is a block as an answer that is not streamed has it.
type wholeBlock struct {
	Type      string            `json:"type"`
	ID        string            `json:"id,omitempty"`
	Name      string            `json:"name,omitempty"`
	Text      string            `json:"text,omitempty"`
	Content   string            `json:"content,omitempty"`
	Input     string            `json:"input,omitempty"`
	Citations []json.RawMessage `json:"citations,omitempty"`
}

// whole returns false for a block that holds nothing of the answer.
func (b *streamedBlock) whole() (_ wholeBlock, matters bool) {
	switch text := b.pieces.String(); b.kind {
	case "tool_use":
		return wholeBlock{Type: b.kind, ID: b.id, Name: b.name, Input: cmp.Or(text, "{}")}, true
	case "compaction":
		return wholeBlock{Type: b.kind, Content: text}, true
	case "text", "":
		return wholeBlock{Type: "text", Text: text, Citations: b.citations}, text != ""
	}
	return wholeBlock{}, false
}

func readMessagesStream(stream []byte) (Answer, error) {
	var (
		whole  wholeAnswer
		blocks []*streamedBlock
		ended  bool
	)
	blockAt, usage := map[int]*streamedBlock{}, map[string]json.RawMessage{}
	for event := range eventsIn[messagesEvent](stream) {
		maps.Copy(usage, event.Message.Usage)
		maps.DeleteFunc(event.Usage, func(_ string, count json.RawMessage) bool { return given(count) == "" })
		maps.Copy(usage, event.Usage) // a later count takes the place of an earlier one
		whole.ID, whole.Error = cmp.Or(whole.ID, event.Message.ID), cmp.Or(whole.Error, event.Error)
		ended = ended || event.Delta.StopReason != "" || event.Type == "message_stop"
		if !strings.HasPrefix(event.Type, "content_block") {
			continue
		}
		if blockAt[event.Index] == nil {
			blockAt[event.Index] = &streamedBlock{kind: event.Block.Type, id: event.Block.ID, name: event.Block.Name}
			blocks = append(blocks, blockAt[event.Index])
		}
		var summary string
		_ = json.Unmarshal(event.Block.Content, &summary) // other blocks have other content, or none
		block := blockAt[event.Index]
		block.pieces.WriteString(event.Block.Text + summary + event.Delta.Text + event.Delta.Content + event.Delta.PartialJSON)
		if event.Delta.Citation != nil {
			block.citations = append(block.citations, event.Delta.Citation)
		}
	}
	var content []wholeBlock
	for _, block := range blocks {
		if b, matters := block.whole(); matters {
			content = append(content, b)
		}
	}
	whole.Content, _ = json.Marshal(content) // strings and parsed JSON always encode
	whole.Usage, _ = json.Marshal(usage)
	a, err := whole.read()
	a.Ended = ended
	return a, err
}
