package formats

import (
	"fmt"

	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// ToolCalls counts them.
func (s *Scenario) ToolCalls() (n int) {
	for _, m := range s.Transcript {
		n += len(m.Calls())
	}
	return n
}

// Describe says what was read, as in "Read as Claude Code: 12 turns and 40 tool calls."
func Describe(format string, turns, toolCalls int) string {
	return "Read as " + format + ": " + prose.Count(turns, "turn") + " and " + prose.Count(toolCalls, "tool call") + "."
}

// Description describes the scenario, and adds up any usage that its file reports.
func (s *Scenario) Description() string {
	text := Describe(s.Format, s.Transcript.Turns(), s.ToolCalls())
	var calls, input, output int
	for _, m := range s.Transcript {
		for _, call := range append([]conversation.ReportedCall{m.ReportedCall, m.SummaryCall()}, m.OtherCalls...) {
			if call.Usage != (conversation.Usage{}) {
				calls, input, output = calls+1, input+call.Usage.InputTokens, output+call.Usage.OutputTokens
			}
		}
	}
	if calls > 0 {
		text += fmt.Sprintf(" For %s, the file reports %s in and %s out.", prose.Count(calls, "request"),
			prose.Count(input, "token"), prose.Number(output))
	}
	return text
}
