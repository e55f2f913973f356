package memtest

import (
	"encoding/json"
	"fmt"
	"strings"

	"memplay/memory/conversation"
)

// OrderID is the one need of the conversation that Order writes for a number.
func OrderID(number int) string { return fmt.Sprintf("ORD-%04d", number) }

// Order is a conversation as one line of JSON. A tool gives it an id in the first turn, which a call needs after so many turns
// of small talk. That call is message 6, and 2 more for each of those turns.
func Order(number, turnsBetween int) string {
	say := func(role conversation.Role, text string) conversation.ChatMessage {
		return conversation.ChatMessage{Role: role, Content: text}
	}
	call := func(name, arguments string) conversation.ChatMessage {
		return conversation.NewCallMessage("", conversation.ToolCall{ID: name, Name: name, Arguments: arguments}).Chat()
	}
	order := `{"order": "` + OrderID(number) + `"}`
	messages := []conversation.ChatMessage{
		say(conversation.System, "You look after orders."), say(conversation.User, "Find my order."),
		call("find", "{}"), conversation.NewResultMessage("find", "find", order).Chat(), say(conversation.Assistant, "I have it."),
	}
	for range turnsBetween {
		messages = append(messages, say(conversation.User, strings.Repeat("nice weather ", 20)), say(conversation.Assistant, "It is."))
	}
	messages = append(messages, say(conversation.User, "Cancel it."),
		call("cancel", order), conversation.NewResultMessage("cancel", "cancel", "done").Chat(), say(conversation.Assistant, "That is done."))
	list, _ := json.Marshal(messages) // strings always encode
	return `{"messages": ` + string(list) + `, "tools": [{"type": "function", "function": {"name": "cancel"}}]}`
}

// Orders is a file with a conversation for each number of turns between. They are numbered from 1.
func Orders(turnsBetween ...int) string {
	var lines []string
	for i, turns := range turnsBetween {
		lines = append(lines, Order(i+1, turns))
	}
	return strings.Join(lines, "\n") + "\n"
}
