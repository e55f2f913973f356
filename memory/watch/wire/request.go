package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/formats/join"
	"memplay/memory/text/prose"
)

// Request is what an application sent. Its messages have the system prompt too, in whatever field that came.
type Request struct {
	join.Call
	// PreviousResponse and StoredConversation name history that the provider puts before the messages.
	PreviousResponse, StoredConversation string
}

// ItemFinder returns the piece of an earlier answer that has an id. That is the zero value for a piece with no text and no call.
type ItemFinder func(id string) (item conversation.ChatMessage, found bool)

type requestBody struct {
	Model                       string
	Messages                    []json.RawMessage
	Input, System, Instructions json.RawMessage
	Tools, Functions            json.RawMessage
	PreviousResponse            string `json:"previous_response_id"`
	Conversation                conversationID
	Thread                      struct {
		PreviousMessage string `json:"previous_message_id"`
	}
	User              json.RawMessage
	Truncation        string
	ContextManagement json.RawMessage `json:"context_management"`
	Prompt            json.RawMessage
}

// conversationID is written as a string, or as an object with an id.
type conversationID string

func (c *conversationID) UnmarshalJSON(data []byte) error {
	var object struct{ ID string }
	if json.Unmarshal(data, &object.ID) != nil {
		_ = json.Unmarshal(data, &object) // anything else names no conversation
	}
	*c = conversationID(object.ID)
	return nil
}

// ReadRequest takes the body of a call.
func ReadRequest(api API, body []byte, reader *formats.SentReader, findItem ItemFinder) (r Request, err error) {
	var b requestBody
	if err := json.Unmarshal(body, &b); err != nil {
		return r, memory.DescribeJSON(err)
	}
	instructions, list, unknownItems := said(conversation.System, b.System), b.Messages, 0
	r.PreviousResponse = b.Thread.PreviousMessage
	if api == Responses || api == Compaction {
		r.PreviousResponse, r.StoredConversation = b.PreviousResponse, string(b.Conversation)
		instructions = said(conversation.System, b.Instructions)
		list, unknownItems = inputItems(b.Input, findItem)
	}
	tools := json.RawMessage(cmp.Or(given(b.Tools), given(b.Functions)))
	if r.Call, err = reader.ReadRequest(b.Model, slices.Concat(instructions, list), tools); err != nil {
		return r, err
	}
	if len(r.Messages) == 0 && r.PreviousResponse+r.StoredConversation == "" {
		return r, errors.New("it has no message")
	}
	r.User = join.UserKey(given(b.User))
	r.HasInstructions = instructions != nil && len(r.Messages) > 0 && r.Messages[0].Role == conversation.System
	if unknownItems > 0 {
		r.HidesHistory = true
		r.remark("It names by id %s that memplay did not see, so that history is missing here.", prose.Count(unknownItems, "stored item"))
	}
	if b.Truncation == "auto" || given(b.ContextManagement) != "" {
		r.remark("It lets the provider shorten the prompt, so the model may have read less than this.")
	}
	if api == Responses && given(b.Prompt) != "" {
		r.remark("It names a prompt that the provider stores, which is not shown or counted.")
	}
	return r, nil
}

func (r *Request) remark(format string, args ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

// longestReference, in bytes, spares parsing long items twice.
const longestReference = 400

// inputItems lists the input of the Responses API, with each item that is sent by its id spelt out.
// It also counts those that are not known.
func inputItems(input json.RawMessage, findItem ItemFinder) (items []json.RawMessage, unknown int) {
	var list []json.RawMessage
	if json.Unmarshal(input, &list) != nil {
		return said(conversation.User, input), 0
	}
	for _, raw := range list {
		var reference struct{ Type, Role, ID string }
		if len(raw) < longestReference {
			_ = json.Unmarshal(raw, &reference) // a fault is reported when the item is read
		}
		if isReference := reference.Type == "item_reference" || reference.Type+reference.Role == "" && reference.ID != ""; !isReference {
			items = append(items, raw)
			continue
		}
		switch item, found := findItem(reference.ID); {
		case !found:
			unknown++
		case item.Role != "":
			items = append(items, encoded(item))
		}
	}
	return items, unknown
}

// given is the JSON of a value, or empty if that is absent or says nothing.
func given(value json.RawMessage) string {
	if text := string(value); text != "null" && text != `""` {
		return text
	}
	return ""
}

// said returns a list of one message with the content, or nil if there is no content.
func said(role conversation.Role, content json.RawMessage) []json.RawMessage {
	if given(content) == "" {
		return nil
	}
	return []json.RawMessage{fmt.Appendf(nil, `{"role":%q,"content":%s}`, role, content)}
}

func encoded(m conversation.ChatMessage) json.RawMessage {
	data, _ := json.Marshal(m) // strings always encode
	return data
}
