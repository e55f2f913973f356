package policy_test

import (
	"context"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func TestInlineRepliesAsModelsWriteThem(t *testing.T) {
	for _, tc := range []struct{ name, output, answer, summary string }{
		{"clean", `{"answer": "Hi \"Sam\" \u00e9\ud83c\udf89", "summary": "Sam said hi."}`, `Hi "Sam" é🎉`, "Sam said hi."},
		{"fenced, with chatter", "Sure!\n```json\n{\n  \"answer\": \"Hi\",\n  \"summary\": \"S.\"\n}\n```\nDone.", "Hi", "S."},
		{"raw line breaks", "{\"answer\": \"One\nTwo\\nThree\", \"summary\": \"A.\nB.\"}", "One\nTwo\nThree", "A.\nB."},
		{"the summary first", `{"Summary": "S.", "Answer": "Hi",}`, "Hi", "S."},
		{"unescaped quotes", `{"answer": "Say "hello", please", "summary": "S."}`, `Say "hello", please`, "S."},
		{"a path and braces", `{"answer": "C:\\new {x} \d", "summary": "S."}`, `C:\new {x} \d`, "S."},
		{"plain prose", "Hello there.", "Hello there.", ""},
		{"no summary", `{"answer": "Hi"}`, "Hi", ""},
		{"cut inside the summary", `{"answer": "Hi", "summary": "Sam sa`, "Hi", ""},
		{"cut inside the answer", `{"answer": "Once upon`, "Once upon", ""},
		{"a third key", `{"answer": "Hi", "follow-up": "x", "new summary": "S."}`, "Hi", "S."},
		{"no comma", "{\"answer\": \"Hi\"\n\"summary\": \"S.\"}", "Hi", "S."},
		{"code in the answer", `{"answer": "Use {'a': 'b'}", "summary": "S."}`, "Use {'a': 'b'}", "S."},
		{"a number", `{"answer":42,"summary":"S."}`, "42", "S."},
		{"single quotes", `{'answer': 'It's hot', 'summary': 'S.'}`, "It's hot", "S."},
		{"bare keys and a synonym", `{response: "Hi", summary: "S."}`, "Hi", "S."},
		{"the answer outside", "Hello!\n" + `{"summary": "S."}`, "Hello!", "S."},
		{"a placeholder summary", `{"answer": "Hi", "summary": "..."}`, "Hi", ""},
		{"other keys", `{"text": "Hi", "summary": "S."}`, `{"text": "Hi", "summary": "S."}`, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			roles := memory.Roles{Replier: &answering{Completion: memory.Completion{Text: tc.output}}}
			settings := memtest.Settings("strategy", "inline-summary", "k", "0")
			turn, err := policy.New(settings).Ask(t.Context(), roles, "Hi", func(memory.Partial) {})
			if err != nil {
				t.Fatal(err)
			}
			turn = turn.UpdateMemory(t.Context(), roles)
			if got := turn.After; turn.Reply().Content != tc.answer || got.Summary.Text != tc.summary || len(turn.Calls()) != 1 {
				t.Errorf("got the answer %q and the summary %q", turn.Reply().Content, got.Summary.Text)
			}
			if unread := tc.summary == ""; unread != (len(turn.After.Window()) == 2) ||
				unread != strings.Contains(policy.Warning(turn), "stays in the window") {
				t.Errorf("the window has %d messages, and the warning is %q", len(turn.After.Window()), policy.Warning(turn))
			}
		})
	}
}

// typist streams its text a byte at a time.
type typist string

func (text typist) Reply(_ context.Context, _ memory.Prompt, progress func(string)) (memory.Completion, error) {
	for i := range text {
		progress(string(text[:i+1]))
	}
	return memory.Completion{Text: string(text)}, nil
}

func TestOnlyTheAnswerIsStreamed(t *testing.T) {
	for settings, output := range map[string]typist{
		"strategy inline-summary k 0": "```json\n{\"answer\": \"Hello you\", \"summary\": \"A secret.\"}\n```",
		"agent true":                  "Thought: A secret.\nFinal Answer: Hello you",
	} {
		var last string
		_, err := policy.New(
			memtest.Settings(strings.Fields(settings)...),
		).Ask(
			t.Context(),
			memory.Roles{Replier: output},
			"Hi",
			func(so memory.Partial) {
				last = so.Text()
				if last != "Hello you"[:min(len(last), 9)] {
					t.Errorf("%s: streamed %q", settings, last)
				}
			},
		)
		if err != nil || last != "Hello you" {
			t.Errorf("%s: ended with %q, %v", settings, last, err)
		}
	}
}

func TestAReplayedInlineTurnIsOneCombinedCall(t *testing.T) {
	m, roles := policy.New(memtest.Settings("strategy", "inline-summary", "k", "2")), memtest.Offline().Roles(model.MayCall)
	transcript := memtest.Transcript("I am Ines.", "Hello.", "I am 30.", "Noted.", "I like tea.", "Good.")
	var calls []int
	var turn memory.Turn
	for range 3 {
		turn = m.Record(t.Context(), roles, transcript, nil).UpdateMemory(t.Context(), roles)
		m, calls = turn.After, append(calls, len(turn.Calls()))
	}
	output := m.Settings.Encoding.Count(policy.InlineReply("Good.", m.Summary.Text))
	verify.Equal(t, calls, []int{1, 2, 1})
	verify.Equal(t, turn.LastRequest().Call.OutputTokens, output)
	verify.Equal(t, turn.LastRequest().Call.InputTokens, turn.LastRequest().Parts.Total())
	if turn.LastRequest().Parts.Of(memory.PartInline) == 0 || !strings.Contains(m.Summary.Text, "tea") {
		t.Fatalf("calls by turn %v; the last is %+v, and the summary %q", calls, turn.LastRequest().Call, m.Summary.Text)
	}
}
