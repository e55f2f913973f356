package cli_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memplay/cli"
	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

// TestMain lets the test binary stand in for memplay, so that there is a process to kill.
func TestMain(m *testing.M) {
	if os.Getenv("MEMPLAY_TEST_AS_MAIN") != "" {
		os.Exit(cli.Run(cli.UntilSignal(), os.Args[1:], cli.Env{Getenv: os.Getenv, Stdout: os.Stdout, Stderr: os.Stderr}))
	}
	m.Run()
}

type process struct {
	*exec.Cmd
	url string
	// greeting is what it printed as it started.
	greeting string
}

func startServer(t testing.TB, p *memtest.Provider, db string, flags ...string) process {
	t.Helper()
	return startProgram(t, os.Args[0], p, db, flags...)
}

func startProgram(t testing.TB, program string, p *memtest.Provider, db string, flags ...string) process {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, append([]string{"--addr", "127.0.0.1:0", "--db", db, "--no-open"}, flags...)...)
	cmd.Env = []string{"MEMPLAY_TEST_AS_MAIN=1", "MEMPLAY_MODEL=" + memtest.Talker, "OPENAI_BASE_URL=" + p.URL + "/v1",
		"CASSANDRA_USERNAME=" + os.Getenv("CASSANDRA_USERNAME"), "CASSANDRA_PASSWORD=" + os.Getenv("CASSANDRA_PASSWORD")}
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it ends by being killed
	var greeting string
	for lines := bufio.NewScanner(stdout); !strings.Contains(greeting, "Ctrl+C") && lines.Scan(); {
		greeting += lines.Text() + "\n"
	}
	first, _, _ := strings.Cut(greeting, "\n")
	return process{cmd, strings.TrimPrefix(first, "Memory Playground is at "), greeting}
}

type reply struct {
	Settings memory.Settings
	Messages []conversation.ChatMessage
	Memory   lab.MemoryJSON
}

func (p process) try(t *testing.T, method, path, body string) (r reply, err error) {
	request, _ := http.NewRequestWithContext(t.Context(), method, p.url+"/api/sessions"+path, strings.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return r, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&r)
	return r, err
}

func (p process) do(t *testing.T, method, path, body string) reply {
	t.Helper()
	r, err := p.try(t, method, path, body)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (p process) page(t *testing.T, path string) string {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, p.url+path, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestAnsweredTurnsSurviveAKill(t *testing.T) {
	provider, db := memtest.NewProvider(t), filepath.Join(t.TempDir(), "chats.db")
	server := startServer(t, provider, db, "--limit", "30")
	server.do(t, "POST", "", `{"id": "c", "settings": {"evict": "exchange"}}`)
	server.do(t, "POST", "/c/turns", `{"input": "The first fact is here."}`)
	server.do(t, "POST", "/c/turns", `{"input": "The second fact is here."}`)

	// The third turn is killed between its reply and its summary.
	provider.Script(memtest.OnSummary(func(http.ResponseWriter, *http.Request) { _ = server.Process.Kill() }))
	if _, err := server.try(t, "POST", "/c/turns", `{"input": "The third fact is here."}`); err == nil {
		t.Fatal("the server outlived the kill")
	}

	provider.Script(nil)
	restarted := startServer(t, provider, db)
	got := restarted.do(t, "GET", "/c", "")
	m := got.Memory
	verify.Equal(t, len(got.Messages), 6)
	verify.Equal(t, m.Summary, "Summary 1.")
	verify.Equal(t, m.PendingMessages, 2)
	verify.Equal(t, got.Settings.Limit, 30)
	verify.Equal(t, got.Settings.Evict, memory.EvictExchange)
	if bill := restarted.page(t, "/chats/c/calls"); strings.Count(bill, "Summary, no answer recorded") != 1 {
		t.Errorf("the bill should have the one call that the kill cut off:\n%s", bill)
	}
	if m := restarted.do(t, "POST", "/c/turns", `{"input": "The fourth fact is here."}`).Memory; m.SummarizedMessages != 6 ||
		m.PendingMessages != 0 {
		t.Errorf("one turn later: %+v", m)
	}
}
