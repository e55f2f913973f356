package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

// twoWindows opens a chat twice. They are side by side, so neither is redrawn by coming to the front.
func (s *server) twoWindows() (first, second *tab) {
	s.t.Helper()
	return s.open("/chats/c"), s.open("/chats/c")
}

func TestBrowserAStaleSummaryEditIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"strategy": "summary"`, facts[0])
	first, second := s.twoWindows()
	second.click("#edit-summary")
	second.fill("#summary-input", "From the second tab.")
	first.click("#edit-summary")
	first.fill("#summary-input", "From the first tab.")
	first.click("#save-summary")
	first.lacks("#sheet")

	second.click("#save-summary")
	second.sees("#summary-conflict", "From the first tab.")
	second.sees("#summary-input", "From the second tab.")
	if got := s.session().Memory.Summary; got != "From the first tab." {
		t.Errorf("the summary is %q", got)
	}
	second.idle()
	second.click("#save-summary")
	second.sees("#prompt .part-summary", "From the second tab.")
}

func TestBrowserUndoRemovesOnlyATurnThatItShowed(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create("", facts[0], facts[1])
	first, second := s.twoWindows()
	first.click("#undo")
	first.holds(facts[1])
	first.idle()
	first.say("Another second turn.")

	second.click("#undo")
	second.sees("#toast", "nothing was done")
	second.sees("#message-3", "Another second turn.")
	s.wantMessages(4)
}

func TestBrowserASettingChangesOnlyItself(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create("", facts[0])
	first, second := s.twoWindows()
	second.click("#open-settings")
	first.click("#open-settings")
	first.fill("#more-instructions", "Speak like a pirate.")
	first.click("#more-instructions-save")
	first.sees("#prompt", "pirate")

	second.fill("#more-reset_every", "7"+kb.Enter)
	second.sees("#prompt", "pirate")
	second.sees("#more-instructions", "pirate")
	if got := s.session().Settings; got.Instructions != "Speak like a pirate." || got.ResetEvery != 7 {
		t.Errorf("got %+v", got)
	}

	first.fill("#more-instructions", "Speak like a poet.")
	first.do(chromedp.KeyEvent(kb.Tab))
	first.sees("#prompt", "poet")
	second.fill("#more-instructions", "Be brief.")
	second.do(chromedp.KeyEvent(kb.Tab))
	second.sees("#more-instructions-conflict", "poet")
	second.sees("#more-instructions", "Be brief.")
	second.idle()
	second.click("#more-instructions-save")
	second.sees("#prompt", "Be brief.")
}

func TestBrowserTheMenuOfADeletedChatListsTheOthers(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create("", facts[0])
	s.do("POST", "/api/sessions", `{"id": "other"}`)
	b := s.open("/chats/c")
	s.do("DELETE", "/api/sessions/c", "")
	b.click("#open-chats")
	b.sees("#chat-gone", "deleted")
	b.follow("#chats li a", "#input")
}

func TestBrowserNothingDestroysAnEditThatItsPageDidNotShow(t *testing.T) {
	t.Parallel()
	for _, clicks := range [][]string{{"#undo"}, {"#open-chats", "#clear"}, {"#open-chats", "#delete"}} {
		s := newServer(t)
		s.create(`"strategy": "summary"`, facts[0])
		stale := s.open("/chats/c")
		// A page that polls is not drawn again when it gets the focus, so this one stays as it is.
		stale.until(`document.body.appendChild(document.createElement("i")).toggleAttribute("data-poll")`)
		stale.idle()
		s.submit("PUT", "/chats/c/summary/edit", "text", "Written by hand.", "covers", "2")
		for _, selector := range clicks {
			stale.click(selector)
		}
		stale.sees("body", "changed since this page was drawn")
		wantText(t, s.page("/chats/c"), "body", "Written by hand.")
	}
}

func TestBrowserStartingALessonAgainSparesWhatItsPageDidNotShow(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	lesson := s.submit("POST", "/lessons/last-k").Header.Get("HX-Redirect")
	stale := s.open(lesson)
	stale.until(`document.body.appendChild(document.createElement("i")).toggleAttribute("data-poll")`)
	stale.idle()
	s.submit("PATCH", lesson+"/settings", "instructions", "Written in another tab.")
	stale.click("#start-again")
	stale.sees("body", "changed since this page was drawn")
	wantText(t, s.page(lesson), "#settings", "Written in another tab.")
}

func TestBrowserAnUndoneMessageStaysWithItsChat(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"strategy": "buffer"`, "My PIN is 4321.")
	b := s.open("/chats/c")
	b.click("#undo")
	b.until(`document.getElementById("input").value === "My PIN is 4321."`)
	other := s.submit("POST", "/chats").Header.Get("HX-Redirect")
	b.visit("http://" + s.addr + other)
	b.until(`document.getElementById("input").value === ""`)
	b.visit("http://" + s.addr + "/chats/c")
	b.until(`document.getElementById("input").value === "My PIN is 4321."`)
}

func TestBrowserAnOldDraftDoesNotStandInForANewerSummary(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"strategy": "summary"`, facts[0])
	b := s.open("/chats/c")
	b.click("#edit-summary")
	b.fill("#summary-input", "Abandoned.")
	b.closeSheet()
	b.say("My cat is called Miso.")
	b.click("#edit-summary")
	b.sees("#summary-input", "Miso")
	b.click(".old-draft")
	b.sees("#summary-input", "Abandoned.")
}

func TestNothingDestroysATurnThatEndsWhileItWaits(t *testing.T) {
	for _, route := range [][2]string{{"POST", "/chats/c/clear"}, {"DELETE", "/chats/c"}} {
		s := newServer(t)
		s.create(`"strategy": "buffer", "model": "`+memtest.Talker+`"`, facts[0])
		page := s.page("/chats/c")
		seen := page.Find(map[string]string{"POST": "#seen-contents", "DELETE": "#seen-whole"}[route[0]]).AttrOr("value", "")
		destroyed := make(chan int)
		s.provider.Script(memtest.Always(func(w http.ResponseWriter, r *http.Request) {
			go func() { destroyed <- s.submit(route[0], route[1]+"?seen="+seen).StatusCode }()
			time.Sleep(100 * time.Millisecond) // for it to pass the first check; if it is slower, that check refuses it
			memtest.Say("Noted.")(w, r)
		}))
		s.do("POST", "/api/sessions/c/turns", `{"input": "Said through the API."}`)
		if status := <-destroyed; status != http.StatusConflict {
			t.Errorf("%s: got the status %d", route[1], status)
		}
		wantText(t, s.page("/chats/c"), "#transcript", "Said through the API.")
	}
}
