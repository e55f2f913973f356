package web_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"memplay/memory/memtest"
	"memplay/static"
	"memplay/web"
)

func TestOnlyOurOwnHostAndOriginAreServed(t *testing.T) {
	s := newServer(t)
	for _, tc := range []struct {
		method  string
		headers []string
		status  int
	}{
		{"POST", []string{"Host", "localhost:1234"}, 201},
		{"POST", []string{"Host", "[::1]"}, 201},
		{"POST", []string{"Host", "play.test", "Origin", "https://play.test"}, 201},
		{"POST", []string{"Origin", "https://play.test"}, 201}, // a proxy that rewrites Host
		{"POST", []string{"Origin", "http://" + s.addr, "Sec-Fetch-Site", "same-origin"}, 201},
		{"GET", []string{"Host", "other.test"}, 403},
		{"GET", []string{"Host", "localhost.other.test"}, 403},
		{"POST", []string{"Origin", "https://other.test"}, 403},
		{"POST", []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{"POST", []string{"Origin", "http://127.0.0.1:1", "Sec-Fetch-Site", "same-site"}, 403},
	} {
		if got := s.do(tc.method, "/api/sessions", "", tc.headers...); got.StatusCode != tc.status {
			t.Errorf("%s with %q: got %d, want %d", tc.method, tc.headers, got.StatusCode, tc.status)
		}
	}
}

func TestOnlyLoopbackIsBound(t *testing.T) {
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := web.Listen(t.Context(), addr, false); err == nil || !strings.Contains(err.Error(), "use a loopback address") {
			t.Errorf("%s: got %v", addr, err)
		}
	}
}

func TestEveryAnswerCarriesAStrictPolicy(t *testing.T) {
	s := newServer(t)
	for path, status := range map[string]int{"/": 200, "/healthz": 200, static.URL("js/dom.js"): 200, "/chats/nobody": 404} {
		a := s.do("GET", path, "")
		if policy := a.Header.Get("Content-Security-Policy"); a.StatusCode != status || !strings.Contains(policy, "default-src 'none'") ||
			strings.Contains(policy, "unsafe") {
			t.Errorf("%s: %d with the policy %q", path, a.StatusCode, policy)
		}
	}
}

func TestNoKeyOrEndpointGetsOut(t *testing.T) {
	s := newServer(t)
	s.create(onProvider+`, "strategy": "summary"`, "Hello.")
	leak := memtest.Refuse(http.StatusBadRequest, `{"error": {"message": "`+memtest.Key+` failed at `+s.provider.URL+`/v1"}}`)
	s.provider.Script(memtest.OnSummary(leak))
	seen := s.turn("Again.").Warning
	s.provider.Script(memtest.Always(leak))
	seen += s.submit("POST", "/chats/c/turns", "input", "Once more.").body
	for _, path := range []string{
		"/chats/c",
		"/chats/c?view=json",
		"/chats/c/calls",
		"/chats/c/calls/4",
		"/chats/c/calls/5",
		"/api/sessions/c",
	} {
		seen += s.do("GET", path, "").body
	}
	s.stop()
	database, err := os.ReadFile(s.db)
	must(t, err)

	for name, text := range map[string]string{"the answers": seen, "the database": string(database)} {
		if !strings.Contains(text, "[hidden] failed at") || strings.Contains(text, memtest.Key) ||
			strings.Contains(text, strings.TrimPrefix(s.provider.URL, "http://")) {
			t.Errorf("%s must hold the error without the key or the address", name)
		}
	}
}
