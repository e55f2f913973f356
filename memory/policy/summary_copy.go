package policy

import (
	"slices"
	"strings"
	"unicode"

	"memplay/memory"
	"memplay/memory/conversation"
)

const (
	// copiedPercent is how much of the messages' wording a summary must repeat to count as a copy of them.
	copiedPercent = 80
	// fewestPhrases spares a short message, which a good summary may well quote whole.
	fewestPhrases = 12
	// echoedPhrases is about one sentence of a summary prompt.
	echoedPhrases = 8
)

// SummaryCopies reports whether a real model, asked for the present summary, wrote out the new messages, a reply among them,
// almost word for word, or wrote out its instructions. The built-in model is left out, because it works by picking sentences and says so.
func SummaryCopies(m memory.Memory) bool {
	s := m.Summary
	if !s.MadeCall() || s.Call.Model == memory.Builtin || s.Edited {
		return false
	}
	written := phrasesOf(s.Text + s.Dropped)
	return copiesMessages(written, m.Transcript[s.From:s.To]) || echoesPrompt(written, m.Settings.SummaryPrompt)
}

// echoesPrompt judges only our own prompts, because a user's may hold headings that the summary is meant to repeat.
func echoesPrompt(written map[phrase]bool, prompt string) bool {
	if prompt != defaultSummaryPrompt && prompt != smallSummaryPrompt {
		return false
	}
	repeated := 0
	for p := range phrasesOf(prompt) {
		if written[p] {
			repeated++
		}
	}
	return repeated >= echoedPhrases
}

func copiesMessages(written map[phrase]bool, folded conversation.Transcript) bool {
	if !slices.ContainsFunc(folded, func(message *conversation.Message) bool { return message.Role == conversation.Assistant }) {
		return false
	}
	all, repeated := 0, 0
	for _, message := range folded {
		for p := range phrasesOf(message.Content) {
			all++
			if written[p] {
				repeated++
			}
		}
	}
	return all >= fewestPhrases && 100*repeated >= copiedPercent*all
}

// phrase is three words in a row.
type phrase [3]string

func phrasesOf(text string) map[phrase]bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	phrases := map[phrase]bool{}
	for i := len(phrase{}); i <= len(words); i++ {
		phrases[phrase(words[i-len(phrase{}):i])] = true
	}
	return phrases
}

// CopiedSummaryWarning is what to say when SummaryCopies is true.
const CopiedSummaryWarning = "The summariser copied the last messages or its own instructions, so the cap will cut off new facts. " +
	"Try a larger model as the summariser, or another summary prompt."
