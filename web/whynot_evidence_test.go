package web_test

import (
	"testing"

	"memplay/memory/memtest"
)

func TestWhyNotShowsItsEvidence(t *testing.T) {
	t.Run("a correction that was not sent", func(t *testing.T) {
		s := newServer(t)
		s.create(`"strategy": "vector", "limit": 45`,
			"i live in leeds", "nice weather today", "i like tea", "my cat is ill", "actually its york not leeds", "where do i live")
		wantText(t, s.page("/chats/c/turns/6/why"), "#passages", "york", "#passages", "Never recalled", "#why-verdict", "not send")
	})
	t.Run("a summary in other words", func(t *testing.T) {
		s := newServer(t)
		s.provider.Script(memtest.OnSummary(memtest.Say("The person owns a feline by the name of Miso.")))
		s.create(`"strategy": "summary", "summarizer": "`+memtest.Writer+`"`, "My cat is called Miso.", "What is my cat called?")
		wantText(t, s.page("/chats/c/turns/2/why"), "#why-verdict", "The summary that was sent has “Miso”", "#why-summary", "feline")
	})
	t.Run("two facts in one sentence", func(t *testing.T) {
		s := newServer(t)
		s.create(`"strategy": "buffer"`, "My cat is Miso, my dog is Rex", "What is my dog called?")
		wantText(t, s.page("/chats/c/turns/2/why"), "#why-verdict", "“Rex”")
	})
}
