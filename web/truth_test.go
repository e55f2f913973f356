package web_test

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

func TestTheBillHasALineForEachRequest(t *testing.T) {
	s := newServer(t)
	s.create(onProvider + `, "recall": 50, "embedder": "` + memtest.Embedder + `", "entities": true`)
	var requests atomic.Int32
	s.provider.Script(func(memtest.Request) http.HandlerFunc {
		if requests.Add(1)%3 == 0 {
			return memtest.Refuse(http.StatusServiceUnavailable, "")
		}
		return nil
	})
	for _, fact := range facts {
		s.turn(fact)
	}
	bill := s.page("/chats/c/calls").Find(".bill tbody tr")
	if got, want := bill.Length(), len(s.provider.Requests()); got != want || strings.Count(bill.Text(), "failed and retried") != want/3 {
		t.Errorf("the provider got %d requests, and the bill has %d lines: %s", want, got, bill.Text())
	}
}

func TestBrowserAFailedOrStoppedCallCanBeOpened(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(onProvider)
	s.provider.Script(memtest.Always(memtest.Refuse(http.StatusUnauthorized, "")))
	b := s.open("/chats/c")
	b.fill("#input", "the only message"+kb.Enter)
	b.click("#failed-calls")
	b.sees(".bill", "Reply, failed")
	b.click(".bill button")
	b.sees("#sheet", "the only message")
	b.closeSheet()

	b.sendToASlowModel(s, "then a stop")
	b.click("#stop")
	b.idle()
	b.reload()
	b.click("#open-bill")
	b.sees(".bill", "Reply, stopped")
}

func TestAnEntityCardClaimsOnlyWhatWasSent(t *testing.T) {
	s := newServer(t)
	s.create(`"strategy": "entity", "k": 1`, "Ana lives in Rome.", "Ana is a pilot.")
	page := s.page("/chats/c")
	wantText(t, page, "#notes li", "changed since it was sent", "#notes .sent", "The prompt had: Ana lives in Rome.")
	if sent := page.Find("#notes .sent, #notes .chosen, #prompt .part-notes").Text(); strings.Contains(sent, "pilot") {
		t.Errorf("the page says that this was sent: %s", sent)
	}
}

func TestNotesSayWhyThereAreNone(t *testing.T) {
	s := newServer(t)
	s.create(`"strategy": "entity"`, "the weather is mild")
	wantText(t, s.page("/chats/c"), "#notes", "found no statement about you, and none with a name")
}

func TestARelativeScoreIsAtMostOne(t *testing.T) {
	s := newServer(t)
	s.create(`"strategy": "vector", "limit": 60`, append(facts, "My cat Miso hates the other cat.", "Is my cat allergic to nuts in Braga?")...)
	scores := s.page("/chats/c").Find("#recall .card-head > b:first-child")
	if scores.Length() < 2 {
		t.Fatalf("there are %d scores", scores.Length())
	}
	scores.Each(func(i int, cell *goquery.Selection) {
		if score, err := strconv.ParseFloat(strings.TrimSpace(cell.Text()), 64); err != nil || score > 1 || i == 0 && score != 1 {
			t.Errorf("score %d is %q", i, cell.Text())
		}
	})
}

func TestTheWindowAfterAnEditIsExplained(t *testing.T) {
	s := newServer(t)
	s.create(`"limit": 30`, facts...)
	covers := strconv.Itoa(s.session().Memory.SummarizedMessages)
	s.submit("PUT", "/chats/c/summary/edit", "text", "Ines lives in Braga.", "covers", covers)
	s.submit("PATCH", "/chats/c/settings", "limit", "500")
	wantText(t, s.page("/chats/c"), "#window", "Your edit of the summary stands for messages 1")
}

func TestTheBuiltInModelQuotesAsterisks(t *testing.T) {
	s := newServer(t)
	s.create("", "my code is *ab*cd*ef", "whats my code")
	wantText(t, s.page("/chats/c"), "#message-4", "*ab*cd*ef")
}

func TestTheVerdictSaysOnlyWhatWasChecked(t *testing.T) {
	for _, tc := range []struct{ name, settings, inputs, want string }{
		{
			name: "a fact that changed", settings: `"strategy": "window", "k": 1`,
			inputs: "i live in leeds|i moved to york|where do i live", want: "the reply has “york”",
		},
		{
			name: "an answer in the instructions", settings: `"instructions": "His dog is Biscuit."`,
			inputs: "whats my dogs name", want: "the reply has “Biscuit”",
		},
		{name: "two facts in a sentence", inputs: "My cat is Miso and my dog is Rex|What is my dog called?", want: "the reply has “Rex”"},
		{name: "a statement", inputs: "i live in leeds|my sister lives in lisbon|i live near a park", want: "does not read as a question"},
		{name: "a search", settings: `"agent": true`, inputs: "whats the capital of japan", want: "the agent searched"},
		{name: "a cut reply", settings: `"max_reply": 3`, inputs: "my dog is called biscuit|whats my dogs name", want: "cut short"},
		{name: "one shared word", settings: `"strategy": "summary", "summary_limit": 16`, want: "to see whether it says the same",
			inputs: "i live in leeds|my brother Tom flew to Leeds in 2019|where do i live"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, inputs := newServer(t), strings.Split(tc.inputs, "|")
			s.create(tc.settings, inputs...)
			wantText(t, s.page("/chats/c/turns/"+strconv.Itoa(len(inputs))+"/why"), "#why-verdict", tc.want)
		})
	}

	s := newServer(t)
	imported := call[session](
		s,
		http.StatusCreated,
		"POST",
		"/api/import",
		"User: i live in leeds\nAI: ok\nUser: where do i live\nAI: No idea.",
	)
	wantText(t, s.page("/chats/"+imported.ID+"/turns/2/why"), "#why-verdict", "what its model saw is unknown")
}
