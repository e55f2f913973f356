package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func TestProbes(t *testing.T) {
	transcript := memtest.Transcript(
		"I land in Porto on 14 May.",
		"Noted.",
		"Hello again! My code is 77.",
		"Fine.",
		"I like trams.",
		"Good.",
	)
	for _, tc := range []struct {
		strategy string
		probe    formats.Probe
		where    string
	}{
		{"buffer", formats.Probe{Expect: []string{"14 May"}}, "window"},
		{"token", formats.Probe{Expect: []string{"14 May"}}, ""},
		{"token", formats.Probe{Expect: []string{"trams", "14 May"}}, ""},
		{"token", formats.Probe{Evidence: []int{4}}, "window"},
		{"token", formats.Probe{Evidence: []int{0, 4}}, ""},
		{"summary-buffer", formats.Probe{Expect: []string{"14 May"}}, "summary"},
		{"summary-buffer", formats.Probe{Expect: []string{"trams"}, Evidence: []int{0}}, "summary+window"},
		{"summary-buffer", formats.Probe{Evidence: []int{2}}, ""}, // only half of it is in the summary
		{"buffer", formats.Probe{Question: "Is it a zebra?", Expect: []string{"zebra"}}, ""},
		{"buffer", formats.Probe{Expect: []string{"helpful assistant"}}, ""},
		{"summary-buffer", formats.Probe{Expect: []string{"conversation so far"}}, ""},
	} {
		_, r := replay(t, transcript, memtest.Settings("strategy", tc.strategy, "limit", "20"), tc.probe)
		if got := r.Probes[0]; got.Where != tc.where || got.Kept != (tc.where != "") {
			t.Errorf("%s, %+v: got %+v, want %q", tc.strategy, tc.probe, got, tc.where)
		}
	}
}

func replay(t rapid.TB, transcript conversation.Transcript, settings memory.Settings, probes ...formats.Probe) (*Replayer, *Replay) {
	t.Helper()
	replayer := NewReplayer(transcript, probes, memtest.Offline())
	r, err := replayer.Replay(context.Background(), settings, model.MayCall, nil)
	if err != nil {
		t.Fatal(err)
	}
	return replayer, r
}

func TestQuestionsLeaveNoTrace(t *testing.T) {
	replayer, r := replay(t, memtest.Transcript("Hello.", "Hi.", "Bye.", "Bye."), policy.Defaults())
	var answers []string
	err := replayer.Ask(
		t.Context(),
		r.Turns[0].After,
		[]string{"My code is 77. What is my code?", "What is my code?"},
		func(_ int, a Answer) { answers = append(answers, a.Text) },
	)
	if err != nil || !strings.Contains(answers[0], "77") || strings.Contains(answers[1], "77") || replayer.Transcript[2].Content != "Bye." {
		t.Errorf("got %q, %v", answers, err)
	}
}

func TestTheMapShowsWhereEachFactLives(t *testing.T) {
	transcript := memtest.Transcript("Hello.", "Hi.", "My cat Miso is 3.", "Noted.", "Thanks.", "Sure.", "Thanks.", "Sure.")
	probes := []formats.Probe{
		{Question: "How old is my cat?", Expect: []string{"Miso"}},
		{Question: "And the dog?", Expect: []string{"Rex"}},
	}
	for strategy, want := range map[string]string{
		"buffer": "[unsaid window window window] 0", "window": "[unsaid window lost lost] 3", "none": "[unsaid lost lost lost] 2",
		"summary": "[unsaid summary summary summary] 0",
		"vector":  "[unsaid recall recall recall] 0",
		"entity":  "[unsaid window notes notes] 0",
	} {
		replayer, r := replay(t, transcript, memtest.Settings("strategy", strategy, "k", "1"), probes...)
		rows := r.Timeline().Map(t.Context(), replayer.Facts, 10).Rows
		if got := fmt.Sprint(rows[0].Cells, rows[0].LostAt); got != want || rows[1].Cells[3] != Unsaid {
			t.Errorf("%s: got %s and %v, want %s", strategy, got, rows[1].Cells, want)
		}
	}
}

// However few its columns, the map names a turn that did lose the fact, and ends as the probes do.
func TestASparseMapNamesTheTurnOfLoss(t *testing.T) {
	transcript, probes := memtest.LongConversation(1, 30, 4)
	memtest.Check(t, func(t *rapid.T) {
		replayer, r := replay(t, transcript, memtest.AnySettings.Draw(t, "settings"), probes...)
		full := r.Timeline().Map(t.Context(), replayer.Facts, 30)
		for i, row := range r.Timeline().Map(t.Context(), replayer.Facts, rapid.IntRange(1, 9).Draw(t, "columns")).Rows {
			cells, at := full.Rows[i].Cells, row.LostAt
			if (at == 0) != r.Probes[i].Kept || at > 0 && (cells[at-1] != Lost || at > row.Said && !cells[at-2].Kept()) {
				t.Fatalf("lost at %d of %v; the probe says %+v", at, cells, r.Probes[i])
			}
		}
	})
}

func TestAFactMatchesAcrossMarkdown(t *testing.T) {
	transcript := memtest.Transcript("How much?", "The bank lent **48,000** euros, under `loan-7`.", "And 2*3?", "It is 6.")
	for phrase, said := range map[string]int{"48,000 euros": 1, "**48,000** euros": 1, "under loan-7": 1, "2*3": 2, "23": 0} {
		if f := Track(transcript, []formats.Probe{{Question: "?", Expect: []string{phrase}}})[0]; f.Said != said {
			t.Errorf("%q is said in turn %d, want %d", phrase, f.Said, said)
		}
	}
}

func TestFullHistoryLosesNoFactAtAnyRequest(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		transcript := memtest.AnyToolConversation.Draw(t, "conversation")
		probe := formats.Probe{Question: "What was said?", Evidence: []int{rapid.IntRange(0, len(transcript)-1).Draw(t, "message")}}
		replayer, r := replay(t, transcript, memtest.Settings("strategy", "buffer"), probe)
		cells := r.Timeline().Map(t.Context(), replayer.Facts, 100).Rows[0].Cells
		if slices.Contains(cells, Lost) || !cells[len(cells)-1].Kept() {
			t.Fatalf("got %v", cells)
		}
	})
}

func TestAskingMakesNoMoreRealCallsThanAreAnnounced(t *testing.T) {
	provider, client := memtest.NewProvider(t), memtest.Offline()
	transcript, _ := memtest.LongConversation(1, 6, 0)
	m := policy.New(memtest.Settings("preset", "langchain-summarize", "trigger", "50", "keep", "2", "summarizer", memtest.Writer))
	m.Transcript, client.Catalog, client.Cache = transcript, provider.Catalog(t), noCache{}
	err := NewReplayer(transcript, nil, client).Ask(t.Context(), m, []string{"Who?"}, func(int, Answer) {})
	made := len(provider.Requests())
	if err != nil {
		t.Fatalf("%d calls were announced and %d made: %v", policy.RealCallsToAsk(m), made, err)
	}
	verify.Equal(t, made, 1)
	verify.Equal(t, policy.RealCallsToAsk(m), made)
	if policy.AsksFreely(m) {
		t.Fatalf("%d calls were announced and %d made: %v", policy.RealCallsToAsk(m), made, err)
	}
}

type noCache struct{}

func (noCache) Cached(context.Context, string, string) ([]byte, error) { return nil, nil }

func (noCache) Cache(context.Context, string, string, []byte) error { return nil }
