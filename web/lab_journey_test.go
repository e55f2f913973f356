package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
)

const bakery = "../docs/examples/bakery.txt"

func TestBrowserImportTrackLoseTuneApply(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/")
	b.click("#open-import")
	b.upload(bakery)
	b.sees("#imported", "bakery has 24 turns")
	b.follow("#open-imported", "#message-48")

	// A selection that starts and ends inside words takes the whole of them.
	b.until(
		`(e => (e.scrollIntoView({block: "center"}), getSelection().setBaseAndExtent(e.firstChild, 22, e.firstChild, 31), true))(
			document.querySelector("#message-7 .plain"))`,
	)
	b.click("#track-selection")
	b.sees("#fact-expect", "48,000 euros")
	b.fill("#fact-question", "How much has the bank lent me?"+kb.Enter)
	b.sees("#facts .fact-status", "summary")
	b.choose("#strategy", "token")
	b.sees("#facts-kept", "0 of 1 kept")

	b.follow("#to-compare", "#lanes")
	b.sees("#b-loss", "First lost for good: “48,000 euros” at turn 6.")
	b.click("#b-map .cell.part-lost")
	b.sees("#sheet-heading", "after turn 6")
	b.sees("#fact-cause", "dropped out of memory")
	b.lacks("#sheet mark")
	b.click("#fact-before")
	b.sees("#sheet .part-window mark", "48,000 euros")
	b.closeSheet()

	b.follow("#to-tune", "#best")
	b.idle()
	b.sees("#best", "Recall by similarity · 70")
	b.sees("#caveat", "do not predict")
	b.click("#result-code")
	b.sees("#code-refusal", "cannot express --strategy vector")
	b.click("#code-classic")
	b.until(`document.querySelector("#code")?.innerText.includes("VectorStoreRetrieverMemory")`)
	b.closeSheet()
	b.follow("#use-settings", "#composer")
	b.sees("#strategy", "vector")
	b.sees("#limit", "70")
	b.sees("#facts .fact-status", "recalled")
	b.say("How much has the bank lent me?")
	b.sees("#message-50", "48,000 euros.” (from a recalled exchange)")
}

func TestBrowserPickerAndPaste(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "chats.jsonl")
	must(t, os.WriteFile(file, []byte(`{"title": "Cats", "messages": [{"role": "user", "content": "Miso"}]}
		{"title": "<b>Dogs</b>", "messages": [{"role": "user", "content": "Rex"}, {"role": "system", "content": "Late."}]}`), 0o600))
	b := newServer(t).open("/")
	b.click("#open-import")
	b.fill("#import-text", `[{"role": "robot"}]`)
	b.click("#import-submit")
	b.sees("#import-outcome", `Line 1: messages[0]: "role" must be`)
	b.sees("#import-text", "robot")

	b.upload(file)
	b.fill("#import-filter", "dog")
	b.lacks(".picker label:first-child")
	b.click(".picker label:last-child")
	b.click("#import-submit")
	b.sees("#imported", "<b>Dogs</b> has 1 turn")
	b.sees("#import-notices", "Skipped 1 system message")
}

func (s *server) importBakery() (path string) {
	s.t.Helper()
	file, err := os.ReadFile(bakery)
	must(s.t, err)
	return "/chats/" + call[session](s, http.StatusCreated, "POST", "/api/import", string(file)).ID
}

func TestBrowserLanesComeBackFromTheirURL(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := s.open(s.importBakery() + "/compare")
	b.click("#add-lane")
	b.sees("#d-strategy", "vector")
	b.click("#c-remove")
	b.lacks("#lane-d")
	b.sees("#c-strategy", "vector")
	b.fill("#b-limit", "900"+kb.Tab)
	b.sees("#detail-b", "Token window · 900")
	b.click("#a-settings")
	b.fill("#lane-cache_min", "100")
	b.click("#apply-lane")
	b.lacks("#sheet")
	b.click("#open-prices")
	b.fill("[aria-label='input price of builtin']", "1"+kb.Tab+"0.1"+kb.Tab+"4"+kb.Enter)
	b.sees("#false-economy", "Token window · 900 sends")
	b.fill("#question", "Who is my head baker?"+kb.Enter)
	b.sees("#c-answer", "Tomasz")
	b.idle()
	b.click("#previous-turn")
	b.sees("#a-answer", "after turn 23")
	b.idle()

	const shown = `document.querySelector("#comparison").innerText`
	before, address := eval[string](b, shown), eval[string](b, "location.href")
	s.submit("PATCH", strings.TrimSuffix(eval[string](b, "location.pathname"), "/compare")+"/settings", "limit", "5")
	b.visit(address)
	if after := eval[string](b, shown); after != before {
		t.Errorf("%s shows:\n%s\nand before:\n%s", address, after, before)
	}
	b.click("#b-ask")
	b.sees("#answers .good", "has the phrase")
	b.sees("#answers .bad", "lacks the phrase")
}

func TestBrowserSweepAsksFirstAndCanBeStopped(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	path := s.importBakery()
	s.submit("PATCH", path+"/settings", "summarizer", memtest.Writer)
	s.provider.Script(func(memtest.Request) http.HandlerFunc {
		if len(s.provider.Requests()) == 10 {
			return memtest.Stall("")
		}
		return nil
	})
	b := s.open(path + "/tune?strategies=token,summary&limits=100")
	b.sees("#needs-calls", "up to 24 calls")
	if calls := len(s.provider.Requests()); calls > 0 {
		t.Fatalf("%d calls were made unasked", calls)
	}
	b.idle()
	b.click("#make-calls")
	for len(s.provider.Requests()) < 10 && b.ctx.Err() == nil {
		b.sees(".progress", "of up to 24")
	}
	b.click(".progress button")
	b.sees("#unfinished", "1 setting of 2 not tried")
	b.sees("#all", "Token window · 100")
	b.idle()
	b.click("#go-on")
	b.sees("#needs-calls", "up to 15 calls")
	b.idle()
	b.click("#make-calls")
	b.sees("#all", "Summary only")
	b.idle()

	// A new server has lost the results, and finds every answer in the cache.
	s.stop()
	s.start()
	b.visit(eval[string](b, "location.href"))
	b.sees("#all", "Summary only")
	if calls, billed := len(s.provider.Requests()), strings.Count(s.do("GET", path+"/calls", "").body, memtest.Writer); calls != 25 ||
		billed != calls {
		t.Errorf("%d calls were made and %d billed", calls, billed)
	}
}
