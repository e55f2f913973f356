package policy_test

import (
	"context"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func TestVerySmallSummarisersGetTheirOwnPrompt(t *testing.T) {
	for spec, small := range map[string]bool{
		"ollama:smollm2": true, "llamacpp:SmolLM2-360M-Instruct": true, "ollama:llama3.2:1b": true, "ollama:qwen2.5:0.5b": true,
		"ollama:llama3.2:3b": false, "ollama:qwen3:30b": false, "ollama:smollm3": false, "openai:gpt-6-luna": false, "builtin": false,
	} {
		s := policy.SuitedToSummarizer(memtest.Settings("model", spec))
		if policy.SummarizesUserOnly(&s) != small || s.SummaryTemperature.Set != small {
			t.Errorf("%s gets %q", spec, s.SummaryPrompt)
		}
		s.Model = memory.Builtin
		if policy.SuitedToSummarizer(s) != policy.Defaults() {
			t.Errorf("%s has left its prompt or temperature behind", spec)
		}
		if own := memtest.Settings("model", spec, "summary_prompt", "Mine."); policy.SuitedToSummarizer(own) != own {
			t.Errorf("%s loses a prompt of the user's own", spec)
		}
	}
}

func TestUserLinesLeaveOutTheRepliesAndStayText(t *testing.T) {
	s := policy.New(memtest.Settings("summary_prompt", "{summary}|{user_lines}")).Settings
	r := memtest.SummaryRequest(*s, "A {summary}.", "No.", "B {new_lines}.", "No.")
	r.Previous = "{user_lines}"
	if got := r.Messages()[0].Content; got != "{user_lines}|A {summary}. B {new_lines}." || policy.SummaryTemplate(s) != "{summary}|{new_lines}" {
		t.Errorf("got %q, and for export %q", got, policy.SummaryTemplate(s))
	}
}

// writes is a summariser with one answer.
type writes string

func (text writes) Write(context.Context, memory.WriteRequest) (memory.Completion, error) {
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
		m := policy.New(memtest.Settings("summarizer", memtest.Writer))
		m.Transcript, m.WindowStart = memtest.Transcript(said, replied), 2
		if m, _ = m.Summarize(t.Context(), memory.Roles{Writer: writes(summary)}, 2); policy.SummaryCopies(m) != want {
			t.Errorf("%q: got %t", summary, !want)
		}
	}
}
