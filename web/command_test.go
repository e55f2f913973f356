//go:build unix

package web_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memplay/memory/command"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
)

// offerCommand restarts the server with a command that hides a name. It returns a count of the requests that the command has had.
func (s *server) offerCommand() (requests func() int) {
	log := filepath.Join(s.t.TempDir(), "requests")
	script := writeFile(s.t, "hide.sh", `while IFS= read -r line; do
		echo >>"$1"
		case $line in *crash*) echo "it went wrong" >&2; exit 1;; esac
		printf '%s\n' "$line" | sed 's/Braga, in Portugal/Braga, in hiding/'
	done`)
	runner, err := command.New(command.Config{Line: "sh " + script + " " + log, Workers: 1, Timeout: time.Minute, Stderr: os.Stderr})
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, runner.Close(context.Background())) })
	s.models, err = model.NewCatalog(nil, model.Config{Getenv: func(string) string { return "" }, Command: runner})
	must(s.t, err)
	s.stop()
	s.start()
	return func() int {
		text, _ := os.ReadFile(log) // there is none before the first request
		return len(text)
	}
}

func TestACommandsPromptsAreKeptAndNoPageRunsItAgain(t *testing.T) {
	s := newServer(t)
	verify.Equal(t, s.do("POST", "/api/sessions", `{"settings": {"strategy": "command"}}`).StatusCode, http.StatusBadRequest)
	withoutCommand := s.models
	requests := s.offerCommand()
	verify.Equal(t, s.do("POST", "/api/sessions", `{"settings": {"memory_command": "true"}}`).StatusCode, http.StatusBadRequest)
	s.create(`"strategy": "command"`, "I have lived in Braga, in Portugal.")
	verify.Equal(t, strings.Contains(s.turn("Where do I live?").Prompt.Text, "in hiding"), true)
	for _, path := range []string{"/chats/c", "/chats/c?turn=1", "/chats/c/calls", "/api/sessions/c"} {
		s.page(path)
	}
	verify.Equal(t, requests(), 2)

	failed := s.do("POST", "/api/sessions/c/turns", `{"input": "Now crash."}`)
	if failed.StatusCode != http.StatusBadGateway || !strings.Contains(failed.body, "it went wrong") {
		t.Errorf("got %d %s", failed.StatusCode, failed.body)
	}
	verify.Equal(t, s.turn("Are you back?").Turn, 3)

	s.stop()
	s.models = withoutCommand
	s.start()
	wantText(t, s.page("/chats/c"), "#prompt", "in hiding", "body", "Start memplay with --memory-command")
}

func TestBrowserShowsWhatACommandRewrote(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	requests := s.offerCommand()
	s.create(`"strategy": "command"`, "I have lived in Braga, in Portugal.")
	b := s.open("/chats/c")
	b.say("where do i live")
	b.sees("#prompt", "in hiding")
	b.audit("a command's prompt")
	b.follow("#to-compare", "#lanes")
	b.sees("#lanes", "Your command")
	b.idle()
	before := requests()
	b.reload()
	b.sees("#lanes", "Your command")
	b.idle()
	verify.Equal(t, requests(), before)
	b.fitsAPhone()
}
