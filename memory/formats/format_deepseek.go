package formats

import (
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var deepSeek = Format{
	Name:   "DeepSeek",
	Source: "Settings, Data, Export. Import the .zip or its `conversations.json`",
	Kept:   "The newest branch, without reasoning or searches",
	holds: func(o object) bool {
		return o.listKey == chatGPTKey && !o.has("current_node") && hasFragments(o.messages)
	},
	read: single(readDeepSeek),
}

// hasFragments tells DeepSeek's tree from ChatGPT's. Its root has no message.
func hasFragments(nodes []item) bool {
	return slices.ContainsFunc(nodes[:min(len(nodes), 2)], func(it item) bool {
		var node struct{ Message json.RawMessage }
		return json.Unmarshal(it.raw, &node) == nil && hasKey(node.Message, "fragments")
	})
}

func readDeepSeek(o object, b *turnBuilder) error {
	var head struct {
		Title   looseText
		Started moment `json:"inserted_at"`
	}
	if err := decodeInto(o.item, &head); err != nil {
		return err
	}
	b.title, b.started = string(head.Title), head.Started
	return b.addBranch(o.messages, "", chatGPTLinks, deepSeekMessage)
}

func deepSeekMessage(raw json.RawMessage) (message, error) {
	var node struct {
		Message struct {
			Fragments []struct {
				Type    string
				Content looseText
			}
			Files []json.RawMessage
		}
	}
	err := decode(raw, &node)
	var asked, answered, others []part
	for _, fragment := range node.Message.Fragments {
		switch kind := strings.ToUpper(fragment.Type); {
		case kind == "REQUEST":
			asked = append(asked, part{text: string(fragment.Content)})
		case strings.HasSuffix(kind, "RESPONSE"):
			answered = append(answered, part{text: string(fragment.Content)})
		case kind == "THINK":
			others = append(others, part{omitted: reasoning})
		case strings.Contains(kind, "SEARCH") || strings.HasPrefix(kind, "TOOL") || kind == "READ_LINK" || kind == "FILE":
			others = append(others, part{omitted: noText})
		default:
			others = append(others, part{omitted: unknownKind("fragment", fragment.Type)})
		}
	}
	for range node.Message.Files {
		others = append(others, part{omitted: noText})
	}
	switch {
	case asked != nil && answered != nil:
		return message{role: conversation.User, parts: append(asked, others...), following: []message{{role: conversation.Assistant, parts: answered}}}, err
	case asked != nil:
		return message{role: conversation.User, parts: append(asked, others...)}, err
	case answered != nil:
		return message{role: conversation.Assistant, parts: append(answered, others...)}, err
	}
	return message{parts: others}, err
}
