package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func (s *server) page(path string) *goquery.Document {
	s.t.Helper()
	a := s.do("GET", path, "")
	if a.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %d %s", path, a.StatusCode, a.body)
	}
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(a.body))
	must(s.t, err)
	return doc
}

// wantText checks pairs of a selector and text that it must hold.
func wantText(t *testing.T, doc *goquery.Document, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := strings.Join(strings.Fields(doc.Find(pairs[i]).Text()), " "); !strings.Contains(got, pairs[i+1]) {
			t.Errorf("%s is %q, want %q in it", pairs[i], got, pairs[i+1])
		}
	}
}

func TestThePromptPanelAddsUp(t *testing.T) {
	s := newServer(t)
	s.create(`"limit": 35`, facts...)
	total := s.turn("Size 🦜 京?").Prompt.Tokens
	sum := func(figures *goquery.Selection) (n int) {
		for _, figure := range figures.EachIter() {
			each, err := strconv.Atoi(figure.Text()[strings.LastIndexAny(figure.Text(), "+ ")+1:])
			must(t, err)
			n += each
		}
		return n
	}

	doc := s.page("/chats/c")
	wantText(t, doc, "#prompt-caption", fmt.Sprintf("turn 6 · %d tokens", total))
	if parts := sum(doc.Find("#prompt .part .figure")); parts != total {
		t.Errorf("the parts show %d tokens of %d", parts, total)
	}
	doc = s.page("/chats/c?view=tokens")
	if chips := doc.Find(".chips span:not(:has(sub))").Length() + sum(doc.Find(".chips sub, .chips i")); chips != total {
		t.Errorf("the tokens view shows %d tokens of %d", chips, total)
	}
}

func TestThePanelsTellWhatATurnDid(t *testing.T) {
	s := newServer(t)
	s.create(onProvider, facts[:4]...)
	wantText(t, s.page("/chats/c"),
		"#message-4 .meta", "summarised", "#boundary + .message", facts[2], "#message-5 .meta", "in the window 11 tokens",
		"#window-sentence", "over its limit of 45, so 2 messages moved into the summary",
		"#summary-text del", "1", "#summary-text ins", "2", "#summary .footnote", "Covers messages 1–4",
		"#prompt-caption", "est. ")
	wantText(t, s.page("/chats/c?view=changes"),
		"#prompt .part-instructions", "The same text", "#prompt .part-summary ins", "Summary 1.",
		"#prompt .part-window del", facts[0], "#prompt .part-window ins", facts[2], "#prompt .part-window .aside", "2 messages stayed")
	wantText(t, s.page("/chats/c?view=next"), "#prompt .part-summary", "Summary 2.", "#prompt .part-input", "Your next message")
	wantText(t, s.page("/chats/c/summary/call"), ".code", `Summary 1. """ New lines: """ Human: `+facts[1])
	if rows := s.page("/chats/c/calls").Find("tbody tr").Length(); rows != len(s.provider.Requests()) {
		t.Errorf("the bill has %d of %d calls", rows, len(s.provider.Requests()))
	}
}

func TestAPastTurnIsShownAsItWas(t *testing.T) {
	s := newServer(t)
	s.create(onProvider, facts...)
	s.submit("PATCH", "/chats/c/settings", "strategy", "none")
	doc := s.page("/chats/c?turn=3")
	wantText(t, doc, ".banner", "Turn 3 of 5 as it was then, with Summary + recent window",
		"#summary-text", "Summary 1.", "#window-caption", "/ 45 tokens", "#prompt .part-window", facts[0])
	if shown := doc.Find(".message").Length(); shown != 6 {
		t.Errorf("%d messages are shown", shown)
	}
	wantText(t, s.page("/chats/c"), "#message-10 .meta", "forgotten", "#boundary", "is empty")
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)></textarea></title><hx-partial hx-target="body">"'&amp; 7`
	s := newServer(t)
	s.provider.Script(memtest.Always(memtest.Say(markup)))
	s.create(onProvider + `, "limit": 80`)
	s.submit("PATCH", "/chats/c/settings", "instructions", markup, "summary_prompt", markup)
	s.submit("PATCH", "/chats/c", "title", markup)
	stream := s.submit("POST", "/chats/c/turns", "input", markup+"\r\n\r\nevent: saved\rdata: x").body
	if strings.Contains(stream, "<img") || strings.Count(stream, "\nevent: saved") != 1 || strings.Contains(stream, "\r") {
		t.Errorf("the stream carries the message as more than text:\n%s", stream)
	}
	s.turn(markup)

	for _, path := range []string{
		"",
		"?view=changes",
		"?view=json",
		"/menu",
		"/summary/edit",
		"/summary/call",
		"/summary/preview",
		"/calls/1",
	} {
		doc := s.page("/chats/c" + path)
		if doc.Find(`img, [hx-target="body"]`).Length() > 0 || !strings.Contains(doc.Text(), "<img src=x") {
			t.Errorf("%q does not show the markup as text", path)
		}
	}
	if got := s.page("/chats/c").Find("#more-instructions").Text(); got != markup {
		t.Errorf("the instructions came back as %q", got)
	}
}

func TestEverySettingHasAControl(t *testing.T) {
	s := newServer(t)
	s.create("")
	var pages []*goquery.Document
	for _, strategy := range []string{"token", "window", "trim-summary"} {
		s.submit("PATCH", "/chats/c/settings", "strategy", strategy)
		pages = append(pages, s.page("/chats/c"))
	}
	for _, field := range policy.Fields {
		selector := "[hx-patch][name=" + field.Name + "]"
		if field.Name == "preset" {
			selector = "#strategy option[value=llamaindex]"
		}
		if field.Name == "price_as" {
			continue // it is under Prices, where TestTheBuiltInModelIsPricedAsAListedOne sets it
		}
		if !slices.ContainsFunc(pages, func(page *goquery.Document) bool { return page.Find(selector).Length() > 0 }) {
			t.Errorf("%s has no control", field.Name)
		}
	}
}

func TestALongChatIsShownAPageAtATime(t *testing.T) {
	s := newServer(t)
	s.create(`"strategy": "buffer"`)
	for i := range 100 {
		s.turn(fmt.Sprint("Note ", i))
	}
	doc := s.page("/chats/c")
	if messages, bars := doc.Find(".message").Length(), doc.Find(".bar").Length(); messages != 80 || bars > 50 {
		t.Errorf("%d messages and %d bars", messages, bars)
	}
	wantText(t, doc, "#earlier", "60 more turns", "#prompt .part-window .aside", "138 more messages")
	wantText(t, s.page("/chats/c?pages=2"), "#message-1", "Note 0")
	wantText(t, s.page("/chats/c?turn=50"), `.bar[aria-current="true"] title`, "Turn 50:")
}

func TestAChatWhoseModelIsGoneSaysSo(t *testing.T) {
	s := newServer(t)
	s.create(onProvider, facts...)
	s.stop()
	var err error
	s.models, err = model.NewCatalog(nil, model.Config{})
	must(t, err)
	s.start()
	wantText(t, s.page("/chats/c"), "#model [selected]", "openai:talker (not offered)", "#summary-text", "3")
	if stream := s.submit("POST", "/chats/c/turns", "input", "Hi").body; !strings.Contains(stream, "is not offered here") {
		t.Errorf("got %s", stream)
	}
}
