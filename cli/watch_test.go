package cli_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/memtest/watchtest"
)

func TestWatchingIsRefusedWhereOthersCouldRead(t *testing.T) {
	const upstream = "http://127.0.0.1:9"
	for want, flags := range map[string][]string{
		"with --workshop":       {"--watch", upstream, "--workshop"},
		"with --public-url":     {"--watch", upstream, "--public-url", "https://play.test"},
		"needs a loopback":      {"--watch", upstream, "--addr", ":0"},
		"with its scheme":       {"--watch", "api.provider.test"},
		"no password, query":    {"--watch", upstream + "?key=secret"},
		"memplay's own address": {"--watch", "http://localhost:9/watch", "--addr", "127.0.0.1:9"},
	} {
		r := run(t, noVariables, "", append([]string{"serve", "--no-open", "--db", filepath.Join(t.TempDir(), "db")}, flags...)...)
		if r.code != 2 || !strings.Contains(r.stderr, want) || strings.Contains(r.stderr, "secret") {
			t.Errorf("%v: got %+v", flags, r)
		}
	}
}

func TestWatchingPrintsALineThatWorks(t *testing.T) {
	for _, path := range []string{"", "/v1/"} {
		server := startServer(t, memtest.NewProvider(t), filepath.Join(t.TempDir(), "db"), "--watch", watchtest.Start(t).URL+path)
		_, line, _ := strings.Cut(server.greeting, "OPENAI_BASE_URL="+server.url)
		base, _, _ := strings.Cut(line, "\n")
		const body = `{"messages": [{"role": "user", "content": "Is anyone there?"}]}`
		if _, err := server.post(t.Context(), http.DefaultClient, "", base+"/chat/completions", body); err != nil {
			t.Fatal(err)
		}
		listed, err := server.send(t.Context(), http.DefaultClient, "", http.MethodGet, "/api/sessions", "")
		versions := strings.Count(path+base, "/v1")
		if err != nil || versions != 1 || !strings.Contains(string(listed), "Is anyone there?") || !strings.Contains(server.greeting, "stored") {
			t.Errorf("it printed\n%s\nand listed %s (%v)", server.greeting, listed, err)
		}
	}
}
