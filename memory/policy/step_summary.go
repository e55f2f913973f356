package policy

import (
	"fmt"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// summary has the summariser take in whatever leaves the window.
var summary = Step{
	Step: memory.Step{
		Name:  memory.SummaryStep,
		Shape: func(p memory.Prompt) memory.Plan { return withSummary(p, SummaryMessageLabel) },
		Writes: &memory.Writes{
			Purpose:  memory.ForSummary,
			Limit:    func(s *memory.Settings) int { return s.SummaryLimit },
			Prompt:   summaryPrompt,
			Previous: func(m memory.Memory, _ memory.Update) string { return m.Summary.Text },
			Adjust:   adjustSummaryRequest,
			Tokens:   summaryPromptTokens,
		},
	},
	Options: []*Field{SummaryLimit},
	Words:   func(s *memory.Settings) []string { return []string{"cap " + prose.Number(s.SummaryLimit)} },
	Warning: func(t memory.Turn) string {
		attempt := memory.UpdateBy(memory.SummaryStep, t.Updates)
		if attempt == nil || !attempt.Failed() {
			return ""
		}
		return fmt.Sprintf("The summary was not updated: %s. The old summary and %s stay in the prompt, and the next turn tries again.",
			attempt.Call.Failure, prose.Count(t.After.PendingCount(), "pending message"))
	},
}

// SummaryLimit is the summary's cap. Any one character fits in four tokens, so a summary that is cut to it is never empty.
var SummaryLimit = whole(Field{
	Name: "summary_limit", Label: "Summary cap", Help: "The most tokens that the summary may hold",
	Default: "256", Min: 4, Max: 100_000, Unit: Tokens, Group: SummaryGroup, Affects: OnWindow, Plural: "summary_limits",
	StaysOpen: true, libraryOffers: whenever,
}, func(s *memory.Settings) *int { return &s.SummaryLimit })

// Stored turns refer to these texts, so changing one rewrites the prompts of past turns.
const (
	summaryLabel = "Summary of the conversation so far:\n"
	// SummaryMessageLabel is as long as LangChain's.
	SummaryMessageLabel = "This summary stands for our earlier messages: \n\n"
	// tooLongText is the summary when the summariser may read none of the messages. It is as long as LangChain's too.
	tooLongText = "(The earlier messages were too long to condense)"
)

// withSummary takes the label that the summary has if it is sent as a message, as applications send it.
func withSummary(p memory.Prompt, messageLabel string) memory.Plan {
	m := p.Memory
	if m.Summary.Text == "" {
		return p.Plan
	}
	section := memory.Section{Part: memory.PartSummary, Heading: summaryLabel, Lines: []string{m.Summary.Text}}
	if m.AsApplication && m.Settings.Format != memory.FormatText {
		section.Heading, section.AsMessage = messageLabel, true
	}
	p.Plan.Summary = m.Summary.Text
	return p.Plan.WithSection(section)
}

func sizeOfSummary(s *memory.Settings, text string) int {
	if text == "" {
		return 0
	}
	return s.SizeOfText(conversation.User, SummaryMessageLabel+text)
}
