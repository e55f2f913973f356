package command

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/model/modeltable"
	"memplay/memory/text/prose"
)

// requestLine is what the program is given, less its messages.
type requestLine struct {
	Conversation string          `json:"conversation"`
	Message      int             `json:"message"`
	Model        string          `json:"model,omitempty"`
	Time         time.Time       `json:"time,omitzero"`
	Tools        json.RawMessage `json:"tools"`
}

// answerLine is what it gives back. Only Messages is required.
type answerLine struct {
	Messages   *[]json.RawMessage `json:"messages"`
	CacheMarks []int              `json:"cache_marks"`
	Calls      []struct {
		Model  string `json:"model"`
		Input  uint32 `json:"input_tokens"`
		Output uint32 `json:"output_tokens"`
	} `json:"calls"`
	Tools json.RawMessage `json:"tools"`
}

// translator writes and reads the lines of one conversation. Each repeats most of the one before, so it keeps what it has worked out.
type translator struct {
	name    string
	encoded map[*conversation.Message][]byte
	decoded map[string][]conversation.ChatMessage
	matcher matcher
	// sameTools is the last list that came back and that only spelt the request's in another way.
	sameTools [2]string
}

func newTranslator(name string) *translator {
	return &translator{name: name, encoded: map[*conversation.Message][]byte{}, decoded: map[string][]conversation.ChatMessage{}, matcher: newMatcher()}
}

func (t *translator) lineFor(r memory.CommandRequest) []byte {
	var messages [][]byte
	if strings.TrimSpace(r.Instructions) != "" {
		messages = append(messages, encode(conversation.ChatMessage{Role: conversation.System, Content: r.Instructions}))
	}
	for _, m := range r.History {
		if t.encoded[m] == nil {
			t.encoded[m] = encode(asSent(m))
		}
		messages = append(messages, t.encoded[m])
	}
	head := encode(requestLine{Conversation: t.name, Message: r.InFile, Model: r.Model, Time: r.Time.UTC(), Tools: json.RawMessage(cmp.Or(r.Tools, "[]"))})
	return slices.Concat(head[:len(head)-1], []byte(`,"messages":[`), bytes.Join(messages, []byte(",")), []byte("]}\n"))
}

// asSent gives an empty message the text that providers need.
func asSent(m *conversation.Message) conversation.ChatMessage {
	sent := m.Chat()
	if !m.UsesTools() {
		sent.Content = m.SentText()
	}
	return sent
}

func encode[T requestLine | conversation.ChatMessage](value T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // the tools have been checked, and the rest always encodes
	return bytes.TrimSpace(text.Bytes())
}

// promptIn reads an answer. Its errors complete "the memory command…".
func (t *translator) promptIn(line []byte, r memory.CommandRequest) (*conversation.SentPrompt, error) {
	var answer answerLine
	if err := memory.DescribeJSON(json.Unmarshal(line, &answer)); err != nil || answer.Messages == nil {
		problem := `it has no list of "messages"`
		if err != nil {
			problem = err.Error()
		}
		return nil, fmt.Errorf("printed %q, which is no answer: %s; %s", prose.Excerpt(string(line), 80), problem, useStderr)
	}
	messages, ends, err := t.read(*answer.Messages)
	if err != nil {
		return nil, err
	}
	sent := &conversation.SentPrompt{At: len(r.History), Stretches: t.matcher.stretches(r.History, messages), Tools: r.Tools}
	if !t.keepsTools(answer.Tools, r.Tools) {
		if sent.Tools, err = formats.ReadSchemas(answer.Tools); err != nil {
			return nil, fmt.Errorf(`gave "tools" that cannot be read: %w`, err)
		}
	}
	for _, own := range answer.Calls {
		usage := conversation.Usage{InputTokens: int(own.Input), OutputTokens: int(own.Output)}
		sent.Calls = append(sent.Calls, conversation.ReportedCall{Model: modeltable.SpecOf(cmp.Or(own.Model, r.Model, modeltable.StandIn)), Usage: usage})
	}
	if answer.CacheMarks != nil {
		sent.Marks, err = marksAfter(answer.CacheMarks, ends)
	}
	return sent, err
}

// read also says, for each item of the list, how many messages there are up to its end. An item may hold several results, or nothing.
func (t *translator) read(list []json.RawMessage) (messages []conversation.ChatMessage, ends []int, err error) {
	for i, item := range list {
		own, isKnown := t.decoded[string(item)]
		if !isKnown {
			if own, err = formats.ReadMessage(item); err != nil {
				return nil, nil, fmt.Errorf("gave messages[%d], which cannot be read: %w", i, err)
			}
			t.decoded[string(item)] = own
		}
		messages = append(messages, own...)
		ends = append(ends, len(messages))
	}
	return messages, ends, nil
}

// keepsTools reports whether an answer leaves the schemas as they were, however its language spells JSON.
func (t *translator) keepsTools(answered json.RawMessage, given string) bool {
	both := [2]string{string(answered), cmp.Or(given, "[]")}
	if answered == nil || both[0] == "null" || both == t.sameTools {
		return true
	}
	var values [2]any
	for i, text := range both {
		_ = json.Unmarshal([]byte(text), &values[i]) // both have been read as JSON before
	}
	if !reflect.DeepEqual(values[0], values[1]) {
		return false
	}
	t.sameTools = both
	return true
}

// mostMarks is what providers allow.
const mostMarks = 4

// marksAfter turns indexes in a list into the number of messages that follow each. ends is as read gives it.
func marksAfter(indexes, ends []int) ([]int, error) {
	marks := []int{}
	for _, index := range indexes {
		if index < 0 || index >= len(ends) || len(indexes) > mostMarks {
			return nil, fmt.Errorf(`gave "cache_marks" that are not up to %d indexes, from 0, in its %s`, mostMarks, prose.Count(len(ends), "message"))
		}
		marks = append(marks, ends[len(ends)-1]-ends[index])
	}
	slices.Sort(marks)
	return marks, nil
}
