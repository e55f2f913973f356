package formats

import (
	"cmp"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var geminiCLI = Format{
	Name:   "Gemini CLI",
	Source: "A session in `~/.gemini/tmp/*/chats`, as JSON or JSON Lines",
	Kept:   "Prompts, replies, tool calls, results and usage, without thoughts, notices or what was rewound",
	holds: func(o object) bool {
		return o.has("sessionId", openAIKey) && o.firstMessageHas("type") && !o.firstMessageHas("role")
	},
	read: single(func(o object, b *turnBuilder) error { return b.addAll(o.messages, geminiCLIMessage) }),
	logs: func(o object) bool { return o.has("sessionId", "projectHash") }, readLog: singleLog(readGeminiCLILog),
}

// readGeminiCLILog follows a log in which a message is written again when it changes, and a rewind takes the last ones back.
func readGeminiCLILog(records []object, b *turnBuilder) error {
	var (
		kept []item
		ids  []looseText
	)
	position := map[looseText]int{}
	for _, record := range records {
		var line struct {
			ID       looseText
			RewindTo looseText `json:"$rewindTo"`
			Started  moment    `json:"startTime"`
		}
		if err := decodeInto(record.item, &line); err != nil {
			return err
		}
		b.started = cmp.Or(b.started, line.Started)
		if rewound, known := position[line.RewindTo]; known {
			for i, id := range ids[rewound:] {
				undone, _ := geminiCLIMessage(kept[rewound+i].raw) // one that cannot be read has no call
				b.addOtherCall(undone.call)
				b.omit(otherBranch)
				delete(position, id)
			}
			kept, ids = kept[:rewound], ids[:rewound]
		}
		switch earlier, rewritten := position[line.ID]; {
		case !record.has("type"):
		case rewritten:
			kept[earlier].raw = record.raw
		default:
			if line.ID != "" {
				position[line.ID] = len(kept)
			}
			kept, ids = append(kept, record.item), append(ids, line.ID)
		}
	}
	return b.addAll(kept, geminiCLIMessage)
}

func geminiCLIMessage(raw json.RawMessage) (message, error) {
	var m struct {
		Type      string
		Content   content
		Thoughts  []json.RawMessage
		Tokens    recordedUsage
		Model     looseText
		Timestamp moment
		ToolCalls []struct {
			ID, Name looseText
			Args     json.RawMessage
			Result   json.RawMessage
		}
	}
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	switch strings.ToLower(strings.TrimSpace(m.Type)) {
	case "user":
		// A result is kept with its call, and some versions write it again as the user's.
		if parts := slices.DeleteFunc(m.Content.parts, isResult); len(parts) > 0 {
			return message{role: conversation.User, parts: parts, time: m.Timestamp}, nil
		}
		return message{}, nil
	case "info", "warning", "error":
		return skipped(injected), nil
	case "gemini", "model":
	default:
		return skipped(unknownKind("message", m.Type)), nil
	}
	parts := slices.DeleteFunc(m.Content.parts, isCall)
	if len(m.Thoughts) > 0 {
		parts = append(parts, part{omitted: reasoning})
	}
	for _, call := range m.ToolCalls {
		parts = append(parts, toolCall(string(call.ID), string(call.Name), call.Args))
		if firstGiven(call.Result) == nil {
			continue
		}
		returned, err := looseContent(call.Result, 1)
		if err != nil {
			return message{}, err
		}
		parts = append(parts, toolResult(string(call.ID), string(call.Name), returned)...)
	}
	call := conversation.ReportedCall{Model: string(m.Model), Usage: conversation.Usage(m.Tokens)}
	return message{role: conversation.Assistant, parts: resultsAfterCalls(parts), time: m.Timestamp, call: call}, nil
}
