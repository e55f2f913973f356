package web_test

import (
	"strings"
	"testing"

	"memplay/memory/cost"
	"memplay/memory/memtest"
)

func TestEveryOfferToPaySaysWhatItWillCost(t *testing.T) {
	s := newServer(t)
	s.create(`"model": "openai:talker", "summarizer": "openai:writer", "strategy": "buffer"`, "I live in Porto.", "My cat is Miso.")
	s.submit("POST", "/chats/c/facts", "question", "Where do I live?", "expect", "Porto")
	s.submit("PATCH", "/chats/c/settings", "strategy", "summary")
	offers := func() map[string]string {
		return map[string]string{
			"Catch up":      s.page("/chats/c").Find(".backlog button").Text(),
			"Ask the model": s.page("/chats/c/facts/answers").Find("#confirm-answers").Text(),
			"Compare":       s.page("/chats/c/compare").Find("#needs-calls").Text(),
			"Compare's Ask": s.page("/chats/c/compare").Find("#ask-lanes").Text(),
			"Tune":          s.submit("POST", "/chats/c/tune", "strategies", "summary").body,
		}
	}
	for name, offer := range offers() {
		if !strings.Contains(offer, "at a price that is not known") {
			t.Errorf("%s, with no price: %.300s", name, offer)
		}
	}
	s.prices = cost.Prices{{Model: memtest.Talker, Input: 1, Output: 4}, {Model: memtest.Writer, Input: 1, Output: 4}}
	s.stop()
	s.start()
	for name, offer := range offers() {
		if !strings.Contains(offer, ", for an estimated $0.0") {
			t.Errorf("%s: %.300s", name, offer)
		}
	}
}
