package transcript

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"

	"memplay/memory"
)

var codex = Format{
	Name:   "Codex",
	Source: "A `rollout-….jsonl` in `~/.codex/sessions`",
	Kept:   "Its instructions, prompts, replies, tool calls, results and usage, without reasoning or the context that it adds",
	logs:   func(o object) bool { return o.has("type", "payload") || o.has("record_type") }, readLog: singleLog(readCodex),
}

type codexLine struct {
	Type      string
	Timestamp moment
	Payload   json.RawMessage
}

// codexPayload is what the lines that hold no item say.
type codexPayload struct {
	Type             looseText
	Instructions     looseText
	BaseInstructions struct{ Text looseText } `json:"base_instructions"`
	Info             struct {
		Usage recordedUsage `json:"last_token_usage"`
	}
}

// codexContext matches what the program sends in the user's name.
var codexContext = regexp.MustCompile(
	`^\s*(?:<(?:environment_context|user_instructions|turn_aborted|user_shell_command|skill)>|# AGENTS\.md)`)

func readCodex(records []object, b *turnBuilder) error {
	for _, record := range records {
		var line codexLine
		if err := decodeInto(record.item, &line); err != nil {
			return err
		}
		// The oldest versions have items and a header with nothing around them.
		if line.Payload == nil {
			line.Payload, line.Type = record.raw, "session_meta"
			if record.has("type") {
				line.Type = "response_item"
			}
		}
		b.started = cmp.Or(b.started, line.Timestamp)
		if err := b.addCodexLine(record.index, line); err != nil {
			return record.fault(err)
		}
	}
	return nil
}

func (b *turnBuilder) addCodexLine(index int, line codexLine) error {
	if line.Type == "response_item" {
		m, err := listedMessage(line.Payload)
		if err != nil {
			return err
		}
		if m.role == memory.User {
			m = withoutInjected(m, codexContext)
		}
		return b.addAt(index, m)
	}
	var payload codexPayload
	_ = json.Unmarshal(line.Payload, &payload) // each kind of line has only some of these
	switch {
	case line.Type == "session_meta" && b.instructions.Len() == 0 && len(b.messages) == 0:
		return b.instruct([]part{{text: string(cmp.Or(payload.BaseInstructions.Text, payload.Instructions))}})
	case payload.Type == "token_count":
		b.noteUsageOfLastRequest(memory.Usage(payload.Info.Usage))
	}
	return nil
}

// noteUsageOfLastRequest takes a usage that is logged after the answer, and perhaps after its results.
func (b *turnBuilder) noteUsageOfLastRequest(usage memory.Usage) {
	for _, m := range slices.Backward(b.messages[max(0, len(b.messages)-mostOpenCalls):]) {
		if m.role == memory.Assistant {
			m.usage = cmp.Or(m.usage, usage)
		}
		if m.role != memory.Tool {
			return
		}
	}
}
