package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func TestTheBuiltInModelIsPricedAsAListedOne(t *testing.T) {
	s := newServer(t)
	s.create(`"cache_min": 1`, facts...) // so that prompts are written to the cache
	cost := func() string { return s.page("/chats/c/compare").Find("#a-cost b").Text() }
	wantText(t, s.page("/chats/c/compare"), "#a-cost", "$0.00", "#cost-notes", "openai:gpt-6-sol")
	if bad := s.submit("PUT", "/prices", "chat", "c", "price_as", "gpt-99"); bad.StatusCode != http.StatusBadRequest {
		t.Errorf("an unlisted model answers %d", bad.StatusCode)
	}
	if bad := s.do("PATCH", "/api/sessions/c", `{"settings": {"price_as": "gpt-6-luna"}}`); !strings.Contains(bad.body, "with its provider") {
		t.Errorf("the API answers %s", bad.body)
	}
	const spec = "anthropic:claude-sonnet-5-5"
	s.submit("PUT", "/prices", "chat", "c", "price_as", spec)
	listed, sheet := cost(), s.do("GET", "/prices?chat=c", "").body
	if !strings.HasPrefix(listed, "$0.00") || !strings.Contains(sheet, `placeholder="2.5"`) || !strings.Contains(sheet, "from 1 token on") {
		t.Errorf("the cost is %q under\n%s", listed, sheet)
	}
	s.submit("PUT", "/prices", "model", spec, "input", "1", "cached", "", "output", "")
	if sheet := s.do("GET", "/prices?chat=c", "").body; !strings.Contains(sheet, `value="0.05"`) || !strings.Contains(sheet, `value="1.25"`) {
		t.Errorf("at half the input price, the sheet is\n%s", sheet)
	}
	s.submit("PUT", "/prices", "model", spec, "input", "0", "cached", "0", "output", "0")
	own := cost()
	s.submit("PUT", "/prices", "model", spec, "input", "", "cached", "", "output", "")
	if own != "" || cost() != listed || len(s.provider.Requests()) > 0 {
		t.Errorf("at a price of nothing it is %q, and after that %s", own, cost())
	}
}

func TestTheBillPricesWhatTheProviderReportedAndThePageWarnsOfAnEndDate(t *testing.T) {
	s := newServer(t)
	s.stop()
	var err error
	s.models, err = model.NewCatalog([]string{"openai:gpt-4o"}, model.Config{Getenv: s.provider.Getenv, Timeout: time.Minute})
	must(t, err)
	s.start()
	s.provider.Script(memtest.Always(memtest.Stream(memtest.Delta("Hi"), memtest.Finish("stop"), memtest.Usage(100, 900))))
	s.create(`"model": "openai:gpt-4o"`, "Hello.")
	if bill := s.do("GET", "/chats/c/calls", "").body; strings.Count(bill, "$0.00925") != 2 {
		t.Errorf("100 tokens at $2.50 and 900 at $10 are billed as\n%s", bill)
	}
	if warning := s.page("/chats/c").Find(".model-warning").Text(); !strings.Contains(warning, "2027-01-14") {
		t.Errorf("the warning is %q", warning)
	}
}

func TestACopiedSummaryIsPointedOutWithARemedy(t *testing.T) {
	s := newServer(t)
	const said = "We open the shop on Harbour Street on the ninth of March, whatever the builders may say."
	s.provider.Script(memtest.OnSummary(memtest.Say("Human: " + said + "\nAI: Reply 1.")))
	s.create(`"strategy": "summary", "model": "`+memtest.Talker+`"`, said)
	remedy := s.page("/chats/c").Find("#summary-copies button")
	if !s.session().Memory.SummaryCopies || remedy.Length() != 1 {
		t.Fatalf("got %+v", s.session().Memory)
	}
	s.submit("PATCH", "/chats/c/settings", remedy.AttrOr("name", ""), remedy.AttrOr("value", ""))
	if got := s.session().Settings; !policy.SummarizesUserOnly(&got) {
		t.Errorf("the prompt is still %q", got.SummaryPrompt)
	}
}

func TestBrowserShowsAChosenModelsPricesBeforeTheyAreSaved(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create("", facts...)
	b := s.open("/chats/c/compare")
	b.click("#open-prices")
	const typed = `[aria-label="input price of ` + memtest.Talker + `"]`
	b.fill(typed, "7")
	b.choose("#price-as", "anthropic:claude-sonnet-5-5")
	b.sees("#price-rows", "anthropic:claude-sonnet-5-5")
	b.sees("#cache-rule", "anthropic:claude-sonnet-5-5")
	b.sees(typed, "7")
	b.fitsAPhone()
	b.click("#save-prices")
	b.sees("#cost-notes", "Priced as anthropic:claude-sonnet-5-5")
}
