package web_test

import (
	"net/http"
	"regexp"
	"testing"
)

func TestTheImportFormOffersAnExampleWithToolCalls(t *testing.T) {
	s := newServer(t)
	answer := s.submit("POST", "/import/example")
	link := regexp.MustCompile(`id="open-imported"[^>]* href="([^"]+)"`).FindStringSubmatch(answer.body)
	if answer.StatusCode != http.StatusOK || link == nil {
		t.Fatalf("got %d %s", answer.StatusCode, answer.body)
	}
	wantText(t, s.page(link[1]), "#steps-4", "3 requests · 2 tool calls")
	if calls := len(s.provider.Requests()); calls > 0 {
		t.Errorf("%d calls were made", calls)
	}
}
