package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

// restart stops the server, starts it again and reloads the page.
func (b *tab) restart(s *server) {
	b.t.Helper()
	b.idle()
	s.stop()
	s.start()
	b.reload()
}

func TestBrowserVector(t *testing.T) {
	s := newServer(t)
	s.create("", facts...)
	b := s.open("/chats/c")
	b.choose("#strategy", "vector")
	b.sees("#recall-sentence", "keyword matching")
	b.fill("#limit", "25"+kb.Enter)
	b.sees("#recall-caption", "25 tokens")
	b.say("What is my budget?")
	b.sees("#message-12", "700 euros.” (from a recalled exchange)")
	b.sees("#prompt .part-recall", "700 euros")
	b.sees("#recall .chosen", "turn 3")
	b.sees("#recall li:not(.chosen)", "no room")
	b.sees("#message-5", "recalled for turn 6")
	b.sees("#message-1", "can be recalled")

	b.click("#open-settings")
	b.choose("#more-embedder", memtest.Embedder)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.idle()
	b.say("Tell me about the feline.")
	b.restart(s)
	b.sees("#recall .chosen", "Miso")
	b.sees("#recall .chosen", "cosine 1.00")
	b.click("#open-bill")
	b.sees(".bill", "Embedding")
}

func TestBrowserEntities(t *testing.T) {
	s := newServer(t)
	s.create(`"k": 1`)
	b := s.open("/chats/c")
	b.choose("#strategy", "entity")
	b.sees("#notes", "No notes yet")
	for _, text := range []string{
		"Ana lives in Rome.",
		"Ana now lives in Oslo.",
		"Tom is a pilot.",
		"Lovely weather.",
		"Where does Ana live?",
	} {
		b.say(text)
	}
	b.restart(s)
	b.sees("#message-10", "Oslo.” (from the entity notes)")
	b.sees("#prompt .part-notes", "Ana: Ana now lives in Oslo.")
	b.sees("#notes li:not(.chosen)", "Tom")
	b.click("#notes .chosen summary")
	b.sees("#notes .chosen details p", "Turn 1: Ana lives in Rome.")
	b.click("#open-bill")
	b.sees(".bill", "Notes")
}

func TestBrowserCombined(t *testing.T) {
	s := newServer(t)
	s.create(`"limit": 40`, facts...)
	b := s.open("/chats/c")
	b.click("#toggle-recall")
	b.sees("#recall", "budget 150")
	b.click("#toggle-entities")
	b.sees("#notes", "Braga")
	b.say("Do I live in Braga?")
	b.restart(s)
	for _, part := range []string{"summary", "notes", "recall"} {
		b.sees("#prompt .part-"+part, "Braga")
	}
	b.click("#jump-window")
	b.until(
		`document.querySelector("#prompt .part.part-window").getBoundingClientRect().top <
			document.querySelector("#prompt").getBoundingClientRect().bottom - 60`,
	)
	b.click("#toggle-recall")
	b.lacks("#recall")
}

func TestBrowserInlineSummary(t *testing.T) {
	s := newServer(t)
	s.create(onProvider+`, "strategy": "inline-summary", "k": 1`, facts[0])
	b := s.open("/chats/c")
	b.say(facts[1])
	b.sees("#summary .backlog", "stays in the window")
	b.sees("#message-3", "in the window")

	s.provider.Script(
		memtest.Always(memtest.Say("```json\n", `{"answer": "A fine budget.", "summary": "Ines of Braga`+"\n"+`has 700."}`, "\n```")),
	)
	b.say(facts[2])
	b.restart(s)
	b.sees("#message-6 .markdown", "A fine budget.")
	b.sees("#prompt .part-inline", "JSON")
	b.sees("#summary-text", "has 700")
	b.sees("#message-3", "summarised")
	b.click("#summary-call")
	b.sees("#sheet", `"answer": "A fine budget."`)
}

func TestBrowserAgentWithAndWithoutMemory(t *testing.T) {
	s := newServer(t)
	b := s.open("/")
	b.click("#toggle-agent")
	b.sees("#prompt .part-tools", "Final Answer")
	b.say("What is the capital of Japan?")
	b.say("And what is their currency?")
	b.restart(s)
	b.sees("#message-4 .steps code", "Japan currency")
	b.sees("#message-4 .plain", "the yen")
	b.sees("#prompt .part-steps", "Observation")
	b.click("#message-4 .steps button")
	b.sees("#sheet", "Action Input: Japan currency")
	b.click("#sheet [data-close]")

	b.choose("#strategy", "none")
	b.sees("#boundary", "is empty")
	b.say("And what is their currency?")
	b.sees("#message-6", "cannot search")
}
