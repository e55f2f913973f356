package memory

import (
	"strconv"
	"strings"
)

// There is no worked example, because small models copy one into the summary as if it had happened.
const defaultSummaryPrompt = `Update the summary of a conversation so that it also covers the new lines. Keep every name, number, date, preference and decision, and who said it. If a fact changed, keep the new one. Leave out small talk and add nothing of your own. Write in the language of the conversation, in at most {max_words} words, and answer with the summary only.

Summary so far:
"""
{summary}
"""

New lines:
"""
{new_lines}
"""

Updated summary:`

// SummaryRequest asks for some messages to be folded into a summary.
type SummaryRequest struct {
	Settings *Settings
	Previous string
	// History ends with the messages to fold, which start at From.
	History Transcript
	From    int
}

// Request returns the request behind a version of m's summary.
func (m Memory) Request(s *Summary) SummaryRequest {
	return SummaryRequest{Settings: m.Settings, Previous: s.Previous, History: m.Transcript[:s.To], From: s.From}
}

// Folded returns the messages to fold.
func (r SummaryRequest) Folded() []*Message { return r.History[r.From:] }

// Messages is what a real model is sent. The lines are quoted inside one user message,
// because a model that is handed chat turns goes on with the chat.
func (r SummaryRequest) Messages() []ChatMessage {
	template := r.Settings.SummaryPrompt
	if !strings.Contains(template, "{summary}") {
		template += "\n\nSummary so far:\n{summary}"
	}
	if !strings.Contains(template, "{new_lines}") {
		template += "\n\nNew lines:\n{new_lines}"
	}
	var lines strings.Builder
	for _, m := range r.Folded() {
		lines.WriteString(m.text(line))
	}
	text := strings.NewReplacer(
		"{summary}", r.Previous,
		"{new_lines}", strings.TrimSuffix(lines.String(), "\n"),
		"{max_words}", strconv.Itoa(r.Settings.SummaryLimit*2/3), // a word is about 1.3 tokens; the rest is slack
	).Replace(template)
	return []ChatMessage{{Role: User, Content: text}}
}

// Sampling leaves room above the cap, so that a summary is cut at a sentence end by us
// and a reasoning model can think first.
func (r SummaryRequest) Sampling() Sampling {
	s := r.Settings
	return Sampling{MaxTokens: max(1024, 4*s.SummaryLimit), Temperature: s.SummaryTemperature, TopP: s.SummaryTopP, TopK: s.SummaryTopK}
}

func (r SummaryRequest) tokens() int {
	return r.Settings.Encoding.CountLines(r.Messages()[0].Content) + r.Settings.Counting.envelope() + replyPrimer
}
