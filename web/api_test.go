package web_test

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

func TestASessionFromStartToEnd(t *testing.T) {
	s := newServer(t)
	s.create(`"limit": 40, "temperature": 0`, facts...)
	turn := s.turn("What is my name?")
	verify.Equal(t, turn.Turn, 6)
	verify.Equal(t, turn.Prompt.Tokens, turn.Prompt.Parts.Total())
	verify.Equal(t, turn.Calls[0].InputTokens, turn.Prompt.Tokens)
	if !strings.Contains(turn.Reply, "Ines.” (from the summary)") || !strings.Contains(turn.Prompt.Text, "Ines") {
		t.Fatalf("got %+v", turn)
	}

	before := s.session()
	s.stop()
	s.start()
	after := s.session()
	verify.Equal(t, after, before)
	verify.Equal(t, after.Memory, turn.Memory)
	verify.Equal(t, len(after.Messages), 12)
	if !after.Settings.Temperature.Set {
		t.Fatalf("after a restart: %+v\nbefore: %+v", after, before)
	}

	patched := call[session](s, http.StatusOK, "PATCH", "/api/sessions/c", `{"settings": {"strategy": "window", "k": 1, "temperature": null}}`)
	m := patched.Memory
	verify.Equal(t, m.WindowMessages, 2)
	verify.Equal(t, m.ForgottenMessages, 10)
	verify.Equal(t, m.Summary, "")
	verify.Equal(t, patched.Settings.Limit, 40)
	if patched.Settings.Temperature.Set {
		t.Fatalf("after a change: %+v", patched)
	}
	deleted := s.do("DELETE", "/api/sessions/c", "")
	gone := s.do("GET", "/api/sessions/c", "")
	if deleted.StatusCode != http.StatusNoContent || gone.StatusCode != http.StatusNotFound {
		t.Errorf("delete gave %d, and then get %d", deleted.StatusCode, gone.StatusCode)
	}
}

// Scripts depend on these names.
func TestJSONNames(t *testing.T) {
	s := newServer(t)
	created := s.do("POST", "/api/sessions", `{"id": "c"}`).body
	turn := s.do("POST", "/api/sessions/c/turns", `{"input": "Hi"}`).body
	const memoryNames = " memory window_messages window_tokens summary summary_tokens summarized_messages"
	for body, names := range map[string]string{
		created: "id settings messages pending_calls strategy limit k summary_limit prune_to reset_every " +
			"format encoding counting evict max_reply model summarizer " +
			"instructions summary_prompt temperature top_p top_k summary_temperature summary_top_p summary_top_k" + memoryNames,
		turn: "turn input reply prompt tokens parts instructions window framing text messages role content " +
			"calls purpose input_tokens output_tokens cached" + memoryNames,
	} {
		for name := range strings.FieldsSeq(names) {
			if !strings.Contains(body, `"`+name+`":`) {
				t.Errorf("%s is missing from %s", name, body)
			}
		}
	}
	if !strings.Contains(created, `"messages":[]`) {
		t.Errorf("an empty chat has no list of messages: %s", created)
	}
}

func TestWhatIsShownIsWhatWasSent(t *testing.T) {
	s := newServer(t)
	s.create(onProvider, facts...)
	turn := s.turn("what is <|endoftext|>? use {name} or {{.X}} or %s")
	replies := s.provider.Of(memtest.Request.IsReply)
	sent := replies[len(replies)-1]
	if !slices.Equal(turn.Prompt.Messages, sent.Messages) || !turn.Prompt.Estimated {
		t.Errorf("shown %+v\nsent %+v", turn.Prompt, sent.Messages)
	}
	s.do("PATCH", "/api/sessions/c", `{"settings": {"format": "text", "limit": 500, "temperature": 1}}`)
	s.turn("And the turn after it works.")
	if shown := s.do("GET", "/chats/c/prompt?turn=6&view=json", "").body; shown != string(sent.Body) {
		t.Errorf("shown %s\nsent %s", shown, sent.Body)
	}
}

