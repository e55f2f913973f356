package formats

import (
	"cmp"
	"fmt"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

const openAIName = "OpenAI or Anthropic messages"

var openAI = Format{
	Name: openAIName,
	Source: "Your application's requests, a fine-tuning or preference set, or a list from the API. Chat Completions, Responses, " +
		"threads and Anthropic's Messages all work: bare, under `messages`, `input` or `data`, or one on each line",
	Kept: "Text, tool calls, results, `tools` and `usage`. A `chosen` answer is the last reply. " +
		"Records that each have a request and its `response` are joined into conversations",
	holds: holdsMessages, read: single(readOpenAI),
}

func holdsMessages(o object) bool {
	isMessage := o.hasAny("role", "content", "from", "type", "text")
	// An export may hold a conversation that has lost its messages.
	isShell := o.hasAny("title", "uuid", "conversation_id")
	isRequest := o.hasAny("input", "request", "body") || o.has("prompt") && o.hasAny("chosen", "completion")
	hasList := o.listKey != "" && (o.messages != nil || !o.has("role"))
	return hasList || !isMessage && (isShell || isRequest)
}

// requestAndAnswer is what may stand around the list of messages, or in its place.
type requestAndAnswer struct {
	Instructions                         looseText
	Input, Prompt, Request, Body         json.RawMessage
	Response, Output, Chosen, Completion json.RawMessage
	Choices                              json.RawMessage
	Preferred                            json.RawMessage `json:"preferred_output"`
	HasMore                              bool            `json:"has_more"`
}

func readOpenAI(o object, b *turnBuilder) error {
	var around requestAndAnswer
	if err := b.takeHead(o); err != nil {
		return err
	}
	_ = json.Unmarshal(o.raw, &around) // other programs' files may have anything under these keys
	if around.HasMore {
		b.notices = append(b.notices, "The list says that it has more pages, so this is only a part of the conversation.")
	}
	records, err := loadAll(o.records)
	switch {
	case err != nil:
	case o.listKey == apiListKey:
		err = b.addListed(b.oldestFirst(itemsIn(records)))
	case o.listKey != "":
		err = b.addListed(append(o.messages, itemsIn(records)...))
	default:
		err = b.addRequest(o, around)
	}
	if err != nil {
		return err
	}
	return b.addAnswer(o, around)
}

func (b *turnBuilder) addRequest(o object, around requestAndAnswer) error {
	sent := firstGiven(around.Input, around.Prompt, around.Request, around.Body)
	if sent == nil {
		return nil
	}
	request, err := readLogged(sent, conversation.User)
	if err != nil {
		return atLine(o.line, fmt.Errorf("the request: %w", err))
	}
	b.extras.Tools, b.model = firstGiven(b.extras.Tools, request.tools), cmp.Or(b.model, request.call.Model)
	if err := b.instruct(append([]part{{text: string(around.Instructions)}}, request.instructions...)); err != nil {
		return err
	}
	return b.add(request.messages...)
}

// addAnswer adds a reply that stands outside the list. It may come after a copy of the messages that it answers.
func (b *turnBuilder) addAnswer(o object, around requestAndAnswer) error {
	given := firstGiven(around.Chosen, around.Preferred, around.Completion, around.Response, around.Output)
	if given == nil && around.Choices != nil {
		given = slices.Concat([]byte(`{"choices":`), around.Choices, []byte("}"))
	}
	if last := b.last(); given == nil || last == nil || last.role == conversation.Assistant && last.calls == nil {
		return nil
	}
	answer, unread := readLogged(given, conversation.Assistant)
	if unread != nil {
		b.notices = append(b.notices, "Skipped the answer beside the messages: "+unread.Error()+".")
	}
	if answer.isText && o.messages != nil && around.Chosen == nil {
		b.notices = append(b.notices, "Took the text beside the messages for the last reply.")
	}
	// If the answer repeats the conversation, all of it is new after as many inputs as there are so far.
	isInput := func(m message) bool { return m.role == conversation.User && !slices.ContainsFunc(m.parts, isResult) }
	start, repeated := 0, countFunc(b.messages, func(d *draftMessage) bool { return d.role == conversation.User })
	for i, m := range answer.messages {
		if isInput(m) && repeated > 0 {
			start, repeated = i+1, repeated-1
		}
	}
	if o.hasAny("rejected", "non_preferred_output") {
		b.omit(omission{noun: "rejected answer"})
	}
	return b.add(answer.messages[start:]...)
}

// oldestFirst orders a list from the API, which is newest first unless it was asked for otherwise.
func (b *turnBuilder) oldestFirst(items []item) []item {
	if len(items) == 0 {
		return nil
	}
	times := make([]moment, len(items))
	for i, it := range items {
		node, _ := listedLinks(it) // it never fails
		times[i] = node.time
	}
	first, _ := listedMessage(items[0].raw) // a fault is reported when the message is added
	last, _ := listedMessage(items[len(items)-1].raw)
	opens := func(m message) bool { return m.role == conversation.User || m.role == conversation.System }
	switch firstTime, lastTime := times[0], times[len(items)-1]; {
	case firstTime > lastTime, firstTime == lastTime && !opens(first) && opens(last):
		slices.Reverse(items)
	case firstTime == lastTime && len(items) > 1 && first.role == last.role:
		const notice = "The list has no times, so it is read in the file's order. If that is backwards, ask the API for order=asc."
		b.notices = append(b.notices, notice)
	}
	if !slices.Contains(times, 0) {
		slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(times[a.index], times[b.index]) })
	}
	return items
}
