package memtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// AnyToolConversation generates conversations that a provider would accept, with parallel calls and results of any length.
// The last turn may end with a result, or have no reply.
var AnyToolConversation = rapid.Custom(func(t *rapid.T) (transcript conversation.Transcript) {
	turns, calls := rapid.IntRange(1, 6).Draw(t, "turns"), 0
	for turn := range turns {
		messages := []*conversation.Message{conversation.NewMessage(conversation.User, AnyText.Draw(t, "input"))}
		for range rapid.IntRange(0, 3).Draw(t, "steps") {
			var made []conversation.ToolCall
			var results []*conversation.Message
			for range rapid.IntRange(1, 3).Draw(t, "parallel calls") {
				calls++
				id, size := fmt.Sprint("c", calls), rapid.SampledFrom([]int{0, 1, 10, 60}).Draw(t, "size")
				made = append(made, conversation.ToolCall{ID: id, Name: "find", Arguments: fmt.Sprintf(`{"n": %d}`, calls)})
				results = append(results, conversation.NewResultMessage(id, "find", strings.Repeat("row "+id+" ", size)))
			}
			text := rapid.SampledFrom([]string{"", "Let me look."}).Draw(t, "text")
			messages = append(append(messages, conversation.NewCallMessage(text, made...)), results...)
		}
		switch {
		case turn < turns-1 || rapid.Bool().Draw(t, "answered"):
			messages = append(messages, conversation.NewMessage(conversation.Assistant, AnyText.Draw(t, "reply")))
		case len(messages) == 1:
			messages = append(messages, conversation.NewMessage(conversation.Assistant, ""))
		}
		transcript = transcript.Append(messages...)
	}
	return transcript
})

// AnyToolSettings is AnySettings with any rules and any clearing, at sizes where AnyToolConversation overflows.
var AnyToolSettings = rapid.Custom(func(t *rapid.T) memory.Settings {
	s := AnySettings.Draw(t, "settings")
	if rapid.Bool().Draw(t, "from a preset") {
		s = policy.WithChoice(s, rapid.SampledFrom(policy.Presets).Draw(t, "preset").Name)
	}
	sizes, counts := []string{"0", "40", "150", "400"}, []string{"0", "1", "2", "5"}
	for _, field := range policy.Fields {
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
