package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/room"
)

func TestARequestThatTheProviderTookIsChargedHoweverItEnds(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"dropped":    memtest.Drop,
		"silent":     memtest.Stall(""),
		"unreadable": memtest.Stream("<html>"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			var err error
			s.models, err = model.NewCatalog([]string{memtest.Talker}, model.Config{Getenv: s.provider.Getenv, Timeout: 300 * time.Millisecond})
			must(t, err)
			s.becomeWorkshop(room.Config{Budget: 900})
			ana := s.join("Ana")
			ana.create(`"model": "openai:talker"`)
			s.provider.Script(memtest.Always(answer))

			var last int
			for range 5 {
				last = ana.do("POST", "/api/sessions/c/turns", `{"input": "`+strings.Repeat("word ", 290)+`"}`).StatusCode
			}
			if sent := len(s.provider.Requests()); sent != 2 || last != http.StatusTooManyRequests {
				t.Errorf("a budget for two prompts sent %d, and then got %d", sent, last)
			}
			if bill := ana.page("/chats/c/calls").Find(".bill").Text(); strings.Count(bill, "325 + 0") != 2 {
				t.Errorf("the bill says %s", bill)
			}
		})
	}
}

func TestARefusedRequestIsFree(t *testing.T) {
	s := newServer(t)
	presenter, ana := s.becomeWorkshop(room.Config{Budget: 900}), s.join("Ana")
	ana.create(onProvider)
	for _, status := range []int{http.StatusBadRequest, http.StatusServiceUnavailable} {
		s.provider.Script(memtest.Always(memtest.Refuse(status, "")))
		if a := ana.do("POST", "/api/sessions/c/turns", `{"input": "Hello."}`); !strings.Contains(a.body, fmt.Sprint(status)) {
			t.Errorf("got %s", a.body)
		}
	}
	wantText(t, presenter.page("/present"), "#roster", "On real models: 0 tokens")
}
