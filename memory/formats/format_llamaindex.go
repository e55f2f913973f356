package formats

import (
	"maps"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/text/prose"
)

const llamaIndexName = "LlamaIndex"

var llamaIndex = Format{
	Name:   llamaIndexName,
	Source: "A list of `ChatMessage`s, or a saved `SimpleChatStore`, which has a conversation for each key",
	Kept:   "Text, tool calls and results, without reasoning",
	holds:  func(o object) bool { return o.has("store") && o.listKey == "" && !o.hasAny("input", "role") }, read: readChatStore,
}

func readChatStore(o object, emit readings) error {
	var file struct{ Store map[string][]json.RawMessage }
	if err := decodeInto(o.item, &file); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(file.Store)) {
		err := emit(func(b *turnBuilder) error {
			b.title = key
			return b.addListed(o.itemsOf("store."+prose.Excerpt(key, 40), file.Store[key]))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// llamaIndexBlock is what LlamaIndex's parts have besides the usual.
type llamaIndexBlock struct {
	BlockType string          `json:"block_type"`
	BlockCall looseText       `json:"tool_call_id"`
	BlockTool looseText       `json:"tool_name"`
	Kwargs    json.RawMessage `json:"tool_kwargs"`
}

func (b block) llamaIndexParts() (parts []part, known bool) {
	if b.BlockType != "tool_call" {
		return nil, false
	}
	return []part{toolCall(string(b.BlockCall), string(b.BlockTool), b.Kwargs)}, true
}
