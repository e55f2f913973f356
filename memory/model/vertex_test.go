package model_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"memplay/memory/memtest"
)

const gemini = "vertex:gemini-2.5-flash"

// newVertexServer points Vertex at a scripted provider, and a fixed Google login at a scripted
// token endpoint, whose calls it counts.
func newVertexServer(t *testing.T, issue func(n int32) http.HandlerFunc) (*memtest.Provider, *atomic.Int32) {
	var calls atomic.Int32
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := r.FormValue("refresh_token"); got != "refresh-secret" {
			t.Errorf("refreshed with %q", got)
		}
		issue(calls.Add(1))(w, r)
	}))
	t.Cleanup(tokens.Close)
	p := memtest.NewProvider(t)
	login := `{"type":"authorized_user","client_id":"id","client_secret":"client-secret","refresh_token":"refresh-secret",` +
		`"token_uri":"` + tokens.URL + `"}`
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", tempFile(t, []byte(login)))
	t.Setenv("GOOGLE_CLOUD_PROJECT", "secret-project")
	t.Setenv("VERTEX_BASE_URL", p.URL+"/v1")
	return p, &calls
}

// issueToken gives the first token a second to live, and the others an hour.
func issueToken(n int32) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		seconds := 3600
		if n == 1 {
			seconds = 1
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token":"secret-%d","expires_in":%d}`, n, seconds)
	}
}

func TestVertexRefreshesATokenOnlyAsItExpires(t *testing.T) {
	p, calls := newVertexServer(t, issueToken)
	_, m := offer(t, gemini, time.Minute)
	if calls.Load() != 0 {
		t.Error("fetched a token at start-up")
	}
	for i, token := range []string{"secret-1", "secret-2", "secret-2"} {
		p.Script(func(r memtest.Request) http.HandlerFunc {
			if r.Header.Get("Authorization") != "Bearer "+token {
				return memtest.Refuse(401, "")
			}
			return memtest.Say("Hi")
		})
		// Each call's context ends with it, and must not take the login along.
		ctx, cancel := context.WithCancel(t.Context())
		got, err := m.Reply(ctx, hello(memtest.Settings()), func(string) {})
		cancel()
		if err != nil || got.Text != "Hi" {
			t.Fatalf("call %d: got %q, %v", i, got.Text, err)
		}
	}
}

func TestWhatVertexIsSent(t *testing.T) {
	for spec, want := range map[string]string{gemini: "google/gemini-2.5-flash", "vertex:meta/llama": "meta/llama"} {
		p, _ := newVertexServer(t, issueToken)
		_, m := offer(t, spec, time.Minute)
		if _, err := greet(t, m, "top_k", "40"); err != nil {
			t.Fatal(err)
		}
		if sent := p.Requests()[0]; sent.Model != want || strings.Contains(string(sent.Body), "top_k") {
			t.Errorf("sent %s", sent.Body)
		}
	}
}

func TestVertexFailuresHoldNoToken(t *testing.T) {
	always := func(answer http.HandlerFunc) func(int32) http.HandlerFunc {
		return func(int32) http.HandlerFunc { return answer }
	}
	for name, tc := range map[string]struct {
		issue func(int32) http.HandlerFunc
		want  string
		calls int32
	}{
		"a denial": {issueToken, "([hidden] may not use [hidden]); check GOOGLE_CLOUD_PROJECT", 1},
		"a revoked login": {
			always(memtest.Refuse(400, `{"error":"invalid_grant","error_description":"refresh-secret"}`)),
			"had its Google credentials refused", 1,
		},
		"an outage": {always(memtest.Refuse(503, "refresh-secret")), "could not get an access token", 3},
	} {
		t.Run(name, func(t *testing.T) {
			p, calls := newVertexServer(t, tc.issue)
			p.Script(memtest.Always(memtest.Refuse(403, `[{"error":{"message":"secret-1 may not use secret-project"}}]`)))
			_, m := offer(t, gemini, time.Minute)
			_, err := greet(t, m)
			wantFailure(t, err, tc.want)
			if got := calls.Load(); got != tc.calls {
				t.Errorf("asked for %d tokens, want %d", got, tc.calls)
			}
		})
	}
}

func TestLoggingInToGoogleNeedsNoRestart(t *testing.T) {
	newVertexServer(t, issueToken)
	login := os.Getenv("GOOGLE_APPLICATION_CREDENTIALS")
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", login+"-secret-absent")
	_, m := offer(t, gemini, time.Minute)
	_, err := greet(t, m)
	wantFailure(t, err, "no usable Google credentials")

	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", login)
	if _, err := greet(t, m); err != nil {
		t.Error(err)
	}
}

func TestStoppingDoesNotWaitForAToken(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	newVertexServer(t, func(int32) http.HandlerFunc {
		return func(http.ResponseWriter, *http.Request) {
			stop()
			<-t.Context().Done()
		}
	})
	_, m := offer(t, gemini, 20*time.Second)
	start := time.Now()
	if _, err := m.Reply(ctx, hello(memtest.Settings()), func(string) {}); !errors.Is(err, context.Canceled) ||
		time.Since(start) > 10*time.Second {
		t.Errorf("got %v after %s", err, time.Since(start))
	}
}
