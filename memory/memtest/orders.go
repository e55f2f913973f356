package memtest

import (
	"encoding/json"
	"fmt"
	"strings"

	"memplay/memory"
)

// OrderID is the one need of the conversation that Order writes for a number.
func OrderID(number int) string { return fmt.Sprintf("ORD-%04d", number) }

// Order is a conversation as one line of JSON. A tool gives it an id in the first turn, which a call needs after so many turns
// of small talk. That call is message 6, and 2 more for each of those turns.
func Order(number, turnsBetween int) string {
	say := func(role memory.Role, text string) memory.ChatMessage {
		return memory.ChatMessage{Role: role, Content: text}
	}
	call := func(name, arguments string) memory.ChatMessage {
		return memory.NewCallMessage("", memory.ToolCall{ID: name, Name: name, Arguments: arguments}).Chat()
	}
	order := `{"order": "` + OrderID(number) + `"}`
	messages := []memory.ChatMessage{
		say(memory.System, "You look after orders."), say(memory.User, "Find my order."),
		call("find", "{}"), memory.NewResultMessage("find", "find", order).Chat(), say(memory.Assistant, "I have it."),
	}
	for range turnsBetween {
		messages = append(messages, say(memory.User, strings.Repeat("nice weather ", 20)), say(memory.Assistant, "It is."))
	}
	messages = append(messages, say(memory.User, "Cancel it."),
		call("cancel", order), memory.NewResultMessage("cancel", "cancel", "done").Chat(), say(memory.Assistant, "That is done."))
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