func TestRealCallsNeedConfirming(t *testing.T) {
	s := newServer(t)
	s.create(onProvider+`, "strategy": "buffer"`, facts[:3]...)
	patch := func(body string) session { return call[session](s, http.StatusOK, "PATCH", "/api/sessions/c", body) }

	if got := patch(`{"settings": {"strategy": "summary"}}`); got.PendingCalls != 3 || got.Memory.PendingMessages != 6 ||
		len(s.provider.Summaries()) != 0 {
		t.Errorf("unconfirmed: %+v", got)
	}
	s.provider.Script(memtest.OnSummary(memtest.Refuse(429, "")))
	if got := patch(`{"confirm": true}`); got.PendingCalls != 3 || !strings.Contains(got.Warning, "429") {
		t.Errorf("confirmed, but failing: %+v", got)
	}
	if turn := s.turn("Go on."); !strings.Contains(turn.Warning, "The summary was not updated") || turn.Reply == "" {
		t.Errorf("a turn while it fails: %+v", turn)
	}
	s.provider.Script(nil)
	before := len(s.provider.Summaries())
	if got := patch(`{"confirm": true}`); got.PendingCalls != 0 || got.Memory.SummarizedMessages != 8 ||
		len(s.provider.Summaries()) != before+4 {
		t.Errorf("confirmed: %+v", got)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	s := newServer(t)
	s.create(onProvider)
	s.provider.Script(memtest.Always(memtest.Refuse(401, "")))
	before := s.session()
	for _, tc := range []struct {
		request, body string
		status        int
		want          string
	}{
		{"POST /api/sessions", `{"id": "c"}`, 409, "already exists"},
		{"POST /api/sessions", `{"id": "../x"}`, 400, "id must be"},
		{"POST /api/sessions", `{"ttl": -1}`, 400, "ttl must be from 0"},
		{"POST /api/sessions", `{"settings": {"k": -1}}`, 400, "k must be a whole number from 0"},
		{"POST /api/sessions", `{"settings": {"model": "openai:gpt-4o"}}`, 400, "not offered here"},
		{"POST /api/sessions", `{"settings": {"base_url": "http://a.test"}}`, 400, `no key "base_url"`},
		{"POST /api/sessions", `{} {}`, 400, "one JSON object"},
		{"POST /api/sessions", `{"settings": `, 400, "the JSON cannot be read"},
		{"PATCH /api/sessions/c", `{"settings": {"k": 1, "limit": 1000001}}`, 400, "limit must be a whole number from 0 to 1,000,000"},
		{"PATCH /api/sessions/c", `{"settings": {"limit": "9"}}`, 400, `"limit" must be a whole number`},
		{"PATCH /api/sessions/c", `{"settings": {"top_p": "high"}}`, 400, `"top_p" must be a number`},
		{"PATCH /api/sessions/c", `{"settings": {"summarizer": "x"}}`, 400, "not offered here"},
		{"POST /api/sessions/c/turns", `{"input": " "}`, 400, "the message is empty"},
		{"POST /api/sessions/c/turns", `{"input": "` + strings.Repeat("a", memory.MaxText+1) + `"}`, 413, "256 KB"},
		{"POST /api/sessions/c/turns", `{"input": "` + strings.Repeat("a", 14*memory.MaxText) + `"}`, 413, "256 KB"},
		{"POST /api/sessions/c/turns", `{"input": "Hi"}`, 502, "check OPENAI_API_KEY"},
		{"POST /api/sessions/nobody/turns", `{"input": "Hi"}`, 404, "no such chat"},
		{"GET /api/nothing", "", 404, "nothing at this address"},
	} {
		method, path, _ := strings.Cut(tc.request, " ")
		if got := call[struct{ Error string }](s, tc.status, method, path, tc.body); !strings.Contains(got.Error, tc.want) {
			t.Errorf("%s %.50s: got %q, want %q", tc.request, tc.body, got.Error, tc.want)
		}
	}
	if after := s.session(); !reflect.DeepEqual(after, before) {
		t.Errorf("a refused request changed the chat: %+v", after)
	}
}

func TestTheLargestMessageIsTaken(t *testing.T) {
	s := newServer(t)
	s.create("")
	if turn := s.turn(strings.Repeat("word ", memory.MaxText)[:memory.MaxText]); turn.Memory.SummarizedMessages != 1 ||
		turn.Memory.SummaryTokens > 256 {
		t.Errorf("got %+v", turn.Memory)
	}
}
