package lab

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
)

func sweep(t rapid.TB, replayer *Replayer, goal Goal, all ...memory.Settings) Tuning {
	t.Helper()
	s := NewSweep(all, all[0])
	if err := replayer.Run(context.Background(), s, func() {}); err != nil {
		t.Fatal(err)
	}
	return s.Tuning(goal)
}

func TestEachResultEqualsAReplayAndTheBestIsTheCheapest(t *testing.T) {
	conversation, probes := memtest.LongConversation(2, 10, 4)
	memtest.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(memtest.AnySettings, 1, 5).Draw(t, "settings")
		goal := Goal{Target: float64(25 * rapid.IntRange(0, 4).Draw(t, "quarters"))}
		tuning := sweep(t, NewReplayer(conversation, probes, memtest.Offline()), goal, all...)
		best := tuning.Best()
		for i, got := range tuning.Results {
			_, r := replay(t, conversation, all[i], probes...)
			if want := (Result{Settings: all[i], Kept: r.Kept(), Probes: 4, Bill: r.Bill(), Lost: got.Lost}); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("got %+v, want %+v", got, want)
			}
			if float64(25*got.Kept) >= tuning.Target && (best == nil || best.Tokens() > got.Tokens()) {
				t.Fatalf("%+v beats %+v", got, best)
			}
		}
		if len(tuning.Results) != len(all) || best != nil && float64(25*best.Kept) < tuning.Target {
			t.Fatalf("%d results, and the best is %+v", len(tuning.Results), best)
		}
	})
}

