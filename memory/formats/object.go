package formats

import (
	"bytes"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
)

// object is a JSON object near the top of a file: a conversation, a message or a record of a log.
type object struct {
	// item has its members, apart from any long list of messages.
	item
	keys []string
	// listKey is the key of that list, or is empty. The list is in messages or, if its members may be records, in records.
	listKey  string
	messages []item
	records  []storedObject
	// isContainer is true if the list was one of conversations, which have been emitted. hasSeparateChats is true if its key was a person's.
	isContainer, hasSeparateChats bool
	// chats are one person's, if the list was of those.
	chats []object
}

// The keys of the lists that may be too long to read as one value.
const (
	openAIKey   = "messages"
	shareGPTKey = "conversations"
	chatGPTKey  = "mapping"
	claudeKey   = "chat_messages"
	apiListKey  = "data"
)

var (
	messageKeys = []string{openAIKey, chatGPTKey, claudeKey}
	// mixedKeys may hold messages, records or whole conversations.
	mixedKeys = []string{shareGPTKey, apiListKey, chatsKey, "simulations"}
)

// answersKey holds all that real models wrote for an exported chat.
const answersKey = "answers"

const (
	maxKeys           = 10_000
	errTooManyKeys    = memory.LimitError("a message or a conversation is over the limit of 10,000 keys")
	maxObjects        = 250_000
	errTooManyObjects = memory.LimitError("a value is over the limit of 250,000 JSON objects")
)

// has reports whether the object has every one of the keys.
func (o object) has(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !o.hasAny(key) })
}

func (o object) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return key == o.listKey || slices.Contains(o.keys, key) })
}

// firstMessageHas reports whether the first of its messages has a key.
func (o object) firstMessageHas(key string) bool {
	return len(o.messages) > 0 && hasKey(o.messages[0].raw, key)
}

func hasKey(raw json.RawMessage, key string) bool {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(raw, &members) // what is no object has no keys
	return members[key] != nil
}

// decodeInto names the item's place in any error.
func decodeInto[T any](it item, into *T) error {
	if err := decode(it.raw, into); err != nil {
		return it.fault(err)
	}
	return nil
}

// itemsOf places the members of a list that stands under a name in the object.
func (o object) itemsOf(name string, members []json.RawMessage) []item {
	items := make([]item, len(members))
	for i, raw := range members {
		items[i] = item{raw: raw, line: o.line, list: name, index: i}
	}
	return items
}

func itemsIn(records []object) []item {
	items := make([]item, len(records))
	for i, record := range records {
		items[i] = record.item
	}
	return items
}

// object reads the members of what opening began. It counts messages as they come, so that too many are refused before the rest is read.
// inner takes any list under one of mixedKeys.
func (s stream) object(opening json.Token, inner func(key string) *list) (o object, err error) {
	o.line, o.raw = s.line(), json.RawMessage("{")
	err = s.each(opening, func(key string) (err error) {
		var value item
		switch {
		case slices.Contains(messageKeys, key):
			o.listKey, o.records = key, nil
			o.messages, err = s.messages(key)
			return err
		case len(o.keys) == maxKeys:
			return atLine(s.line(), errTooManyKeys)
		case o.mayListUnder(key) && s.opensListOfObjects():
			return o.readMixed(key, inner(key))
		case key == answersKey:
			value, err = s.longItem()
		default:
			value, err = s.item()
			if hasTooManyObjects(value.raw) {
				return atLine(value.line, errTooManyObjects)
			}
		}
		o.addMember(key, value.raw)
		return err
	})
	o.raw = append(o.raw, '}')
	if err == nil && o.hasSeparateChats && o.has("probes") { // they would belong to none of them
		return o, atLine(o.line, errUnfitChat)
	}
	return o, err
}

// mayListUnder is false for a key of mixedKeys that is only some data beside the messages, or in one.
func (o *object) mayListUnder(key string) bool {
	return slices.Contains(mixedKeys, key) && o.messages == nil && !o.has("role")
}

// hasTooManyObjects guards the formats that read a whole conversation as one value, where each object costs far more than its bytes.
func hasTooManyObjects(value json.RawMessage) bool {
	if bytes.Count(value, []byte("{")) <= maxObjects {
		return false
	}
	objects, tokens := 0, json.NewDecoder(bytes.NewReader(value))
	for token, err := tokens.Token(); err == nil && objects <= maxObjects; token, err = tokens.Token() {
		if token == json.Delim('{') {
			objects++
		}
	}
	return objects > maxObjects
}

func (o *object) addMember(key string, value json.RawMessage) {
	if len(o.keys) > 0 {
		o.raw = append(o.raw, ',')
	}
	name, _ := json.Marshal(key) // a string always encodes
	o.keys = append(o.keys, key)
	o.raw = append(append(append(o.raw, name...), ':'), value...)
}

func (o *object) readMixed(key string, members *list) error {
	opening, err := members.Token()
	if err == nil {
		err = members.addAll(opening)
	}
	if o.chats = members.chats; err == nil && o.chats != nil && members.emitted+len(members.loose) > 0 {
		return atLine(o.line, errUnfitChat)
	}
	if err == nil && members.emitted > 0 {
		o.isContainer, o.hasSeparateChats = true, o.hasSeparateChats || key == chatsKey
		return members.end()
	}
	if len(members.loose) > 0 || o.listKey == "" {
		o.listKey, o.records = key, members.loose
	}
	return err
}

func (s stream) messages(key string) (items []item, err error) {
	want, kind, limit := json.Delim('['), "a list", maxMessages
	if key == chatGPTKey {
		want, kind, limit = '{', "an object", maxMessages+1 // its root is no message
	}
	opening, err := s.Token()
	if err != nil || opening == nil {
		return nil, err
	}
	if opening != want {
		return nil, atLine(s.line(), memory.Invalid("%q must be %s", key, kind))
	}
	err = s.each(opening, func(name string) error {
		if len(items) == limit {
			return atLine(s.line(), errTooLong)
		}
		it, err := s.item()
		it.list, it.key, it.index = key, name, len(items)
		items = append(items, it)
		return err
	})
	return items, err
}
