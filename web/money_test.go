package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"memplay/memory/lab"
	"memplay/memory/memtest"
)

func TestAnImportedLogOpensAsRecordedAndCanGoOn(t *testing.T) {
	s := newServer(t)
	imported := call[session](s, http.StatusCreated, "POST", "/api/import", memtest.AgentRun{Calls: 6, CallsPerTurn: 2, CompactsAt: 3}.ClaudeCodeLog())
	page, api := "/chats/"+imported.ID, "/api/sessions/"+imported.ID
	wantCompacted := func(when, page string) {
		t.Helper()
		shown := s.page(page)
		if shown.Find("#strategy [selected]").Text() != "As recorded" || shown.Find("#summary-text").Text() != memtest.AgentSummary {
			t.Errorf("%s, the page says %s", when, shown.Find("main").Text())
		}
	}
	wantCompacted("after the import", page)
	wantCompacted("in a fork", s.submit("POST", page+"/fork", "turn", "2").Header.Get("HX-Redirect"))

	turn := call[lab.TurnJSON](s, http.StatusOK, "POST", api+"/turns", `{"input": "What have we been reading?"}`)
	if !strings.Contains(turn.Prompt.Text, memtest.AgentSummary) || strings.Contains(turn.Prompt.Text, "Fix the parser") {
		t.Errorf("the next prompt is %s", turn.Prompt.Text)
	}
	s.submit("POST", page+"/undo", "turn", "4")
	s.submit("PATCH", page+"/settings", "strategy", "buffer")
	wantText(t, s.page(page), "#prompt", "Fix the parser")
	s.submit("PATCH", page+"/settings", "strategy", "recorded")
	s.stop()
	s.start()
	wantCompacted("after a restart", page)

	s.create("", facts[0])
	if a := s.do("PATCH", "/api/sessions/c", `{"settings": {"strategy": "recorded"}}`); a.StatusCode != http.StatusBadRequest {
		t.Errorf("a chat with no recording took that strategy: %d", a.StatusCode)
	}
}

func TestAWatchedChatHasOneRealBillOnEveryPage(t *testing.T) {
	t.Parallel()
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"role": "assistant", "content": "Noted."}}], "usage": {"prompt_tokens": 400, "completion_tokens": 100}}`)
	}))
	const first = "s:Help. | u:My code is 4172. | a:Noted."
	s.play("", first)
	s.play("", first+" | u:I like tea. | a:Noted.")
	s.play("", "s:Name chats. | u:My code is 4172. | a:Noted. | u:Give this chat a title | a:Noted.")
	c := s.onlyChat()
	const bill = "$0.00600" // three calls, each of 400 tokens at $2.50 and 100 at $10
	s.pageHas("/chats/"+c.ID+"/calls", bill)
	s.pageHas("/chats/"+c.ID+"/compare", "the real bill was "+bill)
	if tuned := s.submit("POST", "/chats/"+c.ID+"/tune").body; !strings.Contains(tuned, "the real bill was "+bill) {
		t.Errorf("Tune says %s", tuned)
	}
	if answer := c.Memory.Transcript[1]; answer.Time.IsZero() {
		t.Errorf("the watcher kept no time: %+v", answer)
	}
}

func TestBrowserGoesFromTheVerdictToACacheMiss(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	log := memtest.AgentRun{Calls: 12, CompactsAt: 9, Pauses: map[int]time.Duration{5: time.Hour}}.ClaudeCodeLog()
	b := s.open("/chats/" + call[session](s, http.StatusCreated, "POST", "/api/import", log).ID + "/tune")
	b.sees("#best", "")
	b.idle()
	b.lacks("#plan input")
	b.sees("#cost-notes", "the real bill was")
	b.sees("#money", "Not in the file")
	b.sees("#floor", "no memory policy can remove")
	b.click("#misses-expired summary")
	b.sees("#misses-expired", "It came 60 minutes after")
	b.click("#misses-changed summary")
	b.audit("the misses")
	b.click("#misses-changed button")
	b.sees("#miss-before", "Fix the parser")
	b.sees("#miss-after", memtest.AgentSummary)
	b.audit("a miss")
	b.fitsAPhone()
	b.follow("#open-as-chat", "#prompt-caption")
	b.sees("#prompt-caption", "request 9")
}
