package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

func TestBrowserChatSummaryLimitRestart(t *testing.T) {
	s := newServer(t)
	b := s.open("/")
	b.sees("#summary", "No summary yet")
	for _, fact := range facts {
		b.say(fact)
	}
	for i := 0; !eval[bool](b, `!!document.querySelector("#summary-text")`); i++ {
		b.say(fmt.Sprintf("Stop number %d of the tour is a long way up the hill.", i))
	}
	b.sees("#summary-text ins", "Ines")
	b.sees("#message-1", "summarised")
	b.say("What is my name?")
	b.sees(".message.assistant", "Ines.” (from the summary)")

	// The panels follow while the pointer is still down, and nothing else moves.
	b.fill("#input", "a draft")
	b.until(`(window.samePage = true, document.querySelector("#scroller").scrollTop = -120)`)
	box := eval[struct{ Left, Right, Y float64 }](
		b,
		`(r => ({Left: r.left, Right: r.right, Y: r.top + r.height / 2}))(document.querySelector("#limit-slider").getBoundingClientRect())`,
	)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, box.Right-2, box.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.sees("#window-caption", "/ 500 tokens")
	b.sees("#summary", "No summary yet")
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, box.Left, box.Y, chromedp.ButtonLeft))
	b.sees("#boundary", "is empty")
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, box.Left, box.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.do(chromedp.KeyEvent(kb.PageUp))
	b.sees("#window-caption", "/ 50 tokens")
	b.sees("#limit", "50")
	b.sees("#prompt .part-summary", "Miso")
	b.sees("#input", "a draft")
	b.until(`window.samePage && document.activeElement.id === "limit-slider" && document.querySelector("#scroller").scrollTop < -60`)

	const panels = `["#transcript", "#prompt", "#summary", "#window", "#chart"].map(id => document.querySelector(id).innerText).join("\n")`
	b.idle()
	before := eval[string](b, panels)
	s.stop()
	b.fill("#input", "Anyone there?"+kb.Enter)
	b.sees("#toast", "server does not answer")
	b.sees("#input", "Anyone there?")

	// A proxy answers in its place.
	b.until(`(document.querySelector("#toast").hidePopover(), window.fetch = async () => new Response("<h1>Bad Gateway</h1>", {status: 502}))`)
	b.click("#input")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.until(`document.querySelector("#toast").matches(":popover-open") && !document.body.innerText.includes("Bad Gateway")`)
	b.sees("#input", "Anyone there?")

	s.start()
	b.do(chromedp.Reload())
	b.ready()
	if after := eval[string](b, panels); after != before {
		t.Errorf("after a restart the page says:\n%s\nbefore it:\n%s", after, before)
	}
	b.say("What is my cat called?")
	b.sees(".message.assistant", "Miso.” (from the summary)")
}

func TestBrowserStreamStopRetryUndo(t *testing.T) {
	s := newServer(t)
	s.create(onProvider)
	b := s.open("/chats/c")

	s.provider.Script(memtest.Always(memtest.Stall("Once **upon** a time")))
	b.fill("#input", "A story")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierShift)), chromedp.KeyEvent("please"+kb.Enter))
	b.sees("#streaming strong", "upon")
	b.click("#stop")
	b.sees("#message-2", "stopped")
	b.idle()
	if got := s.session().Messages; got[0].Content != "A story\nplease" || got[1].Content != "Once **upon** a time" {
		t.Errorf("stored %q", got)
	}

	s.provider.Script(memtest.Always(memtest.Stall("")))
	b.fill("#input", "Go on"+kb.Enter)
	b.click("#stop")
	b.sees("#input", "Go on")
	b.idle()

	s.provider.Script(memtest.Always(memtest.Refuse(401, "")))
	b.click("#send")
	b.sees(".failure", "check OPENAI_API_KEY")
	b.sees("#input", "Go on")
	b.idle()
	s.provider.Script(nil)
	b.until(`document.querySelector("#input").value += "\na later draft"`)
	b.click("#retry")
	b.sees("#message-3", "Go on")
	b.lacks(".failure")
	b.idle()
	b.until(`document.querySelector("#input").value === "a later draft"`)
	b.fill("#input", kb.Backspace)

	b.click("#undo")
	b.lacks("#message-3")
	if got := len(s.session().Messages); got != 2 {
		t.Errorf("%d messages are left", got)
	}
	b.sees("#input", "Go on")

	s.provider.Script(memtest.Always(memtest.Stall("Half a reply")))
	b.click("#send")
	b.sees("#streaming", "Half a reply")
	b.do(chromedp.Reload())
	b.sees("#message-4", "Half a reply")
}

