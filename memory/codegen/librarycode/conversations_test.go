package librarycode

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memplay/memory/conversation"
	"memplay/memory/formats"
)

// gardenCentre has long and short results, text beside a call, parallel calls, and turns with no tools.
func gardenCentre() (t conversation.Transcript) {
	user := func(text string) *conversation.Message { return conversation.NewMessage(conversation.User, text) }
	say, result := conversation.NewCallMessage, conversation.NewResultMessage
	call := func(id, name, arguments string) conversation.ToolCall {
		return conversation.ToolCall{ID: id, Name: name, Arguments: arguments}
	}
	shelf := func(plant string, rows int) (list string) {
		for i := range rows {
			list += fmt.Sprintf("%s no. %d: Größe %d cm, %d in stock, €%d.50\n", plant, i+1, 20+5*i, 3*i%7, 4+i)
		}
		return list
	}
	for _, turn := range [][]*conversation.Message{
		{user("Hello, I am Noor. My balcony faces north."), say("Hello Noor. Ferns and hostas like shade.")},
		{
			user("Which ferns do you have?"),
			say("", call("c1", "stock", `{"plant": "fern"}`)), result("c1", "stock", shelf("Fern", 16)),
			say("There are sixteen kinds, from €4.50."),
		},
		{
			user("Put two of no. 3 aside, and show me the hostas."),
			say("I will reserve those first.", call("c2", "reserve", `{"item": "fern 3", "count": 2, "note": "Noor's \"two\""}`)),
			result("c2", "reserve", "ok"),
			say("", call("c3", "stock", `{"plant": "hosta", "sizes": [20, 40], "sale": false}`)), result("c3", "stock", shelf("Hosta", 24)),
			say("The ferns are reserved. Hosta no. 2 would suit them."),
		},
		{user("Does it flower?"), say("Yes, in July.")},
		{
			user("What do pots and delivery cost?"),
			say("Let me look up both.", call("c4", "stock", `{"plant": "pot"}`), call("c5", "delivery", `{"postcode": "3511"}`)),
			result("c4", "stock", shelf("Pot", 8)), result("c5", "delivery", "€6, on Fridays"),
			say("Pots start at €4.50, and delivery is €6."),
		},
		{
			user("Order it all for Friday."),
			say("Ordering now.", call("c6", "order", `{"day": "Friday"}`)), result("c6", "order", "Order 7731 is placed."),
			say("Your order is 7731."),
		},
		{user("Thanks!\nWhich way did I say the balcony faces?"), say("North.")},
	} {
		t = t.Append(turn...)
	}
	return t
}

// recorded reads a conversation of airline.jsonl up to its last reply. Its call ids are made unique, as the Agents SDK needs.
func recorded(t *testing.T, dir string, number int) (instructions string, whole conversation.Transcript) {
	file, err := os.Open(filepath.Join(dir, "airline.jsonl"))
	must(t, err)
	defer file.Close()
	scenario, err := formats.Read(file, number, formats.UsualLimits)
	must(t, err)
	var turn []*conversation.Message
	lastCall := 0
	for i, original := range scenario.Transcript {
		m := original.Chat().Message()
		if calls := slices.Clone(m.Calls()); len(calls) > 0 {
			lastCall = i
			for j := range calls {
				calls[j].ID += fmt.Sprint("_", lastCall)
			}
			m = conversation.NewCallMessage(m.Content, calls...)
		} else if m.Role == conversation.Tool {
			m.CallID += fmt.Sprint("_", lastCall)
		}
		// A last message that has no reply is read with a blank one.
		if turn = append(turn, m); m.Role == conversation.Assistant && !m.UsesTools() && m.Content != "" {
			whole, turn = whole.Append(turn...), nil
		}
	}
	return strings.TrimSpace(scenario.Instructions), whole
}
