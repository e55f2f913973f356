package formats

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// logged is what an application sent to a model or got back, in whatever shape it logged that.
type logged struct {
	messages     []message
	instructions []part
	tools        json.RawMessage
	call         conversation.ReportedCall
	time         moment
	user         string
	// previousResponse is the id of one whose history the provider puts before the messages.
	previousResponse string
	// isText is true if there was only a text, which says nothing of any history.
	isText bool
}

// wrapperKeys are those under which applications put their messages or their text, the likeliest first.
var wrapperKeys = []string{
	"messages", "contents", "choices", "candidates", "generations", "input", "output", "message", "content", "text", "question", "query",
	"prompt", "user_input", "answer", "response", "reply", "result", "completion", "body", "kwargs", "args",
}

// deepestWrapping bounds the objects around the messages, each of which is parsed again.
const deepestWrapping = 6

// readLogged gives a bare text to the speaker.
func readLogged(value json.RawMessage, speaker conversation.Role) (l logged, err error) {
	err = l.read(value, speaker, 0)
	if i := len(l.messages) - 1; i >= 0 && speaker == conversation.Assistant {
		l.messages[i] = l.messages[i].answering(l.call).at(l.time)
	}
	return l, err
}

func (l *logged) read(value json.RawMessage, speaker conversation.Role, depth int) error {
	var (
		text    string
		list    []json.RawMessage
		members map[string]json.RawMessage
	)
	// A text that happens to be JSON, as a structured answer is, stays that text unless it holds messages.
	if inner := unwrapped(value); len(inner) != len(value) && looksLikeMessages.Match(inner) {
		value = inner
	}
	switch {
	case firstGiven(value) == nil:
		return nil
	case depth > deepestWrapping:
		return memory.InputError("its messages are wrapped too deeply")
	case json.Unmarshal(value, &text) == nil:
		l.messages, l.isText = append(l.messages, said(speaker, text)), true
		return nil
	case json.Unmarshal(value, &list) == nil:
		return l.readList(list, speaker, depth)
	case json.Unmarshal(value, &members) == nil:
		return l.readObject(value, members, speaker, depth)
	}
	l.messages, l.isText = append(l.messages, said(speaker, string(value))), true
	return nil
}

var looksLikeMessages = regexp.MustCompile(`"(?:role|messages|parts|choices|content|input|output|question|query|answer|kwargs)"\s*:`)

func (l *logged) readList(list []json.RawMessage, speaker conversation.Role, depth int) error {
	for i, member := range list {
		if err := l.read(member, speaker, depth+1); err != nil {
			return fmt.Errorf("[%d]: %w", i, err)
		}
	}
	return nil
}

func (l *logged) readObject(value json.RawMessage, members map[string]json.RawMessage, speaker conversation.Role, depth int) error {
	has := func(key string) bool { return firstGiven(members[key]) != nil }
	isPart := has("type") && has("text")
	if isMessage := has("role") || has("from") || has("parts") || has("lc") || has("type") && !isPart && !has("error"); isMessage {
		m, err := listedMessage(value)
		if has("usage") { // it is a whole answer of Anthropic's
			l.takeSettings(members)
		}
		l.messages = append(l.messages, m)
		return err
	}
	l.takeSettings(members)
	for _, key := range wrapperKeys {
		inner := members[key]
		if !has(key) || string(inner) == "{}" || string(inner) == "[]" {
			continue
		}
		var alternatives []json.RawMessage
		if (key == "choices" || key == "candidates") && json.Unmarshal(inner, &alternatives) == nil && len(alternatives) > 0 {
			inner = alternatives[0]
		}
		if err := l.read(inner, speaker, depth+1); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		return nil
	}
	keys := slices.Sorted(maps.Keys(members))
	switch {
	case len(keys) == 0, speaker == conversation.Assistant && has("error"):
		return nil
	case len(keys) == 1:
		return l.read(members[keys[0]], speaker, depth+1)
	case speaker == conversation.Assistant: // a structured answer
		l.messages, l.isText = append(l.messages, said(speaker, compactJSON(value))), true
		return nil
	}
	return memory.Invalid(`it is not clear which of %s holds what was said; log it under "messages" or "input"`,
		prose.Excerpt(strings.Join(keys, ", "), 80))
}

// takeSettings reads what a request or a response has beside its messages.
func (l *logged) takeSettings(members map[string]json.RawMessage) {
	var user looseText
	_ = json.Unmarshal(members["user"], &user) // there may be none
	l.user = cmp.Or(l.user, string(user))
	var system struct{ Parts content }
	given := firstGiven(members["system"], members["instructions"], members["systemInstruction"], members["system_instruction"])
	if json.Unmarshal(given, &system) != nil || !system.Parts.present {
		_ = json.Unmarshal(given, &system.Parts) // instructions of another shape are not in the prompt as text
	}
	l.instructions = append(l.instructions, system.Parts.parts...)
	l.tools = firstGiven(l.tools, withoutDeclarationLists(members["tools"]), members["functions"])
	var usage recordedUsage
	_ = json.Unmarshal(firstGiven(members["usage"], members["usageMetadata"]), &usage) // there may be none
	var model, id, previous looseText
	_ = json.Unmarshal(members["id"], &id)
	_ = json.Unmarshal(members["previous_response_id"], &previous)
	l.call.ResponseID, l.previousResponse = cmp.Or(l.call.ResponseID, string(id)), cmp.Or(l.previousResponse, string(previous))
	var created moment
	_ = json.Unmarshal(firstGiven(members["model"], members["modelVersion"]), &model)
	_ = json.Unmarshal(firstGiven(members["created"], members["created_at"]), &created)
	l.call.Usage, l.call.Model = cmp.Or(l.call.Usage, conversation.Usage(usage)), cmp.Or(l.call.Model, string(model))
	l.time = cmp.Or(l.time, created)
}
