package wire

import (
	"cmp"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

type responsesEvent struct {
	Type, Message string
	Delta, Item   json.RawMessage
	Response      wholeAnswer
	Error         providerError
}

func readResponsesStream(stream []byte) (Answer, error) {
	var (
		whole wholeAnswer
		done  []json.RawMessage
		// unfinished is the text of the item that is being written.
		unfinished strings.Builder
		ended      bool
	)
	for event := range eventsIn[responsesEvent](stream) {
		switch event.Type {
		case "response.created":
			whole.ID, whole.RunsInBackground = event.Response.ID, event.Response.RunsInBackground
		case "response.output_text.delta", "response.refusal.delta":
			var text string
			_ = json.Unmarshal(event.Delta, &text) // these events have a string
			unfinished.WriteString(text)
		case "response.output_item.done":
			done = append(done, event.Item)
			unfinished.Reset()
		case "response.completed", "response.incomplete", "response.failed":
			whole, ended = event.Response, true
		case "error":
			whole.Error = cmp.Or(event.Error, providerError(event.Message))
		}
	}
	if len(whole.Output) == 0 {
		done = append(done, messageOf(unfinished.String(), nil))
		whole.Output = done
	}
	a, err := whole.read()
	a.Ended, a.Background = ended, !ended && whole.RunsInBackground && a.Failure == ""
	return a, err
}
