package formats

import (
	"cmp"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var sillyTavern = Format{
	Name:   "SillyTavern",
	Source: "Manage chat files, Export JSONL",
	Kept:   "The chosen swipe of each message. What is hidden from the model is left out, and the character card is not in the file",
	logs:   func(o object) bool { return o.has("mes") || o.has("user_name", "character_name") }, readLog: singleLog(readSillyTavern),
}

type sillyTavernLine struct {
	Name      looseText
	Mes       *string
	IsUser    looseFlag `json:"is_user"`
	IsSystem  looseFlag `json:"is_system"`
	Sent      moment    `json:"send_date"`
	Character looseText `json:"character_name"`
}

func readSillyTavern(records []object, b *turnBuilder) error {
	characters := map[looseText]bool{}
	for _, record := range records {
		var line sillyTavernLine
		if err := decodeInto(record.item, &line); err != nil {
			return err
		}
		if line.Mes != nil && !line.IsUser && !line.IsSystem {
			characters[line.Name] = true
			b.title = cmp.Or(b.title, string(line.Name))
		}
		b.started = cmp.Or(b.started, line.Sent)
	}
	return b.addAll(itemsIn(records), func(raw json.RawMessage) (message, error) {
		var line sillyTavernLine
		err := decode(raw, &line)
		return line.message(len(characters) > 1).at(line.Sent), err
	})
}

// message names the character in a group chat, where several speak as the assistant.
func (l sillyTavernLine) message(inGroup bool) message {
	switch {
	case l.Mes == nil && (l.Character != "" || l.Name == ""): // the header
		return message{}
	case l.Mes == nil:
		return skipped(omission{noun: "line", rest: ` with no "mes"`, unknown: true})
	case bool(l.IsSystem):
		return skipped(omission{noun: "message", rest: " hidden from the model"})
	case bool(l.IsUser):
		return said(conversation.User, *l.Mes)
	case inGroup:
		return said(conversation.Assistant, string(l.Name)+": "+*l.Mes)
	}
	return said(conversation.Assistant, *l.Mes)
}
