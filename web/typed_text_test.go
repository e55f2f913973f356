package web_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

// sendToASlowModel returns once the page is waiting for a reply that never starts.
func (b *tab) sendToASlowModel(s *server, text string) {
	b.t.Helper()
	s.provider.Script(memtest.Always(memtest.Stall("")))
	b.fill("#input", text+kb.Enter)
	b.sees("#streaming", "Waiting")
	b.holds("")
}

func (s *server) wantMessages(count int) {
	s.t.Helper()
	if got := s.session().Messages; len(got) != count {
		s.t.Errorf("want %d messages, got %.300q", count, got)
	}
}

func TestBrowserLeavingMidTurnReturnsTheMessage(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(onProvider, facts[0])
	b := s.open("/chats/c")
	for way, leave := range map[string]func(){
		"reload":   b.reload,
		"new chat": func() { b.follow("#new-chat", "#input") },
		"fork":     func() { b.follow("#fork", "#input") },
		"compare":  func() { b.follow("#to-compare", "#lanes"); b.follow("#to-playground", "#input") },
	} {
		b.visit("http://" + s.addr + "/chats/c")
		b.sendToASlowModel(s, "left by "+way)
		leave()
		b.holds("left by " + way)
		s.wantMessages(2)
	}

	b.visit("http://" + s.addr + "/chats/c")
	b.fill("#input", kb.Backspace)
	closed := b.secondTab()
	closed.sendToASlowModel(s, "the tab was closed")
	closed.close()
	b.reload()
	b.holds("the tab was closed")
}

func TestBrowserACutNetworkStoresATurnOnce(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(onProvider)

	// While the network is cut, requests arrive and answers do not.
	var isCut atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.addr})
	network := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isCut.Load() {
			proxy.ServeHTTP(w, r)
			return
		}
		proxy.ServeHTTP(httptest.NewRecorder(), r.WithContext(context.WithoutCancel(r.Context())))
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(network.Close)
	b := s.open("/chats/c")
	b.visit(network.URL + "/chats/c")

	isCut.Store(true)
	b.fill("#input", "only once"+kb.Enter)
	b.sees("#toast", "server does not answer")
	b.holds("only once")
	b.idle()
	isCut.Store(false)
	b.say("only once")
	b.holds("")
	s.wantMessages(2)

	isCut.Store(true)
	b.fill("#input", "and again"+kb.Enter)
	b.sees("#toast", "server does not answer")
	b.holds("and again")
	isCut.Store(false)
	b.reload()
	b.sees("#message-3", "and again")
	b.holds("")
	s.wantMessages(4)
}

func TestBrowserUndoLosesNoText(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	long := strings.Repeat("word ", 8000) + "end"
	s.create(`"model": "openai:talker", "strategy": "buffer"`, long, "first", "second")
	b := s.open("/chats/c")

	b.fill("#input", "a draft")
	b.click("#undo")
	b.holds("second\na draft")
	b.idle()
	b.click("#undo")
	b.holds("first\nsecond\na draft")
	b.idle()
	b.fill("#input", kb.Backspace)
	b.click("#undo")
	b.holds(long)

	b.say("kept")
	b.sendToASlowModel(s, "before any reply")
	b.click("#undo")
	b.holds("before any reply")
	b.idle()
	s.wantMessages(2)

	s.provider.Script(memtest.Always(memtest.Stall("Half a reply")))
	b.fill("#input", "during the reply"+kb.Enter)
	b.sees("#streaming", "Half a reply")
	b.click("#undo")
	b.holds("during the reply")
	b.idle()
	s.wantMessages(2)
}

func TestBrowserAPreviewThatHangsCanBeStoppedAndBlocksNothing(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"model": "openai:talker"`, facts[0])
	s.provider.Script(memtest.OnSummary(memtest.Stall("")))
	b := s.open("/chats/c")
	b.click("#preview-summary")
	b.click("#make-preview")
	b.sees("#previewing", "Waiting for the model")

	s.turn(facts[1])
	b.click("#previewing-stop")
	b.lacks("#previewing-stop")
	b.closeSheet()
	b.click("#open-bill")
	b.sees(".bill", "Summary, stopped")
}

func TestBrowserUnsavedTextOutlastsAReload(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"strategy": "summary"`, facts[0])
	b := s.open("/chats/c")
	b.click("#edit-summary")
	b.fill("#summary-input", "Half an edit")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.reload()
	b.click("#edit-summary")
	b.sees("#summary-input", "Half an edit")
}

func TestAMessageIDMakesATurnSafeToRepeat(t *testing.T) {
	s := newServer(t)
	s.create(onProvider)
	const path, body = "/api/sessions/c/turns", `{"input": "Hello", "message_id": "m1"}`
	first := s.do("POST", path, body)
	s.turn("Something else")
	if again := s.do("POST", path, body); again.body != first.body {
		t.Errorf("first %s, then %s", first.body, again.body)
	}
	if a := s.do("POST", path, `{"input": "Other", "message_id": "m1"}`); a.StatusCode != http.StatusBadRequest ||
		!strings.Contains(a.body, "turn 1") {
		t.Errorf("another text with the same id got %d %s", a.StatusCode, a.body)
	}
	s.wantMessages(4)
}
