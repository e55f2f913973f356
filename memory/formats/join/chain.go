package join

import (
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// This file finds what a request names by id in place of repeating it.

// History is what a provider holds of a conversation. The zero value stands for one that was not seen.
type History struct {
	// Conversation is the id of the one that it is from.
	Conversation string
	// Instructions and Tools are those of its last request, if that had them apart from the messages.
	Instructions []conversation.ChatMessage
	Tools        string
	messages     []conversation.ChatMessage
	isPartial    bool
}

// HistoryAt returns what the provider puts before a request that is chained to a response.
func (cs *Conversations) HistoryAt(responseID string) History {
	for _, e := range slices.Backward(cs.byKey[idKey(responseID)]) {
		for _, call := range slices.Backward(e.now.Calls) {
			if call.ResponseID == responseID {
				return e.now.historyAt(call)
			}
		}
	}
	return History{}
}

// HistoryOf is HistoryAt for the last request of a conversation.
func (cs *Conversations) HistoryOf(conversationID string) History {
	if c := cs.named(conversationID); c != nil {
		return c.historyAt(c.last)
	}
	return History{}
}

func (c *tracked) historyAt(call *recording.Call) History {
	h := History{Conversation: c.id, Tools: call.Sent.Tools, isPartial: call.HidesHistory}
	h.messages = append(conversation.Transcript(c.Whole(call).Messages).Messages(), call.Answer())
	if call.HasInstructions {
		h.Instructions, h.messages = h.messages[:1:1], h.messages[1:]
	}
	return h
}

const remarkUnseenHistory = "It goes on from history that the provider holds and memplay did not see, so that is missing here."

// After returns the call with a history between its instructions and its input.
func (call Call) After(h History) Call {
	call.Continues, call.HidesHistory = h.Conversation, call.HidesHistory || h.isPartial || h.Conversation == ""
	if h.Conversation == "" {
		call.Remarks = append(call.Remarks, remarkUnseenHistory)
	}
	at := 0
	if call.HasInstructions {
		at = 1
	}
	call.Messages = slices.Concat(call.Messages[:at], h.messages, call.Messages[at:])
	return call
}

// Item returns the piece of an answer that has an id, and the id of its conversation. That is empty if the item was not seen.
func (cs *Conversations) Item(id string) (item conversation.ChatMessage, conversationID string) {
	for _, e := range slices.Backward(cs.byKey[idKey(id)]) {
		c := e.now
		for _, call := range slices.Backward(c.Calls) {
			if i := slices.IndexFunc(call.Items, func(item recording.Item) bool { return item.ID == id }); i >= 0 {
				return pieceOf(call.Answer(), call.Items[i]), c.id
			}
		}
	}
	return item, ""
}

func pieceOf(answer conversation.ChatMessage, item recording.Item) conversation.ChatMessage {
	if item.IsText {
		return conversation.ChatMessage{Role: conversation.Assistant, Content: answer.Content}
	}
	for _, call := range answer.Calls() {
		if call.ID == item.CallID {
			return conversation.NewCallMessage("", call).Chat()
		}
	}
	return conversation.ChatMessage{}
}
