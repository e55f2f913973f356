package web_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// holdSummaries makes the provider wait with each summary until release.
func (s *server) holdSummaries() (release func()) {
	released := make(chan struct{})
	s.provider.Script(memtest.OnSummary(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			memtest.Say("A summary.")(w, r)
		case <-r.Context().Done():
		}
	}))
	return func() { close(released) }
}

func paidLab(t *testing.T) *server {
	s := newServer(t)
	s.create(`"strategy": "buffer", "summarizer": "`+memtest.Writer+`", "limit": 30`, facts[0], facts[1], facts[2])
	return s
}

func TestBrowserImportTakesWhatIsOnShow(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/")
	b.click("#open-import")
	const chats = `{"title": "Cats", "messages": [{"role": "user", "content": "Miso"}]}
{"title": "Dogs", "messages": [{"role": "user", "content": "Rex"}]}`
	b.upload(writeFile(t, "two.jsonl", chats))
	b.click(".picker label")
	b.fill("#import-filter", "dog")
	b.until(`!document.querySelector(".picker :checked")`)

	b.upload(writeFile(t, "broken.json", `{"messages": [`))
	b.sees("#import-outcome .failure", "")
	b.fill("#import-text", "User: Pasted words")
	b.click("#import-submit")
	b.sees("#imported", "Pasted words")
}

func TestBrowserADoubleClickRemovesOneFact(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create("", facts[0])
	for _, phrase := range []string{"one", "two", "three"} {
		s.submit("POST", "/chats/c/facts", "question", "Which?", "expect", phrase)
	}
	b := s.open("/chats/c")
	b.click("#edit-facts")
	b.click("#tracked button")
	b.sees("#sheet h3", "2 facts")
	b.until(`!document.querySelector("#tracked button").dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 2}))`)
	b.idle()
	b.sees("#sheet h3", "2 facts")
}

func TestBrowserALaneChangedDuringARunStaysChanged(t *testing.T) {
	t.Parallel()
	s := paidLab(t)
	release := s.holdSummaries()
	b := s.open("/chats/c/compare")
	b.click("#make-calls")
	b.sees("#running-stop", "")
	b.choose("#a-strategy", "none")
	b.until(`location.search.includes("none")`)
	release()
	b.lacks("#running-stop, #needs-calls")
	b.sees("#a-strategy", "none")
	b.sees("#lane-a .lost-at", "turn 1")

	b.until(`(history.back(), true)`)
	b.sees("#a-strategy", "buffer")
	b.ready()
	b.fill("#question", "Who am I?"+kb.Enter)
	b.sees("#a-answer", "")
	b.idle()
	b.fill("#question", kb.Backspace+kb.Enter)
	b.lacks("#a-answer")
}

func TestBrowserAPaidSweepOutlastsAChangeAndSaysWhenItIsCutOff(t *testing.T) {
	t.Parallel()
	s := paidLab(t)
	s.holdSummaries()
	b := s.open("/chats/c/tune")
	b.click("#make-calls")
	b.sees("#running .progress", "call")
	b.click("#what-to-try > summary")
	b.fill("#target", "50"+kb.Tab)
	b.sees("#plan-waits", "")
	b.sees("#running .progress", "call")
	b.lacks("#unfinished")
	s.stop()
	b.sees("#unfinished", "not tried")
	s.start()
}

func TestBrowserTuneSaysWhenTheServerDies(t *testing.T) {
	t.Parallel()
	s := paidLab(t)
	s.holdSummaries()
	dying := httptest.NewServer(s.router)
	defer dying.Close()
	s.addr = dying.Listener.Addr().String()
	b := s.open("/chats/c/tune")
	b.click("#make-calls")
	b.sees("#running .progress", "call")
	dying.CloseClientConnections()
	b.sees("#toast-text", "")
	b.lacks("#running .progress")
	b.sees("#unfinished", "not tried")
}

func TestBrowserThePriceTableFitsAPhone(t *testing.T) {
	t.Parallel()
	b := paidLab(t).open("/chats/c/compare")
	b.do(chromedp.EmulateViewport(360, 700))
	b.click("#open-prices")
	b.sees(".prices", "")
	b.until(`(e => e.scrollWidth <= e.clientWidth)(document.querySelector("#sheet .panel-body"))`)
}

func TestALaneThatLacksAnAnswerShowsNoTotal(t *testing.T) {
	s := paidLab(t)
	// The chat folds all three turns in one call, which a replay finds in the cache only at its end.
	s.submit("PATCH", "/chats/c/settings", "strategy", "summary")
	s.turn("One more.")
	page := s.do("GET", "/chats/c/compare?a.strategy=buffer&b.strategy=summary&b.summarizer="+memtest.Writer, "").body
	if !strings.Contains(page, `id="a-tokens"`) || strings.Contains(page, `id="b-tokens"`) || !strings.Contains(page, `id="needs-calls"`) {
		t.Errorf("got %s", page)
	}
}

func TestPaidAnswersAreThereAfterARestart(t *testing.T) {
	s := newServer(t)
	s.create(onProvider, facts[0])
	s.submit("POST", "/chats/c/facts", "question", "Who am I?", "expect", "Ines")
	s.submit("POST", "/chats/c/facts/answers")
	s.stop()
	s.start()
	if sheet := s.submit("GET", "/chats/c/facts/answers").body; !strings.Contains(sheet, "Reply 2.") || len(s.provider.Requests()) != 2 {
		t.Errorf("after %d calls, got %s", len(s.provider.Requests()), sheet)
	}
}

func TestAskingSpendsNoMoreThanThePageAnnounced(t *testing.T) {
	s := newServer(t)
	s.create(onProvider, facts[0])
	s.submit("POST", "/chats/c/facts", "question", "Who am I?", "expect", "Ines")
	lanes := "?a.strategy=buffer&a.model=" + memtest.Talker + "&b.strategy=none"
	for _, path := range []string{"/facts/answers", "/compare/run"} {
		body := s.submit("POST", "/chats/c"+path, "most_calls", "0", "lanes", lanes, "q", "Who?").body
		if !strings.Contains(body, "so nothing was asked") || len(s.provider.Requests()) != 1 {
			t.Errorf("%s made %d calls: %s", path, len(s.provider.Requests())-1, body)
		}
	}
	for range 2 {
		body := s.submit("POST", "/chats/c/compare/run", "most_calls", "1", "lanes", lanes, "q", "Who?").body
		if !strings.Contains(body, "Reply 2.") || len(s.provider.Requests()) != 2 {
			t.Errorf("after %d calls, got %s", len(s.provider.Requests()), body)
		}
	}
}
