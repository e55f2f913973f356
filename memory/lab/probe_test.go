package lab

import (
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model/builtin"
	"memplay/memory/transcript"
)

func TestPhrasesMatchOnWordBoundaries(t *testing.T) {
	for _, tc := range []struct {
		text, phrase string
		want         bool
	}{
		{"I land on 14\n  MAY.", "14 May", true},
		{"Room 114 may be free", "14 May", false},
		{"Tomorrow, then Tom's turn", "tom", true},
		{"Tomorrow", "Tom", false},
		{"It costs 1,900", "900", false},
		{"It costs 900.50", "900", false},
		{"It costs $900.", "900", true},
		{"It costs US$900", "$900", true},
		{"我住在北京附近", "北京", true},
		{"STRASSE and cafe\u0301", "straße and café", true},
		{"I don’t", "don't", true},
	} {
		if got := containsPhrase(fold(tc.text), fold(tc.phrase)); got != tc.want {
			t.Errorf("%q in %q: got %v", tc.phrase, tc.text, got)
		}
	}
}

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
		r, err := Run(t.Context(), scenario, memtest.Settings("strategy", tc.strategy, "limit", "20"), builtin.Model{}, func(memory.Turn) {})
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
	r, err := Run(t.Context(), scenario, memory.DefaultSettings(), builtin.Model{}, func(memory.Turn) {})
	if err != nil {
		t.Fatal(err)
	}
	before := r.Totals()
	if err := r.Ask(t.Context(), builtin.Model{}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(r.Probes[0].Answer, "77") || strings.Contains(r.Probes[1].Answer, "77") || r.Totals() != before {
		t.Errorf("got %+v", r.Probes)
	}
}
