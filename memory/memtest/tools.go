package memtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"memplay/memory"
)

// AnyToolConversation generates conversations that a provider would accept, with parallel calls and results of any length.
// The last turn may end with a result, or have no reply.
var AnyToolConversation = rapid.Custom(func(t *rapid.T) (conversation memory.Transcript) {
	turns, calls := rapid.IntRange(1, 6).Draw(t, "turns"), 0
	for turn := range turns {
		messages := []*memory.Message{memory.NewMessage(memory.User, AnyText.Draw(t, "input"))}
		for range rapid.IntRange(0, 3).Draw(t, "steps") {
			var made []memory.ToolCall
			var results []*memory.Message
			for range rapid.IntRange(1, 3).Draw(t, "parallel calls") {
				calls++
				id, size := fmt.Sprint("c", calls), rapid.SampledFrom([]int{0, 1, 10, 60}).Draw(t, "size")
				made = append(made, memory.ToolCall{ID: id, Name: "find", Arguments: fmt.Sprintf(`{"n": %d}`, calls)})
				results = append(results, memory.NewResultMessage(id, "find", strings.Repeat("row "+id+" ", size)))
			}
			text := rapid.SampledFrom([]string{"", "Let me look."}).Draw(t, "text")
			messages = append(append(messages, memory.NewCallMessage(text, made...)), results...)
		}
		switch {
		case turn < turns-1 || rapid.Bool().Draw(t, "answered"):
			messages = append(messages, memory.NewMessage(memory.Assistant, AnyText.Draw(t, "reply")))
		case len(messages) == 1:
			messages = append(messages, memory.NewMessage(memory.Assistant, ""))
		}
		conversation = conversation.AppendTurn(messages...)
	}
	return conversation
})

// AnyToolSettings is AnySettings with any rules and any clearing, at sizes where AnyToolConversation overflows.
var AnyToolSettings = rapid.Custom(func(t *rapid.T) memory.Settings {
	s := AnySettings.Draw(t, "settings")
	if rapid.Bool().Draw(t, "from a preset") {
		s = s.With(rapid.SampledFrom(memory.Presets).Draw(t, "preset"))
	}
	sizes, counts := []string{"0", "40", "150", "400"}, []string{"0", "1", "2", "5"}
	for _, field := range memory.Fields {
		var values []string
		switch field.Name {
		case "limit", "trigger", "flush", "clear_trigger", "clear_over", "summary_reads":
			values = sizes
		case "keep", "clear_keep":
			values = counts
		case "check", "keep_by", "cut", "clear", "clear_by":
			values = strings.Split(field.ChoiceList(), ", ")
		case "tool_schemas":
			values = []string{`[{"type":"function","function":{"name":"find"}}]`}
		}
		if values != nil && rapid.IntRange(0, 2).Draw(t, "vary "+field.Name) > 0 {
			if err := field.Set(&s, rapid.SampledFrom(values).Draw(t, field.Name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return s
})
