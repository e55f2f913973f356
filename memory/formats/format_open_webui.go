package formats

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var openWebUI = Format{
	Name:   "Open WebUI",
	Source: "Settings, Chats, Export all chats, or a chat's Download as JSON",
	Kept:   "The branch that was last open, the system prompt, tool calls, results and usage, without reasoning",
	holds: func(o object) bool {
		return !o.has("role") && (hasMember(o, "chat", "history") || hasMember(o, "history", "messages"))
	},
	read: single(readOpenWebUI),
}

// hasMember reports whether the object has another under a key, which has the inner key.
func hasMember(o object, key, inner string) bool {
	var members map[string]json.RawMessage
	return o.has(key) && json.Unmarshal(o.raw, &members) == nil && hasKey(members[key], inner)
}

type openWebUIChat struct {
	Title, System looseText
	Timestamp     moment
	Params        struct{ System looseText }
	History       struct {
		CurrentID looseText
		Messages  map[string]json.RawMessage
	}
}

func readOpenWebUI(o object, b *turnBuilder) error {
	var file struct {
		openWebUIChat
		Chat    *openWebUIChat
		Started moment `json:"created_at"`
	}
	if err := decodeInto(o.item, &file); err != nil {
		return err
	}
	chat := cmp.Or(file.Chat, &file.openWebUIChat) // the older shape has nothing around it
	b.title, b.started = string(cmp.Or(file.Title, chat.Title)), cmp.Or(file.Started, chat.Timestamp)
	if err := b.instruct([]part{{text: string(cmp.Or(chat.Params.System, chat.System))}}); err != nil {
		return err
	}
	var items []item
	for _, id := range slices.Sorted(maps.Keys(chat.History.Messages)) {
		items = append(items, item{raw: chat.History.Messages[id], line: o.line, list: "history.messages", key: id})
	}
	byKey := func(it item) (links, error) {
		node, err := listedLinks(it)
		node.id = it.key
		return node, err
	}
	return b.addBranch(items, string(chat.History.CurrentID), byKey, openWebUIMessage)
}

func openWebUIMessage(raw json.RawMessage) (message, error) {
	var m struct {
		Role    string
		Content content
		Output  []json.RawMessage
		Files   []json.RawMessage
		Usage   recordedUsage
		Model   looseText
	}
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	read, err := spoken("role", m.Role, m.Content.parts)
	if read.role == conversation.Assistant {
		read.parts = partsOfDetails(textOf(m.Content.parts))
		read.call = conversation.ReportedCall{Model: string(m.Model), Usage: conversation.Usage(m.Usage)}
	}
	// Newer versions have the same as items, and may leave the content empty.
	if items := partsOfItems(m.Output); slices.ContainsFunc(items, isCall) || !slices.ContainsFunc(read.parts, saysSomething) {
		read.parts = slices.Concat(items, slices.DeleteFunc(read.parts, isUnderstood))
	}
	for range m.Files {
		read.parts = append(read.parts, part{omitted: omission{noun: "attached file"}})
	}
	return read, err
}

func partsOfItems(items []json.RawMessage) (parts []part) {
	for _, raw := range items {
		if m, err := listedMessage(raw); err == nil {
			parts = append(parts, slices.DeleteFunc(m.parts, func(p part) bool { return !isUnderstood(p) })...)
		}
	}
	return parts
}

// typedDetails matches a folded block that the app has written into a reply, and captures its opening tag.
var typedDetails = regexp.MustCompile(`(?s)(<details\s+type="[^"]*"(?:\s+\w+="[^"]*")*\s*>).*?(?:</details>|$)`)

func partsOfDetails(reply string) (parts []part) {
	from := 0
	for _, at := range typedDetails.FindAllStringSubmatchIndex(reply, -1) {
		parts = append(parts, withoutThinking(reply[from:at[0]])...)
		parts = append(parts, detailsParts(attributesOf(reply[at[2]:at[3]]))...)
		from = at[1]
	}
	return resultsAfterCalls(append(parts, withoutThinking(reply[from:])...))
}

func detailsParts(attribute func(name string) string) []part {
	// The arguments and the result are JSON, usually of a string that holds JSON itself.
	asJSON := func(name string) json.RawMessage {
		if text := []byte(attribute(name)); json.Valid(text) {
			return text
		}
		quoted, _ := json.Marshal(attribute(name)) // a string always encodes
		return quoted
	}
	switch id, name := attribute("id"), attribute("name"); {
	case attribute("type") == "reasoning":
		return []part{{omitted: reasoning}}
	case attribute("type") != "tool_calls" || name == "":
		return []part{{omitted: noText}}
	case attribute("done") == "false":
		return []part{toolCall(id, name, asJSON("arguments"))}
	default:
		return []part{toolCall(id, name, asJSON("arguments")), jsonResult(id, name, asJSON("result"))}
	}
}
