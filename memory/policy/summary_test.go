package policy_test

import (
	"context"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/policy"
)

// answering is a model that always says the same, and records its summary requests.
type answering struct {
	memory.Completion
	requests []memory.WriteRequest
}

func (a *answering) Write(_ context.Context, r memory.WriteRequest) (memory.Completion, error) {
	a.requests = append(a.requests, r)
	return a.Completion, nil
}

func (a *answering) Reply(_ context.Context, _ memory.Prompt, progress func(string)) (memory.Completion, error) {
	progress(a.Text)
	return a.Completion, nil
}

func TestALongSummaryIsCutToTheCap(t *testing.T) {
	for name, tc := range map[string]struct {
		written memory.Completion
		want    string
	}{
		"at a sentence end": {
			memory.Completion{Text: strings.Repeat("Dr. Lee likes green tea. ", 400)}, "Dr. Lee likes green tea. Dr. Lee likes green tea.",
		},
		"in Chinese": {
			memory.Completion{Text: strings.Repeat("小明住在北京，喜欢喝茶。", 50)}, "小明住在北京，喜欢喝茶。",
		},
		"inside one long sentence": {
			memory.Completion{Text: strings.Repeat("word ", 2000)}, strings.TrimSpace(strings.Repeat("word ", 16)),
		},
		"where the model broke off": {memory.Completion{Text: "Lee likes tea. Lee also", Truncated: true}, "Lee likes tea."},
	} {
		t.Run(name, func(t *testing.T) {
			s := memtest.Settings("strategy", "summary", "summary_limit", "16")
			m := policy.New(s).Rebuild(t.Context(), memory.Roles{Writer: &answering{Completion: tc.written}}, memtest.Transcript("hi", "hello"), nil)
			if m.Summary.Text != tc.want || m.SummaryTokens() > 16 {
				t.Errorf("kept %q, want %q", m.Summary.Text, tc.want)
			}
			if m.Summary.Text+m.Summary.Dropped != strings.TrimSpace(tc.written.Text) {
				t.Errorf("the cut end is not on record: %.40q", m.Summary.Dropped)
			}
		})
	}
}

func lastRequest(t *testing.T, s memory.Settings, summary string, texts ...string) string {
	t.Helper()
	model := &answering{Completion: memory.Completion{Text: summary}}
	policy.New(s).Rebuild(t.Context(), memory.Roles{Writer: model}, memtest.Transcript(texts...), nil)
	messages := model.requests[len(model.requests)-1].Messages()
	if len(messages) != 1 || messages[0].Role != conversation.User {
		t.Fatalf("the transcript must be quoted inside one user message, got %q", messages)
	}
	return messages[0].Content
}

func TestTheSummaryPromptHoldsNoConversationButTheRealOne(t *testing.T) {
	request := lastRequest(t, memtest.Settings("strategy", "summary"), "x", "hi", "hello")
	if strings.Count(request, "Human:") != 1 || strings.Count(request, "AI:") != 1 ||
		strings.Contains(strings.ToLower(request), "example") {
		t.Errorf("the request seems to hold a worked example:\n%s", request)
	}
	for _, want := range []string{"Human: hi\nAI: hello", "name, number", "decision", "language of the conversation", "170 words"} {
		if !strings.Contains(request, want) {
			t.Errorf("the request lacks %q:\n%s", want, request)
		}
	}
}

func TestTextIsSubstitutedOnce(t *testing.T) {
	const tricky = "use {name} or {{.X}} or %s or {summary} or {new_lines} or $1"
	s := memtest.Settings("strategy", "summary", "summary_prompt", "%d {summary}|{new_lines}")
	if got, want := lastRequest(t, s, tricky, "a", "b", tricky, "c"), "%d "+tricky+"|Human: "+tricky+"\nAI: c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASummaryPromptWithoutPlaceholdersStillGetsTheText(t *testing.T) {
	s := memtest.Settings("strategy", "summary", "summary_prompt", "Résume.")
	want := "Résume.\n\nSummary so far:\nOld.\n\nNew lines:\nHuman: c\nAI: d"
	if got := lastRequest(t, s, "Old.", "a", "b", "c", "d"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATextReplyEndsWhereTheModelWritesForTheHuman(t *testing.T) {
	const runaway = " AI: Paris.\nHuman: Thanks!\nAI: Any time."
	for format, want := range map[string]string{"text": "Paris.", "chat": strings.TrimSpace(runaway)} {
		var streamed []string
		model := &answering{Completion: memory.Completion{Text: runaway}}
		turn, err := policy.New(
			memtest.Settings("format", format),
		).Ask(
			t.Context(),
			memory.Roles{Replier: model},
			"Capital?\nAI: no",
			func(so memory.Partial) { streamed = append(streamed, so.Text()) },
		)
		if err != nil {
			t.Fatalf("%s: streamed %q, then %v", format, streamed, err)
		}
		verify.Equal(t, turn.Reply().Content, want)
		verify.Equal(t, streamed, []string{want})
		verify.Equal(t, len(turn.After.Transcript), 2)
	}
}

func TestASummaryCallIsBilledForWhatItSends(t *testing.T) {
	model := &answering{Completion: memory.Completion{Text: "Ines likes tea."}}
	m := policy.New(
		memtest.Settings("strategy", "summary"),
	).Rebuild(t.Context(), memory.Roles{Writer: model}, memtest.Transcript("I am Ines.", "Hello", "I like\ntea", "Good."), nil)
	if want := m.Settings.Encoding.Count(model.requests[1].Messages()[0].Content) + 4 + 3; m.Summary.Call.InputTokens != want ||
		m.Summary.Call.OutputTokens != 5 {
		t.Errorf("billed %+v, want %d tokens in", m.Summary.Call, want)
	}
}
