package web_test

import (
	"context"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/static"
)

func TestAFailingProviderIsNamedAndCostsNoTurn(t *testing.T) {
	s := newServer(t)
	s.stop()
	var err error
	s.models, err = model.NewCatalog([]string{memtest.Talker}, model.Config{Getenv: s.provider.Getenv, Timeout: time.Second})
	must(t, err)
	s.start()
	s.create(onProvider, facts[0])
	for _, tc := range []struct {
		fault http.HandlerFunc
		want  string
	}{
		{memtest.Stall(""), "--timeout"},
		{memtest.Stream(memtest.Delta("Once upon")), "broke off"},
		{memtest.Refuse(http.StatusTooManyRequests, ""), "429"},
		{memtest.Stream("<html>Sign in</html>"), "empty or unreadable"},
		{memtest.Stream(), "empty or unreadable"},
	} {
		s.provider.Script(memtest.Always(tc.fault))
		stream := s.submit("POST", "/chats/c/turns", "input", "Hello.").body
		_, failure, _ := strings.Cut(stream, `class="failure"`)
		if !strings.Contains(failure, tc.want) || !strings.Contains(failure, `id="retry"`) || strings.Contains(stream, "event: saved") ||
			len(s.session().Messages) != 2 {
			t.Errorf("want %q, got %.300s", tc.want, failure)
		}
	}
}

func TestABrowserThatLeavesKeepsTheReplySoFar(t *testing.T) {
	s := newServer(t)
	s.create(onProvider)
	s.provider.Script(memtest.Always(memtest.Stall("Once upon")))
	open, leave := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(open, http.MethodPost, "http://"+s.addr+"/chats/c/turns?input=Go", nil)
	must(t, err)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // Listen does
	memtest.Listen(t, response, err).Until("Once upon")
	leave()

	s.provider.Script(nil)
	s.turn("Again.")
	wantText(t, s.page("/chats/c"), "#message-2", "Once upon", "#message-2 .meta", "stopped")
}

func TestTheFirstLoadIsSmall(t *testing.T) {
	s := newServer(t)
	s.create("")
	// Modules that others import are not in the page, so this takes every asset that there is.
	size := len(s.do("GET", "/chats/c", "", "Accept-Encoding", "gzip").body)
	must(t, fs.WalkDir(static.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			size += len(s.do("GET", static.URL(name), "", "Accept-Encoding", "gzip").body)
		}
		return err
	}))
	t.Logf("%d bytes", size)
	if size > 150_000 || size < 20_000 {
		t.Error("that is not between 20 and 150 KB")
	}
}
