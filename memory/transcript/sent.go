package transcript

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
)

// ReadSent reads the messages of one call to a model, in any provider's shape. Unlike a file's they are not made into turns:
// system messages stay where they are, and only those of the assistant that stand side by side are joined.
// skipped names what has no text, as in "2 blocks of reasoning".
func ReadSent(list []json.RawMessage) (messages []memory.ChatMessage, skipped []string, err error) {
	var b turnBuilder
	for i, raw := range list {
		m, err := listedMessage(raw)
		if err != nil {
			return nil, nil, fmt.Errorf("message %d: %w", i+1, err)
		}
		for _, each := range append([]message{m}, m.following...) {
			messages = b.appendSent(messages, each)
		}
	}
	for _, t := range b.omitted {
		skipped = append(skipped, t.String())
	}
	return messages, skipped, nil
}

// appendSent gives each of m's results a message of its own.
func (b *turnBuilder) appendSent(messages []memory.ChatMessage, m message) []memory.ChatMessage {
	for _, run := range splitAtResults(m.parts) {
		if isResult(run[0]) {
			call := b.calls.answered(run[0].call)
			messages = append(messages, memory.NewResultMessage(call.ID, call.Name, b.withinLimit(run[0].text)).Chat())
			continue
		}
		var text strings.Builder
		var calls []memory.ToolCall
		continues := m.role == memory.Assistant && len(messages) > 0 && messages[len(messages)-1].Role == memory.Assistant
		if continues {
			last := messages[len(messages)-1]
			text.WriteString(last.Content)
			calls, messages = last.Calls(), messages[:len(messages)-1]
		}
		_ = b.write(&text, run) // only a file's messages are refused for their length
		for _, p := range run {
			if isCall(p) {
				p.call.Arguments = b.withinLimit(p.call.Arguments)
				calls = append(calls, b.calls.made(p.call))
			}
		}
		next := memory.NewCallMessage(b.withinLimit(text.String()), calls...)
		next.Role = m.role
		isWordlessInput := m.role == memory.User && !slices.ContainsFunc(m.parts, isResult) // such as an image alone
		if next.UsesTools() || !blank(next.Content) || isWordlessInput {
			messages = append(messages, next.Chat())
		}
	}
	return messages
}

// ReadUsage reads a provider's count of one call, in any provider's spelling. What cannot be read is 0.
func ReadUsage(object json.RawMessage) memory.Usage {
	var usage recordedUsage
	_ = usage.UnmarshalJSON(object) // it never fails
	return memory.Usage(usage)
}

// ReadSchemas returns a list of tools as Settings.ToolSchemas holds it.
func ReadSchemas(list json.RawMessage) (string, error) { return readSchemas(list) }
