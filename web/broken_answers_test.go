package web_test

import (
	"net/http"
	"strings"
	"testing"

	"memplay/memory/memtest"
)

func endsWith(text, reason string) http.HandlerFunc {
	return memtest.Stream(memtest.Delta(text), memtest.Finish(reason), memtest.Usage(50, 1024), memtest.Done)
}

func isMemoryCall(r memtest.Request) bool { return r.IsSummary() || r.IsNotes() }

func TestABrokenAnswerIsNeitherRememberedNorCached(t *testing.T) {
	refusal := memtest.Stream(`data: {"choices":[{"delta":{"refusal":"Not this"}}]}`+"\n\n", memtest.Finish("stop"))
	for warning, answer := range map[string]http.HandlerFunc{
		"ran out of tokens": endsWith("User: Half. And a", "length"), "content filter": endsWith("User: Half.", "content_filter"),
		"refused to answer: Not this": refusal,
	} {
		t.Run(warning, func(t *testing.T) {
			s := newServer(t)
			s.create(onProvider+`, "strategy": "summary", "entities": true`, "One.")
			s.provider.Script(memtest.On(isMemoryCall, answer))
			if turn := s.turn("Two."); turn.Memory.Summary != "Summary 1." || strings.Count(turn.Warning, warning) != 2 {
				t.Errorf("got the summary %q, and %q", turn.Memory.Summary, turn.Warning)
			}
			s.provider.Script(nil)
			s.submit("POST", "/chats/c/catch-up")
			if side := s.page("/chats/c").Find("#side").Text(); strings.Contains(side, "Half") || s.session().PendingCalls > 0 {
				t.Errorf("after catching up: %s", side)
			}
		})
	}
}

func TestAMemoryCallThatRunsOutOfTokensGetsFarMore(t *testing.T) {
	s := newServer(t)
	s.create(onProvider + `, "strategy": "summary"`)
	hasLittleRoom := func(r memtest.Request) bool {
		return r.IsSummary() && strings.Contains(string(r.Body), `"max_tokens": 1024`)
	}
	s.provider.Script(memtest.On(hasLittleRoom, endsWith("<think>hm", "length")))
	if turn := s.turn("One."); turn.Memory.Summary != "Summary 2." || turn.Warning != "" {
		t.Errorf("got the summary %q, and %q", turn.Memory.Summary, turn.Warning)
	}
	if bill := s.do("GET", "/chats/c/calls", "").body; !strings.Contains(bill, "failed and retried") || !strings.Contains(bill, "50 + 1,024") {
		t.Errorf("the first attempt is not on the bill: %s", bill)
	}
}

func TestASummaryThatWasCutOffPastItsCapIsKept(t *testing.T) {
	s := newServer(t)
	s.create(onProvider + `, "strategy": "summary", "summary_limit": 8`)
	s.provider.Script(memtest.OnSummary(endsWith("Sam has a cat. It purrs all day long, and sleeps on the warm boiler. And", "length")))
	if turn := s.turn("One."); turn.Memory.Summary != "Sam has a cat." || len(s.provider.Summaries()) != 1 {
		t.Errorf("got %q after %d calls", turn.Memory.Summary, len(s.provider.Summaries()))
	}
}

func TestAFilteredReplyIsMarked(t *testing.T) {
	s := newServer(t)
	s.provider.Script(memtest.Always(endsWith("Well,", "content_filter")))
	s.create(onProvider, "One.")
	wantText(t, s.page("/chats/c"), "#transcript", "cut off by the provider's content filter")
	s.provider.Script(memtest.Always(endsWith("", "content_filter")))
	if a := s.do("POST", "/api/sessions/c/turns", `{"input": "Two."}`); !strings.Contains(a.body, "content filter withheld") {
		t.Errorf("got %d %s", a.StatusCode, a.body)
	}
}

func TestARefusedSecondAttemptStillSaysWhyItWasMade(t *testing.T) {
	s := newServer(t)
	s.create(onProvider + `, "strategy": "summary"`)
	s.provider.Script(func(r memtest.Request) http.HandlerFunc {
		if strings.Contains(string(r.Body), `"max_tokens": 1024`) {
			return endsWith("Half", "length")
		}
		return memtest.Refuse(http.StatusBadRequest, `{"message":"max_tokens is too large"}`)
	})
	if warning := s.turn("One.").Warning; !strings.Contains(warning, "ran out of tokens") || !strings.Contains(warning, "too large") {
		t.Errorf("got %q", warning)
	}
}
