package lab

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func sweep(t rapid.TB, replayer *Replayer, goal Goal, all ...memory.Settings) Tuning {
	t.Helper()
	s := Sweep{All: all, grid: all, FullHistory: policy.FullHistory(all[0]), Current: policy.FullHistory(all[0]), IsCurrentAssumed: true, Goal: goal}
	sums := map[memory.Settings]*ResultSum{}
	for _, settings := range s.Needed() {
		outcome, err := replayer.Try(context.Background(), settings)
		if err != nil {
			t.Fatal(err)
		}
		sums[settings] = NewResultSum(settings, 1)
		sums[settings].Add(0, outcome)
	}
	return s.Tuning(sums)
}

func TestEachResultEqualsAReplayAndTheBestIsTheCheapest(t *testing.T) {
	transcript, probes := memtest.LongConversation(2, 10, 4)
	memtest.Check(t, func(t *rapid.T) {
		all := distinct(rapid.SliceOfN(memtest.AnySettings, 1, 5).Draw(t, "settings"))
		goal := Goal{Target: float64(25 * rapid.IntRange(0, 4).Draw(t, "quarters"))}
		tuning := sweep(t, NewReplayer(transcript, probes, memtest.Offline()), goal, all...)
		choice := tuning.Verdict.Choice
		for i, got := range tuning.Results {
			_, r := replay(t, transcript, all[i], probes...)
			if want := r.Result; got.Totals != want.Totals || got.Kept != want.Kept || !slices.Equal(got.Bill, want.Bill) {
				t.Fatalf("got %+v, want %+v", got, want)
			}
			if tuning.Meets(got) && got.Fault() == "" && choice.Tokens() > got.Tokens() {
				t.Fatalf("%+v beats %+v", got, choice)
			}
		}
		if len(tuning.Results) != len(all) || !tuning.Meets(choice) {
			t.Fatalf("%d results, and the choice is %+v", len(tuning.Results), choice)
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
	}{{9, 400, "If 9 of 10 facts will do, Token window · 100 would take 60% fewer tokens than that."}, {9, 600, ""}, {7, 100, ""}} {
		tuning := Tuning{Goal: Goal{Target: 100}, Results: []Result{result(10, 1000), result(tc.kept, tc.tokens)}}
		tuning.Verdict.Choice = tuning.Results[0]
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
		{short, "summary buffer", false, "Keep what you have (taken to be full history). You stay at"},
		{short, "summary", false, "% more tokens. It risks nothing new"},
		{long, "buffer vector", false, "Switch to Recall by similarity · 300. That saves"},
		{long, "token", false, "because nothing that sends other prompts keeps every fact"},
		{long, "buffer", true, "2 of 3 facts (not even full history meets it, since no message holds"},
	} {
		transcript, probes := memtest.LongConversation(3, tc.turns, 3)
		if tc.unsaid {
			probes[0].Expect = []string{"zebra"}
		}
		all, _ := Grid{Strategies: tc.strategies, lists: lists{"limit": "300", "summary_limit": "1000"}}.Settings(policy.Defaults())
		got := sweep(t, NewReplayer(transcript, probes, memtest.Offline()), Goal{Target: 100}, all...).Advice().String()
		if !strings.Contains(got, tc.want) {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestGrids(t *testing.T) {
	transcript, _ := memtest.LongConversation(5, 100, 0)
	base := policy.Defaults()
	want := Grid{
		Strategies: "buffer, window, token, summary, summary-buffer, vector, entity",
		lists:      lists{"limit": "70, 100, 150, 300, 500, 700, 1000, 2000, 3000, 5000", "k": "1, 3, 7, 15, 30, 70", "summary_limit": "64, 256, 1024"},
	}
	if got := (Grid{}).Suited(transcript, base); got.Strategies != want.Strategies || !reflect.DeepEqual(got.lists, want.lists) {
		t.Errorf("got %+v", got)
	}
	all, err := Grid{Strategies: "token,buffer, summary-buffer token", lists: lists{"limit": "100,200,100"}}.Suited(transcript, base).Settings(base)
	var labels []string
	for _, s := range all {
		labels = append(labels, policy.Label(s))
	}
	if got := strings.Join(labels, "; "); err != nil ||
		got != "Token window · 100; Token window · 200; Full history; "+
			"Summary + recent window · 100 · cap 256; Summary + recent window · 200 · cap 256" {
		t.Errorf("got %s, %v", got, err)
	}
	many := strings.Join(formatInts(rapid.SliceOfNDistinct(rapid.IntRange(4, 9999), 40, 40, rapid.ID).Example(1)), " ")
	for grid, want := range map[*Grid]string{
		{Strategies: "tokens"}: "strategy must be one of", {Strategies: "buffer", lists: lists{"limit": "-1"}}: "limit must be",
		{Strategies: "summary-buffer", lists: lists{"limit": many, "summary_limit": many}}: "may try 1,000 settings",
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
		all, err := Grid{Strategies: "token", lists: lists{"limit": list}}.Settings(policy.Defaults())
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
		transcript, probes := memtest.LongConversation(rapid.Uint64Range(1, 50).Draw(t, "seed"), 6, 2)
		used := NewReplayer(transcript, probes, memtest.Offline())
		for range 3 {
			oneOf := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
			s := memtest.Settings("entities", "true", "strategy", oneOf("entity", "summary", "token"), "note_limit", oneOf("96", "8"),
				"counting", oneOf("chat", "plain"), "reset_every", oneOf("0", "4"))
			got, _ := used.Replay(t.Context(), s, model.MayCall, nil)
			want, _ := NewReplayer(transcript, probes, memtest.Offline()).Replay(t.Context(), s, model.MayCall, nil)
			if !reflect.DeepEqual(got.JSON(nil, true), want.JSON(nil, true)) {
				t.Fatalf("under %s they differ", policy.Label(s))
			}
		}
	})
}

func TestSettingsThatLeaveOutTheInputAreNamed(t *testing.T) {
	transcript, probes := memtest.LongConversation(2, 10, 4)
	all := []memory.Settings{memtest.Settings("strategy", "none"), memtest.Settings("preset", "langchain-trim", "limit", "1")}
	results := sweep(t, NewReplayer(transcript, probes, memtest.Offline()), Goal{}, all...).Results
	if results[0].Fault() != "" || results[1].WithoutTask != transcript.Turns() || results[1].Fault() == "" {
		t.Errorf("the input is left out of %d and %d requests", results[0].WithoutTask, results[1].WithoutTask)
	}
}

func TestACommaThatMayStandInsideANumberIsPointedOut(t *testing.T) {
	for list, want := range map[string]string{
		"12,500": "12500", "128,500": "128500", "8000 12,500,25,000": "12500", "128,500, 200,000": "128500", "64,000,128,500": "128500",
		"12,000": "", "1,500": "", "100,300,700": "", "12, 500": "", "1000,3000": "",
	} {
		got := strings.Join(Grid{lists: lists{"limit": list, "k": "10,100"}}.Ambiguities(), " ")
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q", list, got)
		}
	}
}

func TestASlidingWindowCanSendLessAndCostMore(t *testing.T) {
	transcript, probes := memtest.LongConversation(8, 100, 2)
	window, full := memtest.Settings("strategy", "token", "limit", "2000"), memtest.Settings("strategy", "buffer")
	tuning := sweep(t, NewReplayer(transcript, probes, memtest.Offline()), Goal{ByMoney: true}, window, full)
	if tuning.Verdict.Switch || !strings.HasPrefix(tuning.FalseEconomy(), "Token window · 2,000 sends") {
		t.Errorf("got %q, and %q", tuning.Advice(), tuning.FalseEconomy())
	}
	noDiscount := Goal{ByMoney: true, Prices: cost.Prices{{Model: cost.StandIn, Input: 1, Cached: 1, Output: 4}}}
	tuning = sweep(t, NewReplayer(transcript, probes, memtest.Offline()), noDiscount, window, full)
	if !tuning.Verdict.Switch || tuning.FalseEconomy() != "" {
		t.Errorf("without a cheaper cache: %q, and %q", tuning.Advice(), tuning.FalseEconomy())
	}
}
