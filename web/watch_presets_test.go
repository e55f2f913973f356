package web_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/presetmatch"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// watchedSummarizer makes its calls through the watcher.
type watchedSummarizer struct {
	s     *server
	calls int
}

func (w *watchedSummarizer) Write(_ context.Context, r memory.WriteRequest) (memory.Completion, error) {
	w.calls++
	text := fmt.Sprintf("Version %d of what the customer and the agent have settled so far.", w.calls)
	w.s.exchange("", r.Messages(), conversation.ChatMessage{Role: conversation.Assistant, Content: text})
	return memory.Completion{Text: text}, nil
}

// actOut makes the calls that an application with these settings would make. It returns what those cost by our count.
func (s *server) actOut(said conversation.Transcript, settings memory.Settings) (tokens int) {
	roles := memory.Roles{Writer: &watchedSummarizer{s: s}}
	var answers []conversation.ChatMessage
	for _, m := range said {
		if m.Role == conversation.Assistant {
			answers = append(answers, m.Chat())
		}
	}
	for m := policy.New(settings); m.Transcript.Turns() < said.Turns(); {
		turn := m.Record(s.t.Context(), roles, said, func(p memory.Prompt) {
			name := ""
			if policy.Knob(settings) == policy.Limit { // these may send an input with no history at all
				name = "x"
			}
			s.exchange(name, p.Messages(), answers[0])
			answers = answers[1:]
		})
		for _, call := range turn.Calls() {
			tokens += call.Tokens()
		}
		m = turn.After
	}
	return tokens
}

// toolConversations are one of our own and, if they are at hand, the recorded ones of an airline's agent. Each ends with an answer.
func toolConversations(t *testing.T) (all []conversation.Transcript) {
	var own conversation.Transcript
	for n := range 20 {
		id := fmt.Sprintf("call_%012d", n)
		own = own.Append(
			conversation.NewMessage(conversation.User, fmt.Sprintf("Where is my order number %d, please?", 7000+n)),
			conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: "find", Arguments: fmt.Sprintf(`{"order":"%d"}`, 7000+n)}),
			conversation.NewResultMessage(id, "find", strings.Repeat(fmt.Sprintf("Parcel %d holds a rose and a spade. ", n), 10+13*n%40)),
			conversation.NewMessage(conversation.Assistant, fmt.Sprintf("Order %d is on its way, after order 7000.", 7000+n)),
		)
	}
	all = append(all, own)
	if dir := os.Getenv("MEMPLAY_TEST_DATA"); dir != "" {
		data, err := os.ReadFile(filepath.Join(dir, "airline.jsonl"))
		must(t, err)
		for line := range strings.Lines(string(data)) {
			scenario, err := formats.Read(strings.NewReader(line), 0, formats.UsualLimits)
			must(t, err)
			said := scenario.Transcript
			for last := said[len(said)-1]; last.Role != conversation.Assistant || last.Content == ""; last = said[len(said)-1] {
				said = said.UpTo(said.Turns() - 1)
			}
			all = append(all, said)
		}
	}
	return all
}

func TestAWatchedPresetIsRecoveredAndNamed(t *testing.T) {
	t.Parallel()
	conversations := toolConversations(t)
	for _, test := range []struct{ preset, knob, value, other, otherValue string }{
		{"langchain-summarize", "trigger", "1500", "keep", "6"},
		{"langchain-trim", "limit", "5500", "k", "1"},
		{"langchain-clear-tools", "clear_trigger", "1000", "clear_keep", "2"},
		{"agents-session", "keep", "7", "k", "1"},
		{"agents-trimmer", "clear_over", "500", "clear_keep", "2"},
		{"llamaindex", "limit", "3000", "flush", "300"},
	} {
		t.Run(test.preset, func(t *testing.T) {
			t.Parallel()
			s, shortened := newDictated(t), 0
			settings := memtest.Settings("preset", test.preset, test.knob, test.value, test.other, test.otherValue, "encoding", "o200k_base")
			for n, said := range conversations {
				tokens := s.actOut(said, settings)
				c := s.onlyChat()
				if got, want := written(c.Memory.Transcript.Messages()), written(said.Messages()); got != want {
					t.Fatalf("conversation %d was recovered as\n%s\nand was\n%s", n, got, want)
				}
				replayer := lab.NewReplayer(said, lab.Needs(said, settings), s.chats.Client(c))
				recorded, err := lab.NewReplayer(c.Memory.Transcript, lab.Needs(said, settings), s.chats.Client(c)).Try(t.Context(), c.Settings)
				must(t, err)
				if recorded.Result.Tokens() != tokens {
					t.Errorf("conversation %d cost %d tokens, and as recorded %d", n, tokens, recorded.Result.Tokens())
				}
				if replayed, _ := replayer.Try(t.Context(), settings); test.knob != "trigger" && replayed.Result.Lost != recorded.Result.Lost {
					t.Errorf("conversation %d lost %v, and as recorded %v", n, replayed.Result.Lost, recorded.Result.Lost)
				}
				finding := presetmatch.Find(t.Context(), c.Memory.Transcript, c.Settings)
				isThePreset := func(m presetmatch.Match) bool { return m.Settings.Preset == test.preset }
				if finding.Shortened > 0 && !slices.ContainsFunc(finding.Matches, isThePreset) {
					t.Errorf("conversation %d is reproduced by %+v", n, finding)
				}
				shortened += finding.Shortened
				must(t, s.chats.Delete(t.Context(), c.ID))
			}
			if shortened == 0 {
				t.Error("the preset left every prompt whole, so the test shows nothing")
			}
		})
	}
}

func TestNoPresetIsNamedForAnotherPolicy(t *testing.T) {
	t.Parallel()
	s := newDictated(t)
	for _, call := range []string{firstTurn, firstTurn + " | " + secondTurn, secondTurn + " | " + thirdTurn, threeTurns + " | u:Bye | a:Bye"} {
		s.play("", call)
	}
	s.pageHas("/chats/"+s.onlyChat().ID, "No preset was found", "Came back: 2 messages")
}
