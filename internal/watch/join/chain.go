package join

import (
	"slices"

	"memplay/internal/recording"
	"memplay/memory"
)

// This file finds what a request of the Responses API names by id in place of repeating it.

// mostCallsSearched bounds the search of each conversation for a response. Most requests name the very last.
const mostCallsSearched = 50

// HistoryAt returns what the provider puts before a request that is chained to a response, and the id of its conversation.
// That is empty if the response was not seen.
func (cs *Conversations) HistoryAt(responseID string) (history []memory.ChatMessage, conversationID string) {
	for _, c := range cs.all {
		for _, call := range slices.Backward(c.Calls[max(0, len(c.Calls)-mostCallsSearched):]) {
			if call.ResponseID == responseID {
				return c.historyAt(call), c.id
			}
		}
	}
	return nil, ""
}

// HistoryOf is HistoryAt for the last request of a conversation. It is nil if that is not known.
func (cs *Conversations) HistoryOf(conversationID string) []memory.ChatMessage {
	c := cs.named(conversationID)
	if c == nil {
		return nil
	}
	return c.historyAt(c.last)
}

func (c *conversation) historyAt(call *recording.Call) []memory.ChatMessage {
	history := memory.Transcript(c.Whole(call).Messages).Messages()
	if call.HasInstructions {
		history = history[1:]
	}
	return append(history, call.Answer())
}

// Item returns the piece of an answer that has an id, and the id of its conversation. That is empty if the item was not seen.
func (cs *Conversations) Item(id string) (item memory.ChatMessage, conversationID string) {
	for _, c := range cs.all {
		for _, call := range c.Calls {
			if i := slices.IndexFunc(call.Items, func(item recording.Item) bool { return item.ID == id }); i >= 0 {
				return pieceOf(call.Answer(), call.Items[i]), c.id
			}
		}
	}
	return item, ""
}

func pieceOf(answer memory.ChatMessage, item recording.Item) memory.ChatMessage {
	if item.IsText {
		return memory.ChatMessage{Role: memory.Assistant, Content: answer.Content}
	}
	for _, call := range answer.Calls() {
		if call.ID == item.CallID {
			return memory.NewCallMessage("", call).Chat()
		}
	}
	return memory.ChatMessage{}
}
