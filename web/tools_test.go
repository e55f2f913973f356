package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"memplay/memory/memtest"
)

// importSteps imports a first turn with so many tool calls, one after another, and a plain second turn.
func (s *server) importSteps(steps int, settings string) (path string) {
	s.t.Helper()
	const step = `{"role": "assistant", "tool_calls": [{"id": "c%[1]d", "function": {"name": "find", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "c%[1]d", "content": "Row %[1]d."},`
	var messages strings.Builder
	for i := range steps {
		fmt.Fprintf(&messages, step, i)
	}
	file := `{"settings": {` + settings + `}, "messages": [{"role": "user", "content": "Go."},` + messages.String() +
		`{"role": "assistant", "content": "Done."}, {"role": "user", "content": "Thanks."}, {"role": "assistant", "content": "Bye."}]}`
	return "/chats/" + call[session](s, http.StatusCreated, "POST", "/api/import", file).ID
}

func TestALongTurnSaysWhatItsListLeavesOut(t *testing.T) {
	s := newServer(t)
	path := s.importSteps(99, `"strategy": "buffer", "clear_keep": 80`)
	wantText(t, s.page(path), "#steps-1 summary", "100 requests · 99 tool calls · results cleared", "#steps-1", "leaves out 40 requests")
}

func TestAResultThatNoRequestFollowedIsShown(t *testing.T) {
	s := newServer(t)
	file := `[{"role": "user", "content": "Go."}, {"role": "tool", "tool_call_id": "x", "content": "Stray row."}]`
	wantText(t, s.page("/chats/"+call[session](s, http.StatusCreated, "POST", "/api/import", file).ID), "#steps-1", "Stray row.")
}

func TestImportedRequestsShowTheSummariesOfACatchUp(t *testing.T) {
	s := newServer(t)
	path := s.importSteps(3, `"preset": "langchain-summarize", "trigger": 60, "keep": 2, "summarizer": "`+memtest.Writer+`"`)
	if before := s.page(path).Find("#steps-1 summary").Text(); strings.Contains(before, "summarised") {
		t.Fatalf("before any call: %s", before)
	}
	s.submit("POST", path+"/catch-up")
	wantText(t, s.page(path), "#steps-1 summary", "summarised")
}

func TestAnExportWithSeveralSummariesATurnIsImportedAgain(t *testing.T) {
	s := newServer(t)
	const rules = `"strategy": "trim-summary", "check": "input-and-turn", "keep_by": "messages", "keep": 1, "entities": true`
	s.create(rules+`, "summarizer": "`+memtest.Writer+`"`, facts[:4]...)
	got := call[session](s, http.StatusCreated, "POST", "/api/import", s.do("GET", "/chats/c/export", "").body)
	if want := s.session().Memory.Summary; got.Memory.Summary != want || want == "" {
		t.Errorf("got %q, want %q", got.Memory.Summary, want)
	}
}