func TestANearMissIsNamedOnlyIfItIsCloseAndMuchCheaper(t *testing.T) {
	result := func(kept, tokens int) (r Result) {
		r.Settings, r.Kept, r.Probes, r.InputTokens = memtest.Settings("strategy", "token", "limit", "100"), kept, 10, tokens
		return r
	}
	for _, tc := range []struct {
		kept, tokens int
		want         string
	}{{9, 400, "If 9 of 10 will do, Token window · 100 takes 400 tokens."}, {9, 600, ""}, {7, 100, ""}} {
		tuning := Tuning{Goal: Goal{Target: 100}, Results: []Result{result(10, 1000), result(tc.kept, tc.tokens)}}
		if got := tuning.NearMiss(); got != tc.want {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestVerdicts(t *testing.T) {
	short, long := 3, 60
	for _, tc := range []struct {
		turns      int
		strategies string
		unsaid     bool
		want       string
	}{
		{short, "summary buffer", false, "Full history is the cheapest here"},
		{short, "summary", false, "Full history is cheaper still"},
		{long, "buffer vector", false, "% fewer tokens than full history"},
		{long, "token", false, "None of these settings keeps every fact. Full history does"},
		{long, "buffer", true, "Not even full history keeps every fact: it has 2 of 3"},
	} {
		conversation, probes := memtest.LongConversation(3, tc.turns, 3)
		if tc.unsaid {
			probes[0].Expect = []string{"zebra"}
		}
		all, _ := Grid{Strategies: tc.strategies, Limits: "300", SummaryLimits: "1000"}.Settings(memory.DefaultSettings())
		if got := sweep(t, NewReplayer(conversation, probes, memtest.Offline()), Goal{Target: 100}, all...).Verdict(); !strings.Contains(
			got,
			tc.want,
		) {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestAStoppedSweepGoesOnWhereItWas(t *testing.T) {
	conversation, probes := memtest.LongConversation(4, 10, 2)
	base := memory.DefaultSettings()
	all, _ := Grid{}.Suited(conversation, base).Settings(base)
	replayer, s := NewReplayer(conversation, probes, memtest.Offline()), NewSweep(all, base)
	ctx, stop := context.WithCancel(t.Context())
	if err := replayer.Run(ctx, s, stop); !errors.Is(err, context.Canceled) || len(s.Left()) == 0 {
		t.Fatalf("got %v with %d left", err, len(s.Left()))
	}
	left, runs := len(s.Left()), 0
	if err := replayer.Run(t.Context(), s, func() { runs++ }); err != nil || runs != left || left == len(all) || s.Done() != len(all) {
		t.Errorf("got %v after %d runs, for %d of %d", err, runs, left, len(all))
	}
}

func TestGrids(t *testing.T) {
	conversation, _ := memtest.LongConversation(5, 100, 0)
	base := memory.DefaultSettings()
	want := Grid{
		Strategies: "buffer, window, token, summary, summary-buffer, vector, entity",
		Limits:     "70, 100, 150, 300, 500, 700, 1000, 2000, 3000, 5000", Ks: "1, 3, 7, 15, 30, 70", SummaryLimits: "64, 256, 1024",
	}
	if got := (Grid{}).Suited(conversation, base); got != want {
		t.Errorf("got %+v", got)
	}
	all, err := Grid{Strategies: "token,buffer, summary-buffer token", Limits: "100,200,100"}.Suited(conversation, base).Settings(base)
	var labels []string
	for _, s := range all {
		labels = append(labels, s.Label())
	}
	if got := strings.Join(labels, "; "); err != nil ||
		got != "Token window · 100; Token window · 200; Full history; "+
			"Summary + recent window · 100 · cap 256; Summary + recent window · 200 · cap 256" {
		t.Errorf("got %s, %v", got, err)
	}
	many := strings.Join(formatInts(rapid.SliceOfNDistinct(rapid.IntRange(4, 9999), 40, 40, rapid.ID).Example(1)), " ")
	for grid, want := range map[Grid]string{
		{Strategies: "tokens"}: "strategy must be one of", {Strategies: "buffer", Limits: "-1"}: "limit must be",
		{Strategies: "summary-buffer", Limits: many, SummaryLimits: many}: "may try 1,000 settings",
	} {
		if _, err := grid.Settings(base); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60v: got %v, want %q", grid, err, want)
		}
	}
}

func TestACommaInsideANumberIsNoSeparator(t *testing.T) {
	for list, want := range map[string][]int{
		"1,500": {1500}, "500, 1,500, 12,000": {500, 1500, 12_000}, "1,000,000": {1_000_000},
		"50,100,200": {50, 100, 200}, "0,100": {0, 100}, "1,000,2,500": {1000, 2500}, "100,1000": {100, 1000},
	} {
		all, err := Grid{Strategies: "token", Limits: list}.Settings(memory.DefaultSettings())
		var got []int
		for _, s := range all {
			got = append(got, s.Limit)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", list, got, err)
		}
	}
}

func TestAReplayIsTheSameWhateverWasReplayedBeforeIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		conversation, probes := memtest.LongConversation(rapid.Uint64Range(1, 50).Draw(t, "seed"), 6, 2)
		used := NewReplayer(conversation, probes, memtest.Offline())
		for range 3 {
			oneOf := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
			s := memtest.Settings("entities", "true", "strategy", oneOf("entity", "summary", "token"), "note_limit", oneOf("96", "8"),
				"counting", oneOf("chat", "plain"), "reset_every", oneOf("0", "4"))
			got, _ := used.Replay(t.Context(), s, model.MayCall, nil)
			want, _ := NewReplayer(conversation, probes, memtest.Offline()).Replay(t.Context(), s, model.MayCall, nil)
			if !reflect.DeepEqual(got.JSON(true), want.JSON(true)) {
				t.Fatalf("under %s they differ", s.Label())
			}
		}
	})
}

func TestSettingsThatLeaveOutTheInputAreNamed(t *testing.T) {
	conversation, probes := memtest.LongConversation(2, 10, 4)
	all := []memory.Settings{memtest.Settings("strategy", "none"), memtest.Settings("preset", "langchain-trim", "limit", "1")}
	results := sweep(t, NewReplayer(conversation, probes, memtest.Offline()), Goal{}, all...).Results
	if results[0].InputWarning() != "" || results[1].WithoutInput != conversation.Turns() || results[1].InputWarning() == "" {
		t.Errorf("the input is left out of %d and %d requests", results[0].WithoutInput, results[1].WithoutInput)
	}
}