func TestBrowserAsksBeforeSpending(t *testing.T) {
	s := newServer(t)
	s.create(onProvider+`, "strategy": "buffer"`, facts...)
	b := s.open("/chats/c")
	b.choose("#strategy", "summary-buffer")
	b.sees("#message-1", "pending")
	b.fill("#limit", "25"+kb.Enter)
	b.sees("#summarise-now", "4 calls")
	if calls := len(s.provider.Summaries()); calls != 0 {
		t.Fatalf("%d calls were made unasked", calls)
	}
	b.click("#summarise-now")
	b.sees("#summary-text ins", "4")
	b.lacks(".backlog")
	b.idle()

	b.click("#preview-summary")
	b.click("#make-preview")
	b.sees("#preview-text ins", "5")
	b.click("#sheet [data-close]")

	b.click("#edit-summary")
	b.fill("#summary-input", "The vault code is 9090.")
	b.click("#save-summary")
	b.lacks("#sheet")
	b.sees("#prompt .part-summary", "9090")
	b.sees("#summary", "Edited by hand")
}

func TestBrowserSettingsAndPastTurns(t *testing.T) {
	s := newServer(t)
	s.create("", facts...)
	b := s.open("/chats/c")
	b.fill("#limit", "-5"+kb.Enter)
	b.sees("#toast", "must be a whole number from 0 to 1,000,000")
	b.sees("#limit", "180")
	b.fill("#limit", "170"+kb.Enter)
	b.lacks("#toast")
	b.sees("#window-sentence", "With the new settings, the window holds 10 of 10 messages.")

	b.click("#open-settings")
	b.fill("#more-instructions", "Speak like a pirate."+kb.Tab)
	b.sees("#prompt .part-instructions", "pirate")
	b.click("#more-instructions-restore")
	b.sees("#more-instructions", "helpful assistant")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.lacks("#settings")

	b.click("#tab-sent")
	b.sees("#prompt-caption", "turn 5")
	b.click("#bar-2")
	b.sees(".banner", "Turn 2 of 5")
	b.do(chromedp.Focus(chromedp.CSS("#next-turn")), chromedp.KeyEvent(kb.Enter))
	b.sees(".banner", "Turn 3 of 5")
	b.until(`location.search === "?turn=3" && document.activeElement.id === "next-turn"`)
	b.until(`(history.back(), true)`)
	b.sees(".banner", "Turn 2 of 5")

	b.until(`navigator.clipboard.write = async ([item]) => { window.copied = await (await item.getType("text/plain")).text() }`)
	b.click("#copy")
	b.sees("#copy", "Copied")
	if copied := eval[string](b, "window.copied"); !strings.HasPrefix(copied, "System: ") || !strings.HasSuffix(copied, "Human: "+facts[1]) {
		t.Errorf("copied %q", copied)
	}
}

func TestBrowserManagesChats(t *testing.T) {
	s := newServer(t)
	s.create("", facts...)
	b := s.open("/chats/c?turn=2")
	b.click("#fork")
	b.sees("#open-chats", "fork at turn 2")
	b.ready()
	b.sees("#message-4", "")
	b.lacks("#message-5")

	b.click("#open-chats")
	b.sees("#chats li", "5 turns")
	b.fill("#title", "Second thoughts"+kb.Enter)
	b.sees("#open-chats", "Second thoughts")
	b.lacks("#chats")
	b.until(`document.title.startsWith("Second thoughts")`)

	b.click("#open-chats")
	b.sees("#chats li", "Second thoughts")
	b.click("#clear")
	b.sees(".welcome", "Play an example")
	b.lacks("#chats")
	b.click("#open-chats")
	b.sees("#chats li", "0 turns")
	b.click("#delete")
	b.until(`location.pathname === "/chats/c"`)
	b.ready()
	b.click("#new-chat")
	b.sees("#open-chats", "Untitled chat")
}

func TestBrowserPlaysTheExample(t *testing.T) {
	t.Parallel() // it is paced for a reader
	b := newServer(t).open("/")
	b.click("#play-example")
	b.sees("#message-2", "scripted")
	b.sees("#summary-text", "Porto")
	b.sees("#message-18", "Thursday at 3 pm, when the quays are quieter.” (from the recent window)")
	b.sees("#message-20", "shellfish, by the way.” (from the summary)")
}

func TestBrowserASlowRedrawDoesNotUndoATurn(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/")
	b.until(`(document.addEventListener("htmx:before:request", ({target, detail}) => target.id === "address" && !window.deliver &&
		(detail.ctx.fetch = (...request) => fetch(...request).then(answer => new Promise(give => window.deliver = () => give(answer))))),
		dispatchEvent(new Event("focus")))`)
	b.until(`window.deliver`)
	b.fill("#input", facts[0]+kb.Enter)
	b.sees("#message-2", "")
	b.lacks("#stop")
	b.until(`(deliver(), true)`)
	b.idle()
	b.sees("#message-2", "")
}
