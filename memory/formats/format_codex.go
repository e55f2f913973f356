package formats

import (
	"cmp"
	"regexp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var codex = Format{
	Name:   "Codex",
	Source: "A `rollout-….jsonl` in `~/.codex/sessions`",
	Kept:   "Its instructions, prompts, replies, tool calls, results, usage and compactions, without reasoning or the context that it adds",
	logs:   func(o object) bool { return o.has("type", "payload") || o.has("record_type") }, readLog: logOfSessions(codexSessions, readCodex),
}

type codexLine struct {
	Type      string
	Timestamp moment
	Payload   json.RawMessage

	place item
	// A line has either a message or an event.
	message message
	event   codexPayload
}

// codexPayload is what the lines that hold no item say.
type codexPayload struct {
	Type         looseText
	Instructions looseText
	// Model is that of a turn, and Message the summary of a compaction.
	Model, Message   looseText
	Turns            int                      `json:"num_turns"`
	BaseInstructions struct{ Text looseText } `json:"base_instructions"`
	Info             struct {
		Usage recordedUsage `json:"last_token_usage"`
	}
}

// codexContext matches what the program sends in the user's name.
var codexContext = regexp.MustCompile(
	`^\s*(?:<(?:environment_context|user_instructions|turn_aborted|user_shell_command|skill|recommended_plugins)>|# AGENTS\.md)`)

// codexSessions starts one at each header that has another id. A rollout that was forked has its parent's header too, before any item.
func codexSessions() sessionNamer {
	var (
		session  string
		hasItems bool
	)
	return func(record object) string {
		var line struct {
			Type    looseText
			Payload struct{ ID looseText }
		}
		_ = json.Unmarshal(record.raw, &line) // reading the line reports any fault
		if line.Type == "session_meta" && (hasItems || session == "") {
			session, hasItems = string(line.Payload.ID), false
		}
		hasItems = hasItems || line.Type == "response_item"
		return session
	}
}

func readCodex(records []object, b *turnBuilder) error {
	var (
		lines      []codexLine
		turnStarts []int // indexes in lines
	)
	for _, record := range records {
		line, err := readCodexLine(record)
		if err != nil {
			return record.fault(err)
		}
		b.started = cmp.Or(b.started, line.Timestamp)
		if line.message.role == conversation.User {
			turnStarts = append(turnStarts, len(lines))
		}
		lines = append(lines, line)
		if line.event.Type == "thread_rolled_back" {
			for range min(line.event.Turns, len(turnStarts)) {
				last := len(turnStarts) - 1
				for _, usage := range usagesIn(lines[turnStarts[last]:]) {
					b.addOtherCall(conversation.ReportedCall{Usage: usage})
				}
				lines, turnStarts = lines[:turnStarts[last]], turnStarts[:last]
				b.omit(omission{noun: "turn", rest: " that the user undid"})
			}
		}
	}
	for _, line := range lines {
		if err := b.addCodexLine(line); err != nil {
			return line.place.fault(err)
		}
	}
	return nil
}

// usagesIn has that of each request once, although Codex may log it again.
func usagesIn(lines []codexLine) (usages []conversation.Usage) {
	for _, line := range lines {
		if usage := conversation.Usage(line.event.Info.Usage); usage != (conversation.Usage{}) {
			usages = append(usages, usage)
		}
	}
	return slices.Compact(usages)
}

// unreadableCompaction stands for a summary that the provider wrote and encrypted.
const unreadableCompaction = "(The provider compacted the history. Its summary is not in the log.)"

func readCodexLine(record object) (line codexLine, err error) {
	line.place = record.item
	if err := decode(record.raw, &line); err != nil {
		return line, err
	}
	// The oldest versions have items and a header with nothing around them.
	if line.Payload == nil {
		line.Payload, line.Type = record.raw, "session_meta"
		if record.has("type") {
			line.Type = "response_item"
		}
	}
	if line.Type != "response_item" {
		_ = json.Unmarshal(line.Payload, &line.event) // each kind of line has only some of these
		return line, nil
	}
	line.message, err = listedMessage(line.Payload)
	if line.message.role == conversation.User {
		line.message = withoutInjected(line.message, codexContext)
	}
	return line, err
}

func (b *turnBuilder) addCodexLine(line codexLine) error {
	switch event := line.event; {
	case line.Type == "response_item":
		return b.addAt(line.place.index, line.message.at(line.Timestamp))
	case line.Type == "turn_context":
		b.model = cmp.Or(string(event.Model), b.model)
	case line.Type == "compacted":
		b.compact(cmp.Or(string(event.Message), unreadableCompaction))
	case line.Type == "session_meta" && b.instructions.Len() == 0 && len(b.messages) == 0:
		return b.instruct([]part{{text: string(cmp.Or(event.BaseInstructions.Text, event.Instructions))}})
	case event.Type == "token_count":
		b.noteUsageOfLastRequest(conversation.Usage(event.Info.Usage))
	}
	return nil
}

// noteUsageOfLastRequest takes a usage that is logged after the answer, and perhaps after its results.
func (b *turnBuilder) noteUsageOfLastRequest(usage conversation.Usage) {
	const mostResults = 256 // bounds the search
	for _, m := range slices.Backward(b.messages[max(0, len(b.messages)-mostResults):]) {
		if m.role == conversation.Assistant {
			m.logged.Usage = cmp.Or(m.logged.Usage, usage)
		}
		if m.role != conversation.Tool {
			return
		}
	}
}
