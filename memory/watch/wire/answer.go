package wire

import (
	"bytes"
	"cmp"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
)

// Answer is what a provider sent back, as far as it came.
type Answer struct {
	// Message has the text and the tool calls of the first choice.
	Message conversation.ChatMessage
	Usage   conversation.Usage
	// Ended is false for a stream that broke off, and for a response that is still running in the background.
	Ended bool
	// Failure is the provider's own word on an error, or is empty.
	Failure string
	// IsCompaction is true if Message is the provider's own summary of the request.
	IsCompaction bool

	// A later request may name the answer, or with the Responses API its items, by these ids.
	ID    string
	Items []recording.Item
	// Background is true if the provider is still at work, and the application is to fetch the answer.
	Background bool
}

// IsEmpty reports whether the model wrote neither text nor a call.
func (a Answer) IsEmpty() bool { return a.Message.Content == "" && a.Message.ToolCalls == nil }

// ReadAnswer takes the body of an answer, which may be a stream of events.
func ReadAnswer(api API, body []byte) (Answer, error) {
	isStream := !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{"))
	switch {
	case isStream && api == ChatCompletions:
		return readChatStream(body)
	case isStream && api == Messages:
		return readMessagesStream(body)
	case isStream:
		return readResponsesStream(body)
	}
	var whole wholeAnswer
	if err := json.Unmarshal(body, &whole); err != nil {
		return Answer{}, memory.DescribeJSON(err)
	}
	return whole.read()
}

// wholeAnswer has the fields of all three APIs' answers.
type wholeAnswer struct {
	ID, Status, Object string
	RunsInBackground   bool `json:"background"`
	Choices            []struct{ Message json.RawMessage }
	Output             []json.RawMessage
	Content            json.RawMessage
	Usage              json.RawMessage
	Error              providerError
}

func (w wholeAnswer) read() (a Answer, err error) {
	list := append(said(conversation.Assistant, w.Content), w.Output...)
	if len(w.Choices) > 0 {
		list = append(list, w.Choices[0].Message)
	}
	a = Answer{Usage: formats.ReadUsage(w.Usage), Failure: string(w.Error), Background: w.Status == "queued" || w.Status == "in_progress"}
	a.Ended = !a.Background && w.Status != "cancelled"
	if w.Choices == nil {
		a.ID, a.Items = w.ID, itemsOf(w.Output)
	}
	reply, err := formats.ReadReply(list)
	if w.Object == "response.compaction" { // its other items are history that is kept
		reply.Message, a.Items = conversation.ChatMessage{}, nil
	}
	a.Message, a.IsCompaction = reply.Answer()
	return a, err
}

// itemsOf gives all of an answer's text to its first message, since the texts are joined.
func itemsOf(output []json.RawMessage) (items []recording.Item) {
	hasText := false
	for _, raw := range output {
		var item struct {
			ID, Type string
			CallID   string `json:"call_id"`
		}
		if json.Unmarshal(raw, &item) != nil || item.ID == "" {
			continue
		}
		isText := item.Type == "message" && !hasText
		items, hasText = append(items, recording.Item{ID: item.ID, IsText: isText, CallID: item.CallID}), hasText || isText
	}
	return items
}

// providerError is the message of an error, which is written as an object or as a string.
type providerError string

func (e *providerError) UnmarshalJSON(data []byte) error {
	var object struct{ Message string }
	if json.Unmarshal(data, &object.Message) != nil {
		_ = json.Unmarshal(data, &object) // an error of another shape is given as it is
		object.Message = cmp.Or(object.Message, string(data))
	}
	*e = providerError(object.Message)
	return nil
}

// ErrorIn returns the message in the body of an answer whose status is an error, or "".
func ErrorIn(body []byte) string {
	var refusal struct{ Error providerError }
	_ = json.Unmarshal(body, &refusal) // the body may be anything
	return string(refusal.Error)
}
