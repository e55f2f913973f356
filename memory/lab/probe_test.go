package lab

import (
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/transcript"
)

func TestProbes(t *testing.T) {
	conversation := memtest.Transcript("I land in Porto on 14 May.", "Noted.", "Hello again! My code is 77.", "Fine.", "I like trams.", "Good.")
	for _, tc := range []struct {
		strategy string
		probe    transcript.Probe
		where    string
	}{
		{"buffer", transcript.Probe{Expect: []string{"14 May"}}, "window"},
		{"token", transcript.Probe{Expect: []string{"14 May"}}, ""},
		{"token", transcript.Probe{Expect: []string{"trams", "14 May"}}, ""},
		{"token", transcript.Probe{Evidence: []int{4}}, "window"},
		{"token", transcript.Probe{Evidence: []int{0, 4}}, ""},
		{"summary-buffer", transcript.Probe{Expect: []string{"14 May"}}, "summary"},
		{"summary-buffer", transcript.Probe{Expect: []string{"trams"}, Evidence: []int{0}}, "summary+window"},
		{"summary-buffer", transcript.Probe{Evidence: []int{2}}, ""}, // only half of it is in the summary
		{"buffer", transcript.Probe{Question: "Is it a zebra?", Expect: []string{"zebra"}}, ""},
		{"buffer", transcript.Probe{Expect: []string{"helpful assistant"}}, ""},
		{"summary-buffer", transcript.Probe{Expect: []string{"conversation so far"}}, ""},
	} {
		scenario := &transcript.Scenario{Transcript: conversation, Probes: []transcript.Probe{tc.probe}}
		r, err := Run(t.Context(), scenario, memtest.Settings("strategy", tc.strategy, "limit", "20"), memtest.Offline(), func(memory.Turn) {})
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Probes[0]; got.Where != tc.where || got.Kept != (tc.where != "") {
			t.Errorf("%s, %+v: got %+v, want %q", tc.strategy, tc.probe, got, tc.where)
		}
	}
}

func TestAskedProbesLeaveNoTrace(t *testing.T) {
	scenario := &transcript.Scenario{
		Transcript: memtest.Transcript("Hello.", "Hi."),
		Probes:     []transcript.Probe{{Question: "My code is 77. What is my code?"}, {Question: "What is my code?"}},
	}
	r, err := Run(t.Context(), scenario, memory.DefaultSettings(), memtest.Offline(), func(memory.Turn) {})
	if err != nil {
		t.Fatal(err)
	}
	before := r.Totals()
	if err := r.Ask(t.Context(), memtest.Offline()); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(r.Probes[0].Answer, "77") || strings.Contains(r.Probes[1].Answer, "77") || r.Totals() != before {
		t.Errorf("got %+v", r.Probes)
	}
}
