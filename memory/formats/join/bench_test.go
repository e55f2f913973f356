package join_test

import (
	"fmt"
	"slices"
	"testing"

	"memplay/memory/conversation"
	"memplay/memory/formats/join"
)

// BenchmarkPlace places the next turn of one among many conversations, and the first of a new one. All open alike and get the same answers.
func BenchmarkPlace(b *testing.B) {
	turn := func(history []conversation.ChatMessage, input string) join.Call {
		sent := slices.Concat(history, []conversation.ChatMessage{{Role: conversation.User, Content: input}})
		return join.Call{Messages: sent, Answer: conversation.ChatMessage{Role: conversation.Assistant, Content: "Very well."}}
	}
	for _, conversations := range []int{30, 1000} {
		b.Run(fmt.Sprint(conversations), func(b *testing.B) {
			log, instructions := join.NewLog(), []conversation.ChatMessage{{Role: conversation.System, Content: "Help."}}
			var history []conversation.ChatMessage
			for n := range conversations {
				history = instructions
				for i := range 20 {
					call := turn(history, fmt.Sprintf("Hello. This is message %d of user %d.", i, n))
					if _, err := log.Add(call); err != nil {
						b.Fatal(err)
					}
					history = slices.Concat(call.Messages, []conversation.ChatMessage{call.Answer})
				}
			}
			for b.Loop() {
				log.Place(turn(history, "Thanks."))
				log.Place(turn(instructions, "Hello. I am new here."))
			}
		})
	}
}
