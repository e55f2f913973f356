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
		const enough = 400
		start := strings.FieldsFunc(first.Content[:min(len(first.Content), enough)], func(r rune) bool { return !unicode.IsLetter(r) })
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
	summaryWords  = regexp.MustCompile(`(?i)summar|condense|\bcompact|\brecap\b|résumer|zusammenfass|要約|摘要|总结`)
	sideCallWords = regexp.MustCompile(summaryWords.String() + `|\btitles?\b|follow.?up|suggest|classif|moderat`)
)

func (m *message) speaksOfSummary() bool { return summaryWords.MatchString(m.Content) }

func (m *message) soundsLikeSideCall() bool { return sideCallWords.MatchString(m.Content) }

// soundsLikeSideCall looks at the last message, and at the instructions if those are not the conversation's own.
func (r *request) soundsLikeSideCall(c *conversation) bool {
	hasOtherInstructions := r.setup.instructions != "" && r.setup.instructions != setupOfCall(c.last).instructions
	return r.sent[r.lastSaid()].soundsLikeSideCall() || hasOtherInstructions && r.sent[0].soundsLikeSideCall()
}
