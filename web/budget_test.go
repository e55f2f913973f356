package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/workshop/room"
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

func TestBrowserThePresenterChangesTheDefaultBudgets(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	presenter, ana := s.becomeWorkshop(room.Config{Budget: room.ByDefault, RoomBudget: room.ByDefault}), s.join("Ana")
	ana.create(onProvider, "Hello.")
	b := s.open("/present/" + presenter.token)
	b.sees("#room-spent", "3,000,000")
	b.fill("#budget-each", "5")
	b.click("#save-budgets")
	b.sees("#roster tbody", "/ 5")
	b.audit("the room's budgets")
	b.fitsAPhone()
	if refused := ana.do("POST", "/api/sessions/c/turns", `{"input": "Again."}`); !strings.Contains(refused.body, "your budget has 0 tokens") {
		t.Errorf("got %s", refused.body)
	}
	presenter.submit("PUT", "/budgets", "budget", "0", "room_budget", "0")
	if answered := ana.do("POST", "/api/sessions/c/turns", `{"input": "Again."}`); answered.StatusCode >= 300 {
		t.Errorf("got %s", answered.body)
	}
}

func TestAParticipantIsToldOnlyWhatConcernsThem(t *testing.T) {
	s := newServer(t)
	presenter, ana := s.becomeWorkshop(room.Config{Budget: 200}), s.join("Ana")
	ana.create(onProvider)
	presenter.create(onProvider)
	s.provider.Script(memtest.Always(memtest.Refuse(http.StatusUnauthorized, "")))
	for person, advice := range map[*server]string{ana: "tell the presenter", presenter: "check OPENAI_API_KEY"} {
		if got := person.do("POST", "/api/sessions/c/turns", `{"input": "Hello."}`).body; !strings.Contains(got, advice) {
			t.Errorf("got %s, want %q", got, advice)
		}
	}
	s.provider.Script(memtest.Always(memtest.Stream(memtest.Delta("Well"), memtest.Finish("length"))))
	ana.do("POST", "/api/sessions/c/turns", `{"input": "Hello."}`)
	wantText(t, ana.page("/chats/c"), "body", "cut off by the budget")
}

func TestAskingTheModelUpdatesTheAllowance(t *testing.T) {
	s := newServer(t)
	s.becomeWorkshop(room.Config{Budget: 5000})
	ana := s.join("Ana")
	ana.create(onProvider, "I live in Porto.")
	ana.submit("POST", "/chats/c/facts", "question", "Where do I live?", "expect", "Porto")
	stream := ana.submit("POST", "/chats/c/facts/answers").body
	if left := strings.TrimSpace(ana.page("/chats/c").Find("#allowance").Text()); !strings.Contains(stream, left) || left == "" {
		t.Errorf("%q is not in %s", left, stream)
	}
}

func TestAChangedBudgetOutlastsAStaleTabButNotItsWorkshop(t *testing.T) {
	s := newServer(t)
	presenter := s.becomeWorkshop(room.Config{Budget: 500, RoomBudget: 9000})
	wantBudgets := func(want string) {
		t.Helper()
		page := presenter.page("/present")
		if got := page.Find("#budget-each").AttrOr("value", "") + " " + page.Find("#budget-room").AttrOr("value", ""); got != want {
			t.Errorf("got the budgets %s, want %s", got, want)
		}
	}
	save := func(each, total string) {
		presenter.submit("PUT", "/budgets", "budget", each, "room_budget", total, "shown_budget", "500", "shown_room_budget", "9000")
	}
	save("500", "5000")
	save("0", "9000")
	wantBudgets("0 5000")
	presenter.submit("DELETE", "/present")
	wantBudgets("500 9000")

	save("0", "0")
	s.becomeWorkshop(room.Config{Budget: 700})
	presenter = s.becomeWorkshop(room.Config{Budget: 500, RoomBudget: 9000})
	wantBudgets("500 9000")
}
