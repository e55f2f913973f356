package memory_test

import (
	"context"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
)

func TestVerySmallSummarisersGetTheirOwnPrompt(t *testing.T) {
	for spec, small := range map[string]bool{
		"ollama:smollm2": true, "llamacpp:SmolLM2-360M-Instruct": true, "ollama:llama3.2:1b": true, "ollama:qwen2.5:0.5b": true,
		"ollama:llama3.2:3b": false, "ollama:qwen3:30b": false, "ollama:smollm3": false, "openai:gpt-6-luna": false, "builtin": false,
	} {
		s := memtest.Settings("model", spec).SuitedToSummarizer()
		if s.SummarizesUserOnly() != small || s.SummaryTemperature.Set != small {
			t.Errorf("%s gets %q", spec, s.SummaryPrompt)
		}
		s.Model = memory.Builtin
		if s.SuitedToSummarizer() != memory.DefaultSettings() {
			t.Errorf("%s has left its prompt or temperature behind", spec)
		}
		if own := memtest.Settings("model", spec, "summary_prompt", "Mine."); own.SuitedToSummarizer() != own {
			t.Errorf("%s loses a prompt of the user's own", spec)
		}
	}
}

func TestUserLinesLeaveOutTheRepliesAndStayText(t *testing.T) {
	s := memory.New(memtest.Settings("summary_prompt", "{summary}|{user_lines}")).Settings
	history := memtest.Transcript("A {summary}.", "No.", "B {new_lines}.", "No.")
	r := memory.SummaryRequest{Settings: s, Previous: "{user_lines}", History: history}
	if got := r.Messages()[0].Content; got != "{user_lines}|A {summary}. B {new_lines}." || s.SummaryTemplate() != "{summary}|{new_lines}" {
		t.Errorf("got %q, and for export %q", got, s.SummaryTemplate())
	}
}

// writes is a summariser with one answer.
type writes string

func (text writes) Summarize(context.Context, memory.SummaryRequest) (memory.Completion, error) {
	return memory.Completion{Text: string(text)}, nil
}

func TestASummaryThatCopiesIsNoticed(t *testing.T) {
	const said, replied = "The bank has lent me 48,000 euros.", "Hold about a fifth of it back for the first months, when sales are uncertain."
	for summary, want := range map[string]bool{
		"New lines:\nHuman: " + said + "\nAI: " + replied:                           true,
		strings.Repeat("An old sentence that fills the cap. ", 60) + said + replied: true,
		"Keep every name, number, date, preference and decision, and who said it.":  true,
		said: false,
		"The user has borrowed 48,000 euros, and was advised to keep a fifth of it in reserve.": false,
	} {
		m := memory.New(memtest.Settings("summarizer", memtest.Writer))
		m.Transcript, m.WindowStart = memtest.Transcript(said, replied), 2
		if m, _ = m.Fold(t.Context(), writes(summary), 2); m.SummaryCopies() != want {
			t.Errorf("%q: got %t", summary, !want)
		}
	}
}
