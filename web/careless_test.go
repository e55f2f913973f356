package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

func (s *server) wantChats(count int) {
	s.t.Helper()
	if got := s.page("/chats/c/menu").Find("li").Length(); got != count {
		s.t.Errorf("there are %d chats, want %d", got, count)
	}
}

func TestBrowserADoubleClickMakesOneChat(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create("", facts[0])
	b := s.open("/chats/c")
	b.doubleClick("#fork")
	b.sees("#open-chats", "fork")
	b.ready()
	s.wantChats(2)

	b.doubleClick("#new-chat")
	b.lacks("#message-1")
	b.ready()
	s.wantChats(3)

	b.until(`(sessionStorage.removeItem("lastClick"), true)`)
	b.follow("#new-chat", "#input")
	s.wantChats(3)
}

func TestBrowserRecallKeepsItsBudget(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"recall": 420`, facts...)
	b := s.open("/chats/c")
	b.click("#toggle-recall")
	b.sees(`#toggle-recall[aria-pressed="false"]`, "")
	b.reload()
	b.click("#toggle-recall")
	b.sees("#recall-caption", "420 tokens")
}

func TestBrowserAChosenTurnStaysWhileAJobRuns(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := s.open("/")
	b.click("#play-example")
	b.sees("#message-6", "")
	b.click("#message-2 .meta a")
	b.until(`location.search.includes("turn=1")`)
	b.idle()
	b.until(`document.querySelector("[data-turn]").dataset.turn === "1" && location.search.includes("turn=1")`)
}

func TestBrowserWhyDidItNotKnow(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"strategy": "window", "k": 1`)
	b := s.open("/chats/c")
	for _, text := range []string{"i'm sam", "i hate mushrooms", "whats my name"} {
		b.say(text)
	}
	b.sees("#message-6", "word matching found nothing")
	b.click("#why-3")
	b.sees("#why-verdict", "Memory did not send it")
	b.sees("#passages li", "Dropped at turn 2")
	b.audit("why did it not know")
	b.click("#passages button")
	b.lacks("#sheet")
	b.sees(".facts", "lost at turn 2")

	// A real model that has the fact in its prompt, and misses it.
	s.provider.Script(memtest.Always(memtest.Say("I have no idea.")))
	b.choose("#model", memtest.Talker)
	b.idle()
	b.fill("#k", "9"+kb.Enter)
	b.sees("#message-1", "in the window")
	b.say("do i like mushrooms")
	b.click("#why-4")
	b.sees("#why-verdict", "Memory kept it, and the model missed it")
}

func TestBrowserLargeTypeFits(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"limit": 45, "recall": 100, "entities": true`, facts...)
	b := s.open("/chats/c")
	b.click("#large-type")
	for _, size := range [][2]int64{{1024, 640}, {1280, 720}, {1366, 650}, {1920, 1080}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		b.until(fmt.Sprintf(`innerWidth === %d && document.documentElement.scrollWidth <= innerWidth`, size[0]))
		b.until(
			`document.querySelector("#scroller").clientHeight > 0.5 * innerHeight &&
				document.querySelector("#send").getBoundingClientRect().bottom < innerHeight`,
		)
		b.until(`[...document.querySelectorAll(".panel-head")].every(head => head.scrollWidth <= head.clientWidth)`)
	}
	b.fitsAPhone()
	b.until(`document.documentElement.style.fontSize = "22px"`)
	b.fitsAPhone()
}
