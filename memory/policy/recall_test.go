package policy_test

import (
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

var errands = []string{
	"The ferry leaves at seven.", "Noted.",
	"My ferry ticket " + strings.Repeat("is very very cheap ", 30), "Good.",
	"Rain is coming.", "Take a coat.",
	"Soup for lunch.", "Enjoy.",
	"Trams are slow.", "True.",
	"Bread is dear.", "Alas.",
	"The ferry ticket costs four euros.", "That is a fair price for a ferry.",
}

func TestRecallFillsItsBudgetInTimeOrder(t *testing.T) {
	p := ask(
		memtest.Replay(memtest.Settings("strategy", "vector", "limit", "45", "instructions", "Hi."), errands...),
		"What is a ferry ticket?",
	)
	const want = "System: Hi.\n\nEarlier exchanges that may be relevant:\nHuman: The ferry leaves at seven.\nAI: Noted.\n" +
		"Human: The ferry ticket costs four euros.\nAI: That is a fair price for a ferry.\n\nHuman: What is a ferry ticket?"
	if p.Text() != want || p.Parts.Of(policy.PartRecall) > 45 {
		t.Errorf("%d tokens in\n%s", p.Parts.Of(policy.PartRecall), p.Text())
	}
	if best := policy.RecallIn(p.Lookups).Candidates[0]; best.Turn != 7 || !best.Fits ||
		!slices.ContainsFunc(policy.RecallIn(p.Lookups).Candidates, func(c memory.Candidate) bool { return c.Turn == 2 && !c.Fits }) {
		t.Errorf("got %+v", policy.RecallIn(p.Lookups).Candidates)
	}
}

func TestRecallNeverRepeatsTheWindow(t *testing.T) {
	for settings, want := range map[string][]int{
		"strategy buffer":         nil,
		"strategy window k 6":     {0, 1},
		"strategy token limit 20": {0, 1, 12}, // the window opens on the last reply
	} {
		s := memtest.Settings(strings.Fields("recall 32 " + settings)...)
		if got := indexesIn(policy.RecallIn(ask(memtest.Replay(s, errands...), "ferry").Lookups).Recalled()); !slices.Equal(got, want) {
			t.Errorf("%s: recalled %v, want %v", settings, got, want)
		}
	}
}

func TestNothingIsRecalledWithoutAMatch(t *testing.T) {
	if p := ask(memtest.Replay(memtest.Settings("strategy", "vector"), errands...), "What about the zebra?"); p.Parts.Of(policy.PartRecall) != 0 ||
		policy.RecallIn(p.Lookups).Searched != 7 {
		t.Errorf("got\n%s", p.Text())
	}
}

func indexesIn(spans []memory.Span) (indexes []int) {
	for _, span := range spans {
		for i := span.From; i < span.To; i++ {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
