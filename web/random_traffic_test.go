package web_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/watch"
)

// recovered is what was made of some traffic. Each call is known by the input tokens of its usage.
type recovered struct {
	conversations []string
	calls         []int
}

func (r *recovered) addCalls(calls ...conversation.ReportedCall) {
	for _, call := range calls {
		if call.Usage.InputTokens > 0 {
			r.calls = append(r.calls, call.Usage.InputTokens)
		}
	}
}

func (r *recovered) check(t *rapid.T, how string, app *randomApp) {
	var want recovered
	for _, u := range app.users {
		if len(u.said) > 0 {
			want.conversations = append(want.conversations, written(u.said))
		}
	}
	var traffic []string
	for i, call := range app.calls {
		if !call.isUnseen {
			want.calls, traffic = append(want.calls, i+1), append(traffic, call.session+"@"+written(append(call.sent, call.answer)))
		}
	}
	slices.Sort(want.conversations)
	slices.Sort(r.conversations)
	slices.Sort(r.calls)
	if !slices.Equal(r.conversations, want.conversations) || !slices.Equal(r.calls, want.calls) {
		wrong := slices.DeleteFunc(r.conversations, func(got string) bool { return slices.Contains(want.conversations, got) })
		t.Fatalf("%s, the bill is %v, and these are wrong:\n%s\nThe calls were\n%s", how, r.calls, strings.Join(wrong, "\n"), strings.Join(traffic, "\n"))
	}
}

// bodies are what is sent and answered. The request also tells the scripted provider what to answer.
func (c appCall) bodies(number int) (request, response string) {
	messages, _ := json.Marshal(c.sent)
	answer, _ := json.Marshal(c.answer)
	tools := "null"
	if c.hasTools {
		tools = `[{"type": "function", "function": {"name": "look"}}]`
	}
	response = fmt.Sprintf(`{"choices": [{"message": %s}], "usage": {"prompt_tokens": %d, "completion_tokens": 1}}`, answer, number)
	return fmt.Sprintf(`{"model": %q, "messages": %s, "tools": %s, "dictated": %s}`, c.model, messages, tools, response), response
}

func throughALog(t *rapid.T, app *randomApp) (r recovered) {
	var log strings.Builder
	for i, call := range app.calls {
		request, response := call.bodies(i + 1)
		if call.failsFirst && !call.isUnseen {
			fmt.Fprintf(&log, `{"session_id": %q, "request": %s, "error": "overloaded"}`+"\n", call.session, request)
		}
		if !call.isUnseen {
			fmt.Fprintf(&log, `{"session_id": %q, "request": %s, "response": %s}`+"\n", call.session, request, response)
		}
	}
	// The log is rotated once, at any line.
	lines := slices.Collect(strings.Lines(log.String()))
	cut := rapid.IntRange(1, len(lines)).Draw(t, "lines in the first file")
	var files []formats.File
	for _, part := range [][]string{lines[:cut], lines[cut:]} {
		if content := strings.Join(part, ""); content != "" {
			files = append(files, formats.File{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }})
		}
	}
	err := formats.ReadEach(files, formats.UsualLimits, func(_ string, s *formats.Scenario, fault error) error {
		r.conversations = append(r.conversations, written(s.Transcript.Messages()))
		for _, m := range s.Transcript {
			r.addCalls(append(m.OtherCalls, m.ReportedCall, m.SummaryCall())...)
		}
		return fault
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRandomApplicationsAreRecoveredFromTheirLogs(t *testing.T) {
	t.Parallel()
	memtest.Check(t, func(t *rapid.T) {
		app := drawApp(t)
		got := throughALog(t, app)
		got.check(t, "in a log", app)
	})
}

func (s *server) throughTheProxy(app *randomApp) (r recovered) {
	for i, call := range app.calls {
		request, _ := call.bodies(i + 1)
		if call.failsFirst && !call.isUnseen {
			s.do("POST", completions, request, watch.SessionHeader, call.session, "X-Fail", "yes")
		}
		if !call.isUnseen {
			s.do("POST", completions, request, watch.SessionHeader, call.session)
		}
	}
	for _, found := range s.sessions() {
		r.conversations = append(r.conversations, written(found.Messages))
		for _, charge := range s.chat(found.ID).Charges() {
			r.addCalls(conversation.ReportedCall{Usage: charge.Usage})
		}
		s.do("DELETE", "/api/sessions/"+found.ID, "")
	}
	s.stop() // so that the next application meets a watcher which has learnt nothing
	s.start()
	return r
}

func TestRandomApplicationsAreRecoveredByTheProxy(t *testing.T) {
	t.Parallel()
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Dictated json.RawMessage }
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.Header.Get("X-Fail") != "" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = w.Write(request.Dictated) // the test notices what is missing
	}))
	memtest.Check(t, func(t *rapid.T) {
		app := drawApp(t)
		got := s.throughTheProxy(app)
		got.check(t, "through the proxy", app)
	})
}
