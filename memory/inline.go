package memory

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The prompts of stored turns are rebuilt with this text, so changing it would rewrite them.
const inlineDirective = `Reply with one JSON object and nothing else. It has two strings. ` +
	`"answer" is your reply to the new message. "summary" is the summary so far, ` +
	`updated with every message below and your answer, in at most %d words and in the language of the conversation. ` +
	`It keeps every name, number, date, preference and decision.`

const inlineSchema = `{"type":"object","properties":{"answer":{"type":"string"},"summary":{"type":"string"}},` +
	`"required":["answer","summary"],"additionalProperties":false}`

// AsksForSummary reports whether the reply must bring the new summary with it.
// An agent has a format of its own, so its summary takes a separate call.
func (m Memory) AsksForSummary() bool {
	return m.Strategy().inline && !m.Settings.Agent && m.turnsSinceReset() >= m.Settings.K
}

// InlineReply is what a model that follows the directive writes.
func InlineReply(answer, summary string) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(struct { // strings always encode
		Answer  string `json:"answer"`
		Summary string `json:"summary"`
	}{Answer: answer, Summary: summary})
	return strings.TrimSpace(out.String())
}

// InlineRequest is the summary that p asks for, given the answer.
func (p Prompt) InlineRequest(answer string) SummaryRequest {
	m := p.Memory
	history := slices.Clip(m.Transcript).Append(NewMessage(User, p.Input.Content), NewMessage(Assistant, answer))
	return SummaryRequest{Settings: m.Settings, Previous: m.Summary.Text, History: history, From: m.PendingStart}
}

// withInline takes in the summary that came with the reply. Without one, the exchange stays in the window.
func (t Turn) withInline(summary string) Turn {
	m := &t.After
	switch {
	case m.justReset():
	case summary == "":
		m.WindowStart = t.Before.WindowStart
		m.Left = 0
		t.NoSummary = true
	default:
		next := Summary{Previous: m.Summary.Text, From: m.PendingStart, To: len(m.Transcript), Call: t.Call, Inline: true}
		next.WrittenAt = len(m.Transcript)
		next.Text, next.Dropped = m.Settings.capSummary(summary, false)
		*m = m.apply(&next)
	}
	return t
}

// recordInline asks the summariser for the summary that a recorded reply lacks. It bills the reply and the summary as one call, as a
// live turn would.
func (t Turn) recordInline(ctx context.Context, model Summarizer) Turn {
	whole := t.Before
	whole.Transcript = t.After.Transcript
	_, attempt := whole.Fold(ctx, model, len(whole.Transcript))
	if attempt == nil {
		return t.withInline("")
	}
	summary, input := attempt.Text+attempt.Dropped, t.Call.InputTokens
	t.Raw = InlineReply(t.Reply().Content, summary)
	t.Call = attempt.Call
	t.Call.Purpose, t.Call.Usage, t.Call.Truncated = ForReply, Usage{}, false
	t.Call.InputTokens, t.Call.OutputTokens = input, t.Before.Settings.Encoding.Count(t.Raw)
	return t.withInline(summary)
}

func (s *Settings) inlineDirective() string {
	return fmt.Sprintf(inlineDirective, wordsIn(s.SummaryLimit))
}
