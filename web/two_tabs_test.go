package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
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
