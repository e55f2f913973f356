package policy

import (
	"regexp"

	"memplay/memory"
)

// smallSummaryPrompt asks for a light edit of one text. A very small model cannot merge a summary with a transcript:
// it copies both, labels included, or drops the older. The price is that nothing from the replies or tools is kept.
const smallSummaryPrompt = `Text: {summary} {user_lines}

Remove the questions, greetings and thanks from the text. Keep all the other sentences, with every name, place, number and date. ` +
	`Answer with the text only.`

// verySmallModel matches the names of models with under two billion parameters.
var verySmallModel = regexp.MustCompile(`(?i)smollm2?\b|tinyllama|\b([01](\.\d+)?b|\d{3}m)\b`)

// WithSmallSummaryPrompt returns s with the prompt for small summarisers, and with no randomness unless some was asked for.
func WithSmallSummaryPrompt(s memory.Settings) memory.Settings {
	s.SummaryPrompt = smallSummaryPrompt
	if !s.SummaryTemperature.Set {
		s.SummaryTemperature = memory.Optional[float64]{Set: true}
	}
	return s
}

// SuitedToSummarizer swaps between our two summary prompts, by the name of the summariser. Any other prompt stays.
func SuitedToSummarizer(s memory.Settings) memory.Settings {
	switch isSmall := verySmallModel.MatchString(s.Resolved().Summarizer); {
	case isSmall && s.SummaryPrompt == defaultSummaryPrompt:
		return WithSmallSummaryPrompt(s)
	case !isSmall && s.SummaryPrompt == smallSummaryPrompt:
		s.SummaryPrompt = defaultSummaryPrompt
		if s.SummaryTemperature.Value == 0 {
			s.SummaryTemperature.Set = false
		}
	}
	return s
}
