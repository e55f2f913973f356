package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"memplay/memory/formats"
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

func TestAnImportSaysThatItsBillLacksTheSchemas(t *testing.T) {
	for file, want := range map[string]bool{parcels(): false, strings.Replace(parcels(), `"tools"`, `"other"`, 1): true} {
		scenario, err := formats.Read(strings.NewReader(file), 0, formats.UsualLimits)
		must(t, err)
		if got := strings.Contains(strings.Join(scenario.Notices, " "), "lacks the schemas"); got != want {
			t.Errorf("got %q", scenario.Notices)
		}
	}
}

func TestAnEarlierRequestSaysWhenItsPanelsAreFrom(t *testing.T) {
	s := newServer(t)
	path := s.importSteps(2, `"preset": "llamaindex", "limit": 2000`)
	wantText(t, s.page(path+"?turn=1&request=1"), "#window-caption", "after turn 1", "#window-sentence", "70% of the limit of 2,000")
	if code := s.do("GET", path+"/code", "").body; !strings.Contains(code, "· flush 200") {
		t.Errorf("the label names a flush that is not in force: %s", code)
	}
	if bill := s.do("GET", path+"/calls", "").body; !strings.Contains(bill, "Request 3") {
		t.Errorf("the calls are not numbered: %s", bill)
	}
}

func TestWhyNotFindsAValueInAResult(t *testing.T) {
	for want, settings := range map[string][]string{
		"the result that holds it": {"strategy", "buffer"},
		"old enough to be cleared": {"strategy", "buffer", "clear_keep", "0"},
		"Dropped at turn 2":        {"strategy", "langchain-trim", "limit", "50"},
	} {
		s := newServer(t)
		const file = `[{"role": "user", "content": "Look me up."},
			{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "find", "arguments": "{}"}}]},
			{"role": "tool", "tool_call_id": "a", "content": "{\"serial_number\": \"KX48213\"}"}, {"role": "assistant", "content": "Done."}]`
		path := "/chats/" + call[session](s, http.StatusCreated, "POST", "/api/import", file).ID
		s.submit("PATCH", path+"/settings", "strategy", "buffer")
		s.submit("PATCH", path+"/settings", settings...)
		s.submit("POST", path+"/turns", "input", "What is the serial number?")
		if why := s.do("GET", path+"/turns/2/why", "").body; !strings.Contains(why, want) || !strings.Contains(why, "KX48213") {
			t.Errorf("with %v, want %q in %s", settings, want, why)
		}
	}
}

func TestALessonsStepBringsItsSettingsToTheDrawer(t *testing.T) {
	s := newServer(t)
	opened := s.submit("POST", "/lessons/tool-calls")
	path := cmp.Or(opened.Header.Get("HX-Redirect"), opened.Header.Get("Location"))
	if update := s.submit("POST", path+"/guide/run", "step", "0", "guess", "true").body; !strings.Contains(update, "more-clear_over") {
		t.Errorf("%s: got %.300s", path, update)
	}
}
