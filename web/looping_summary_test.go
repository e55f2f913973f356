package web_test

import (
	"strings"
	"testing"

	"memplay/memory/memtest"
)

// Neither stream ever ends, so the turn does only if memplay hangs up.
func TestASummaryIsEndedNearItsCapAndALoopIsAFailure(t *testing.T) {
	var distinct strings.Builder
	for i := range 200 {
		distinct.WriteString("Order " + memtest.OrderID(i) + " is paid. ")
	}
	for text, wantsSummary := range map[string]bool{distinct.String(): true, strings.Repeat("The user lives in Leeds. ", 200): false} {
		s := newServer(t)
		s.provider.Script(memtest.OnSummary(memtest.Stall(text)))
		s.create(onProvider+`, "strategy": "summary"`, "I live in Leeds.")
		if got := s.session().Memory.Summary; (got != "") != wantsSummary {
			t.Errorf("the summary is %q", got)
		}
		if !wantsSummary {
			wantText(t, s.page("/chats/c"), "body", "kept repeating itself")
		}
	}
}
