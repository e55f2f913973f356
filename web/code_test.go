package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

func TestCodeSwitchesStyleAndKeepsTheLane(t *testing.T) {
	s := newServer(t)
	s.create("", facts...)
	url := "/chats/c/code?a.preset=agents-session&a.keep=7&a.max_reply=321"
	for _, want := range []struct{ library, code, next string }{
		{"openai-agents 0.28.0", "SessionSettings(limit=7)", "#code-classic"},
		{"langchain-classic 1.1.0", "LLMChain(", "#code-current"},
		{"openai-agents 0.28.0", "SessionSettings(limit=7)", "#code-classic"},
	} {
		sheet, err := goquery.NewDocumentFromReader(strings.NewReader(s.submit("GET", url).body))
		if err != nil {
			t.Fatal(err)
		}
		shown := sheet.Find("#code").Text()
		if !strings.Contains(sheet.Find("#code-library").Text(), want.library) ||
			!strings.Contains(shown, want.code) || !strings.Contains(shown, "tokens=321") {
			t.Fatalf("%s: got %s", url, sheet.Text())
		}
		if copied := s.do("GET", sheet.Find("#copy-code").AttrOr("data-copy", ""), "").body; copied != shown {
			t.Errorf("%s: Copy gives\n%s", url, copied)
		}
		url = sheet.Find(want.next).AttrOr("hx-get", "")
	}
	a := s.do("GET", "/chats/c/code?style=new", "")
	if a.StatusCode != http.StatusBadRequest || !strings.Contains(a.body, "must be one of current, ") {
		t.Errorf("got %d %s", a.StatusCode, a.body)
	}
}
