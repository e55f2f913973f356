package formats

import (
	"cmp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
)

var lmStudio = Format{
	Name:   "LM Studio",
	Source: "A file in its `conversations` folder, which a chat's menu can show",
	Kept:   "The selected version of each message, and the system prompt, without reasoning",
	holds:  func(o object) bool { return o.firstMessageHas("versions") }, read: single(readLMStudio),
}

func readLMStudio(o object, b *turnBuilder) error {
	var file struct {
		Name, SystemPrompt      looseText
		CreatedAt               moment
		PerChatPredictionConfig struct {
			Fields []struct{ Key, Value looseText }
		}
	}
	if err := decodeInto(o.item, &file); err != nil {
		return err
	}
	b.title, b.started = string(file.Name), file.CreatedAt
	for _, field := range file.PerChatPredictionConfig.Fields {
		if field.Key == "llm.prediction.systemPrompt" {
			file.SystemPrompt = cmp.Or(field.Value, file.SystemPrompt)
		}
	}
	if err := b.instruct([]part{{text: string(file.SystemPrompt)}}); err != nil {
		return err
	}
	return b.addAll(o.messages, lmStudioMessage)
}

type lmStudioVersion struct {
	Role    string
	Content content
	Steps   []struct {
		Type    string
		Content json.RawMessage
		Style   struct{ Type string }
	}
}

func lmStudioMessage(raw json.RawMessage) (message, error) {
	var m struct {
		Versions          []lmStudioVersion
		CurrentlySelected int
	}
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	if m.CurrentlySelected < 0 || m.CurrentlySelected >= len(m.Versions) {
		return message{}, memory.Invalid(`"currentlySelected" is %d, and there are %d versions`, m.CurrentlySelected, len(m.Versions))
	}
	version := m.Versions[m.CurrentlySelected]
	parts, err := version.parts()
	if err != nil {
		return message{}, err
	}
	for range len(m.Versions) - 1 {
		parts = append(parts, part{omitted: otherBranch})
	}
	return spoken("role", version.Role, parts)
}

func (v lmStudioVersion) parts() ([]part, error) {
	parts := v.Content.parts
	for _, step := range v.Steps {
		var c content
		switch {
		case step.Type != "contentBlock": // it is a status or a figure
		case step.Style.Type == "thinking":
			parts = append(parts, part{omitted: reasoning})
		case step.Content != nil:
			if err := decode(step.Content, &c); err != nil {
				return nil, err
			}
			parts = append(parts, withoutThinking(textOf(c.parts))...)
			parts = append(parts, slices.DeleteFunc(c.parts, func(p part) bool { return p.kind == textPart && p.text != "" })...)
		}
	}
	return parts, nil
}

// lmStudioBlock is what LM Studio's parts have besides the usual.
type lmStudioBlock struct {
	CallID     looseText
	Parameters json.RawMessage
}

func (b block) lmStudioParts() (parts []part, known bool) {
	switch b.Type {
	case "toolCallRequest":
		return []part{toolCall(string(b.CallID), string(b.Name), b.Parameters)}, b.Name != ""
	case "toolCallResult":
		return []part{jsonResult(string(b.CallID), string(b.Name), b.Content)}, true
	}
	return nil, false
}
