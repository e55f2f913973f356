package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"memplay/memory"
)

// readJSON reads one value, or one on each line. It treats the file as a list without its brackets.
func readJSON(s stream, emit sink) error {
	top := &list{stream: s, emit: emit}
	for {
		token, err := s.Token()
		if errors.Is(err, io.EOF) {
			return top.end()
		}
		if err == nil {
			err = top.add(token)
		}
		if err != nil {
			return s.explain(err)
		}
	}
}

// list holds conversations, lists of messages, or the messages of one conversation.
type list struct {
	stream
	emit  sink
	depth int
	loose []item
}

// add reads the value that token opens.
func (l *list) add(token json.Token) error {
	switch {
	case token == json.Delim('{'):
		return l.addObject(token)
	case token != json.Delim('[') || l.depth == 2:
		return atLine(l.line(), memory.InputError("a message or a conversation must be a JSON object"))
	}
	inner := &list{stream: l.stream, emit: l.emit, depth: l.depth + 1}
	err := l.each(token, func(string) error {
		token, err := l.Token()
		if err != nil {
			return err
		}
		return inner.add(token)
	})
	if err != nil {
		return err
	}
	return inner.end()
}

func (l *list) addObject(opening json.Token) error {
	o, err := l.object(opening)
	switch {
	case err != nil:
		return err
	case o.isConversation():
		return l.emit(o.read)
	case len(l.loose) == maxMessages:
		return atLine(o.line, errTooLong)
	}
	if l.depth > 0 {
		o.list, o.index = "messages", len(l.loose)
	}
	l.loose = append(l.loose, o.item)
	return nil
}

func (l *list) end() error {
	if len(l.loose) == 0 {
		return nil
	}
	return l.emit(object{item: item{raw: json.RawMessage("{}")}, messages: l.loose}.read)
}

// object is a message, or a conversation whose messages have been taken out of raw.
type object struct {
	item
	keys     []string
	format   string // the key of its messages
	messages []item
}

// The keys under which the formats keep their messages.
const (
	openAIKey   = "messages"
	shareGPTKey = "conversations"
	chatGPTKey  = "mapping"
	claudeKey   = "chat_messages"
)

// answersKey holds all that real models wrote for an exported chat.
const answersKey = "answers"

const (
	maxKeys        = 10_000
	errTooManyKeys = memory.LimitError("a message or a conversation is over the limit of 10,000 keys")
)

// object counts messages as they come, so that too many are refused before the rest is read.
func (s stream) object(opening json.Token) (o object, err error) {
	o.line, o.raw = s.line(), json.RawMessage("{")
	err = s.each(opening, func(key string) error {
		if slices.Contains([]string{openAIKey, shareGPTKey, chatGPTKey, claudeKey}, key) {
			o.format = key
			o.messages, err = s.messages(key)
			return err
		}
		if len(o.keys) == maxKeys {
			return atLine(s.line(), errTooManyKeys)
		}
		read := s.item
		if key == answersKey {
			read = s.longItem
		}
		value, err := read()
		if len(o.keys) > 0 {
			o.raw = append(o.raw, ',')
		}
		name, _ := json.Marshal(key) // a string always encodes
		o.keys = append(o.keys, key)
		o.raw = append(o.raw, name...)
		o.raw = append(o.raw, ':')
		o.raw = append(o.raw, value.raw...)
		return err
	})
	o.raw = append(o.raw, '}')
	return o, err
}

func (s stream) messages(format string) (items []item, err error) {
	want, kind, limit := json.Delim('['), "a list", maxMessages
	if format == chatGPTKey {
		want, kind, limit = '{', "an object", maxMessages+1 // its root is no message
	}
	opening, err := s.Token()
	if err != nil || opening == nil {
		return nil, err
	}
	if opening != want {
		return nil, atLine(s.line(), memory.Invalid("%q must be %s", format, kind))
	}
	err = s.each(opening, func(key string) error {
		if len(items) == limit {
			return atLine(s.line(), errTooLong)
		}
		it, err := s.item()
		it.list, it.key, it.index = format, key, len(items)
		items = append(items, it)
		return err
	})
	return items, err
}

// isConversation is also true of one that has a title and has lost its messages, as some in an export have.
func (o object) isConversation() bool {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(o.keys, func(key string) bool { return slices.Contains(keys, key) })
	}
	return o.format != "" || has("title", "uuid", "conversation_id") && !has("role", "content", "from", "type", "text")
}

// read returns a scenario even with an error, for its title.
func (o object) read() (*Scenario, error) {
	var head struct {
		Title, Name string
		System      content
		ChatGPTLeaf string          `json:"current_node"`
		ClaudeLeaf  string          `json:"current_leaf_message_uuid"`
		ChatGPTTime json.RawMessage `json:"create_time"`
		ClaudeTime  json.RawMessage `json:"created_at"`
		extras
	}
	var turns turnBuilder
	err := decode(o.raw, &head)
	if err != nil {
		err = atLine(o.line, err)
	} else if err = turns.instruct(head.System.parts); err == nil {
		switch o.format {
		case chatGPTKey:
			err = turns.addBranch(o.messages, head.ChatGPTLeaf, chatGPTLinks, chatGPTMessage)
		case claudeKey:
			err = turns.addBranch(o.messages, head.ClaudeLeaf, claudeLinks, claudeMessage)
		default:
			err = turns.addAll(o.messages, listedMessage)
		}
	}
	s := turns.scenario()
	s.started = dayOf(slices.Concat(head.ChatGPTTime, head.ClaudeTime))
	s.Title = cmp.Or(head.Title, head.Name)
	switch {
	case err != nil:
		return s, err
	case len(s.Transcript) == 0 && (o.format != "" || s.Title != ""):
		return s, memory.InputError("the conversation has no messages")
	case len(s.Transcript) == 0:
		return s, errNoConversation
	}
	return s, head.addTo(s, turns.places)
}

// listedMessage reads a message of any format that keeps them in a plain list.
func listedMessage(raw json.RawMessage) (message, error) {
	var shape struct{ Role, From, Type, Data, Kwargs json.RawMessage }
	if err := decode(raw, &shape); err != nil {
		return message{}, err
	}
	switch {
	case shape.Role == nil && shape.From != nil:
		return shareGPTMessage(raw)
	case shape.Data != nil && shape.Type != nil, shape.Kwargs != nil:
		return langChainMessage(raw)
	}
	return openAIMessage(raw)
}
