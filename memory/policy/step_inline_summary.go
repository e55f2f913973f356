package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// inlineSummary has each reply, after the first k, bring the new summary with it.
var inlineSummary = Step{
	Step: memory.Step{
		Name:  "inline-summary",
		Shape: askForSummary,
		AfterTurn: func(m memory.Memory) memory.Memory {
			if m.TurnsSinceReset() < m.Settings.K {
				return m
			}
			return m.CutAt(len(m.Transcript), 0)
		},
		Answered: takeInlineSummary,
	},
	Options: []*Field{K},
	Reason: func(m memory.Memory) string {
		switch {
		case m.TurnsSinceReset() < m.Settings.K:
			return "The summary starts after " + prose.Count(m.Settings.K, "exchange")
		case m.Left == 0:
			return "The reply brought no summary"
		case m.Summary.Inline:
			return "The reply brought a new summary with it"
		}
		return "From " + prose.Count(m.Settings.K, "exchange") + " on, only a summary is kept"
	},
	Warning: func(t memory.Turn) string {
		const warning = "The summary was not updated: %s. The answer is kept, and the exchange stays in the window until a reply brings a summary."
		if !t.NoSummary {
			return ""
		}
		return fmt.Sprintf(warning, cmp.Or(t.LastRequest().Call.Failure, "none could be read from the model's output"))
	},
}

// The prompts of stored turns are rebuilt with this text, so changing it would rewrite them.
const inlineDirective = `Reply with one JSON object and nothing else. It has two strings. ` +
	`"answer" is your reply to the new message. "summary" is the summary so far, ` +
	`updated with every message below and your answer, in at most %d words and in the language of the conversation. ` +
	`It keeps every name, number, date, preference and decision.`

const inlineSchema = `{"type":"object","properties":{"answer":{"type":"string"},"summary":{"type":"string"}},` +
	`"required":["answer","summary"],"additionalProperties":false}`

// AsksForSummary reports whether the reply must bring the new summary with it.
func AsksForSummary(m memory.Memory) bool {
	return m.Step(inlineSummary.Name) != nil && isSummaryDue(m)
}

// isSummaryDue is false for an agent, which has a format of its own, so that its summary takes a separate call.
func isSummaryDue(m memory.Memory) bool {
	return !m.Settings.Agent && m.TurnsSinceReset() >= m.Settings.K
}

func askForSummary(p memory.Prompt) memory.Plan {
	if !isSummaryDue(p.Memory) {
		return p.Plan
	}
	limit := p.Memory.Settings.SummaryLimit
	p.Plan.Answer = &memory.AnswerForm{Schema: inlineSchema, MoreTokens: 2 * limit, SoFar: inlineSoFar, Whole: func(reply string) string {
		answer, _ := readInline(reply)
		return answer
	}}
	return p.Plan.WithSection(memory.Section{Part: memory.PartInline, Lines: []string{fmt.Sprintf(inlineDirective, wordsIn(limit))}})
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

func takeInlineSummary(ctx context.Context, roles memory.Roles, t memory.Turn) memory.Turn {
	switch {
	case !isSummaryDue(t.Before):
		return t
	case t.LastRequest().Call.Recorded():
		return recordInline(ctx, roles, t)
	case t.Stopped:
		return withInline(t, "")
	}
	_, text := readInline(t.Raw)
	return withInline(t, text)
}

// withInline takes in the summary that came with the reply. Without one, the exchange stays in the window.
func withInline(t memory.Turn, text string) memory.Turn {
	m := &t.After
	switch end := len(m.Transcript); {
	case m.JustReset():
	case text == "":
		m.WindowStart, m.Left, t.NoSummary = t.Before.WindowStart, 0, true
	default:
		next := m.NextUpdate(m.Step(memory.SummaryStep), end)
		next.Call, next.Inline = t.LastRequest().Call, true
		next.Text, next.Dropped = m.Settings.Shorten(text, m.Settings.SummaryLimit, false)
		*m = m.With(next)
	}
	return t
}

// recordInline asks the summariser for the summary that a recorded reply lacks. It bills the reply and the summary as one call, as a
// live turn would.
func recordInline(ctx context.Context, roles memory.Roles, t memory.Turn) memory.Turn {
	whole := t.Before
	whole.Transcript = t.After.Transcript
	_, attempt := whole.Summarize(ctx, roles, len(whole.Transcript))
	if attempt == nil {
		return withInline(t, "")
	}
	text, request, call := attempt.Text+attempt.Dropped, t.LastRequest(), attempt.Call
	t.Raw = InlineReply(t.Reply().Content, text)
	call.Purpose, call.Usage, call.Truncated = memory.ForReply, conversation.Usage{}, false
	call.InputTokens, call.OutputTokens = request.Call.InputTokens, t.Before.Settings.Encoding.Count(t.Raw)
	request.Call = call
	return withInline(t, text)
}
