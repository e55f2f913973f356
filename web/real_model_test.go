package web_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model"
)

// onRealModel starts the chat "c". .ci/model-server starts the models and sets the variables.
func onRealModel(t *testing.T, settings string) *server {
	t.Helper()
	spec := os.Getenv("MEMPLAY_TEST_MODEL")
	if spec == "" {
		t.Skip("set MEMPLAY_TEST_MODEL to a model such as ollama:smollm2, or run under .ci/model-server")
	}
	s := newServer(t)
	s.stop()
	var err error
	s.models, err = model.NewCatalog(
		[]string{spec},
		model.Config{Getenv: os.Getenv, Timeout: 5 * time.Minute, Embedder: os.Getenv("MEMPLAY_TEST_EMBEDDER")},
	)
	must(t, err)
	s.start()
	s.create(
		fmt.Sprintf(`"model": %q, "embedder": %q, "temperature": 0, "summary_temperature": 0, %s`, spec, s.models.EmbedderSpec(), settings),
	)
	return s
}

func TestRealModelStreamsUntilASummaryForms(t *testing.T) {
	s := onRealModel(t, `"limit": 100, "summary_limit": 80, "max_reply": 40`)
	turns, updates := 0, 0
	for _, fact := range append(facts, facts...) {
		stream := s.submit("POST", "/chats/c/turns", "input", fact).body
		if !strings.Contains(stream, "\nevent: saved") {
			t.Fatalf("%q was not answered:\n%s", fact, stream)
		}
		turns, updates = turns+1, updates+strings.Count(stream, `hx-target="#streaming"`)
		if s.session().Memory.Summary != "" {
			break
		}
	}
	got := s.session()
	t.Logf("after %d turns and %d streamed updates, the summary is %q", turns, updates, got.Memory.Summary)
	if m := got.Memory; m.Summary == "" || m.SummaryTokens > 80 || m.WindowTokens > 100 || m.PendingMessages > 0 ||
		len(got.Messages) != 2*turns {
		t.Fatalf("got %+v", m)
	}
	if updates <= turns {
		t.Errorf("%d turns streamed only %d updates", turns, updates)
	}

	last := s.turn("What is my name?")
	t.Logf("we counted %d prompt tokens, the provider %d", last.Prompt.Tokens, last.Calls[0].Usage.InputTokens)
	if !strings.Contains(last.Prompt.Text, got.Memory.Summary) || last.Calls[0].Usage.InputTokens == 0 || last.Notice != "" {
		t.Errorf("got %+v", last)
	}
}

// Whatever a tiny model writes, every turn is answered and stored.
func TestRealModelLosesNoTurnUnderAnyKindOfMemory(t *testing.T) {
	for name, settings := range map[string]string{
		"vector": `"strategy": "vector", "limit": 90`,
		"entity": `"strategy": "entity", "k": 1`,
		"inline": `"strategy": "inline-summary", "k": 1`,
		"agent":  `"strategy": "window", "k": 1, "agent": true`,
		"layers": `"limit": 40, "recall": 90, "entities": true, "format": "text"`,
	} {
		t.Run(name, func(t *testing.T) {
			s := onRealModel(t, settings+`, "summary_limit": 40, "note_limit": 20, "max_reply": 30`)
			inputs := []string{"My cat is called Miso.", "I live in Braga.", "Do I own any animal?"}
			for _, input := range inputs {
				turn := s.turn(input)
				t.Logf("%d calls; reply %q; warning %q", len(turn.Calls), turn.Reply, turn.Warning)
				if r := turn.Recall; name == "vector" && turn.Turn == 3 && s.models.EmbedderSpec() != "" &&
					(r.Method != memory.Fused || r.Candidates[0].Turn != 1) {
					t.Errorf("the embedder did not find the cat: %+v", r)
				}
			}
			s.stop()
			s.start()
			got := s.session()
			t.Logf("summary %q; notes %v", got.Memory.Summary, got.Memory.Entities)
			if len(got.Messages) != 2*len(inputs) || slices.ContainsFunc(got.Messages, func(m conversation.ChatMessage) bool { return m.Content == "" }) {
				t.Errorf("got %q", got.Messages)
			}
		})
	}
}

func TestRealModelSweepIsBilledOnceAndRepeatsForFree(t *testing.T) {
	const prompt = `"summary_prompt": "Say in one short line what this is about: {summary} {new_lines}"`
	s := onRealModel(t, `"summary_limit": 30, "max_reply": 20, "strategy": "none", `+prompt)
	for _, fact := range facts[:3] {
		s.turn(fact)
	}
	plan := []string{"strategies", "summary,vector", "limits", "40,80"}
	sweep := s.submit("POST", "/chats/c/tune", append(plan, "confirm", "20")...).body
	billed := strings.Count(s.do("GET", "/chats/c/calls", "").body, ", lab")
	s.stop()
	s.start()
	again := s.submit("POST", "/chats/c/tune", plan...).body
	if billed < 3 || !strings.Contains(sweep, "3 settings tried</h2>") || !strings.Contains(again, "3 settings tried</h2>") ||
		strings.Contains(again, "needs-calls") {
		t.Errorf("%d calls were billed. The second sweep says:\n%s", billed, again)
	}
}
