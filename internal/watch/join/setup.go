package join

import (
	"regexp"
	"strings"
	"unicode"

	"memplay/internal/recording"
	"memplay/memory"
)

// setup is what an application's own requests share, and what its side calls usually have otherwise.
type setup struct {
	model string
	// instructions is the opening of the system prompt, without the digits that a date or a time would change.
	instructions string
	hasTools     bool
}

func setupOf(model, tools string, first memory.ChatMessage) setup {
	s := setup{model: model, hasTools: tools != ""}
	if first.Role == memory.System {
		start := strings.FieldsFunc(startOf(first.Content), func(r rune) bool { return !unicode.IsLetter(r) })
		s.instructions = opening(strings.Join(start, ""))
	}
	return s
}

func setupOfCall(call *recording.Call) setup {
	var first memory.ChatMessage
	if s := call.Sent.Stretches; len(s) > 0 && s[0].Text != nil {
		first = s[0].Text.Chat()
	}
	return setupOf(call.Model, call.Sent.Tools, first)
}

// These words never decide by themselves. They choose between two readings of a call, which a later request can correct.
var (
	summaryWords      = regexp.MustCompile(`(?i)summar|condense|\bcompact|\brecap\b|résumer|zusammenfass|要約|摘要|总结`)
	taskWords         = regexp.MustCompile(`(?i)\btitles?\b|\btags\b|follow.?up|classif|moderat|standalone`)
	sideCallWords     = regexp.MustCompile(summaryWords.String() + "|" + taskWords.String() + "|suggest")
	conversationWords = regexp.MustCompile(`(?i)\b(?:chat|conversation|dialogue|history|messages|questions|above|so far)\b`)
)

func (m *message) speaksOfSummary() bool { return summaryWords.MatchString(m.Content) }

func (m *message) soundsLikeSideCall() bool {
	return m.Role != memory.Tool && sideCallWords.MatchString(m.Content)
}

// otherInstructions is the start of the system prompt if that is not the conversation's own, and is otherwise empty.
func (r *request) otherInstructions(c *conversation) string {
	if r.setup.instructions == "" || r.setup.instructions == setupOfCall(c.last).instructions {
		return ""
	}
	return startOf(r.sent[0].Content)
}

func startOf(instructions string) string { return instructions[:min(len(instructions), 400)] }

// soundsLikeSideCall is enough beside other evidence, such as a quote.
func (r *request) soundsLikeSideCall(c *conversation) bool {
	return r.sent[r.lastSaid()].soundsLikeSideCall() || sideCallWords.MatchString(r.otherInstructions(c))
}

// saysItIsSideCall is stricter, because users also ask for a suggestion or a summary, and a system prompt may hold a summary.
func (r *request) saysItIsSideCall(c *conversation) bool {
	input := r.sent[r.lastSaid()]
	return input.soundsLikeSideCall() && conversationWords.MatchString(input.Content) || taskWords.MatchString(r.otherInstructions(c))
}
