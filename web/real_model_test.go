package web_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"memplay/memory/model"
)

// .ci/model-server starts a server and sets the variable.
func TestRealModelStreamsUntilASummaryForms(t *testing.T) {
	spec := os.Getenv("MEMPLAY_TEST_MODEL")
	if spec == "" {
		t.Skip("set MEMPLAY_TEST_MODEL to a model such as ollama:smollm2, or run under .ci/model-server")
	}
	s := newServer(t)
	s.stop()
	var err error
	s.models, err = model.NewCatalog([]string{spec}, model.Config{Getenv: os.Getenv, Timeout: 5 * time.Minute})
	must(t, err)
	s.start()
	s.create(`"model": "` + spec + `", "limit": 100, "summary_limit": 80, "max_reply": 40, "temperature": 0, "summary_temperature": 0`)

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
	if m := got.Memory; m.Summary == "" || m.SummaryTokens > 80 || m.WindowTokens > 100 || m.PendingMessages > 0 || len(got.Messages) != 2*turns {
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
