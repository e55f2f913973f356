package lab

import (
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// option is what a token window comes to on each of four conversations, which have ten needs each. Full history takes 1,000 tokens.
type option struct {
	tokens                   int
	lost                     [4]int
	withoutTask, overContext int
}

func billOf(tokens int) cost.Bill {
	return cost.Bill{{Line: cost.Line{Tariff: cost.Tariff{Model: cost.StandIn}}, Tokens: cost.Tokens{cost.Fresh: tokens}}}
}

// tuningOf gives each option a limit of its tokens. realBill is that of each conversation, or 0 if none was recorded.
func tuningOf(realBill int, options ...option) Tuning {
	full := memtest.Settings("strategy", "buffer")
	s := Sweep{FullHistory: full, Current: full, Goal: Goal{Target: 100, ByMoney: true, OfNeeds: true}}
	sums := map[memory.Settings]*ResultSum{}
	for i, o := range append([]option{{tokens: 1000}}, options...) {
		settings := full
		if i > 0 {
			settings.Strategy, settings.Limit = "token", o.tokens
		}
		s.grid, sums[settings] = append(s.grid, settings), NewResultSum(settings, len(o.lost))
		for position, lost := range o.lost {
			outcome := ReplayEnd{Result: Result{
				Kept: 10 - lost, Probes: 10, Totals: Totals{InputTokens: o.tokens}, WithoutTask: o.withoutTask,
				Estimate: cost.Estimate{Bill: billOf(o.tokens), OverContext: o.overContext, Prompts: uint64(o.tokens)},
			}}
			if realBill > 0 {
				outcome.Audit = &cost.Audit{Reported: billOf(realBill), Estimated: billOf(1000)}
			}
			sums[settings].Add(position, outcome)
		}
	}
	return s.Tuning(sums)
}

func TestAVerdictCanBeActedOn(t *testing.T) {
	for name, tc := range map[string]struct {
		realBill int
		options  []option
		// limit is 0 if the verdict is to keep full history.
		limit int
		says  string
	}{
		"a clear saving":         {options: []option{{tokens: 500}, {tokens: 700}}, limit: 500, says: "$1.00 for each 1,000 conversations, which is 50%"},
		"nothing cheaper":        {options: []option{{tokens: 1200}}, says: "cost 20% more"},
		"under the least error":  {options: []option{{tokens: 985}}, says: "within our error of 2%"},
		"under the real error":   {realBill: 900, options: []option{{tokens: 920}}, says: "within our error of 11%"},
		"over the real error":    {realBill: 900, options: []option{{tokens: 850}}, limit: 850, says: "where we allow for an error of 11%"},
		"without the task":       {options: []option{{tokens: 500, withoutTask: 1}}, says: "drop the task"},
		"over the context":       {options: []option{{tokens: 500, overContext: 1}}, says: "pass the model's context window in 4 requests"},
		"the next without fault": {options: []option{{tokens: 500, withoutTask: 1}, {tokens: 700}}, limit: 700},
		"lucky on one half, so safer": {
			options: []option{{tokens: 400, lost: [4]int{0, 3, 0, 0}}, {tokens: 500}, {tokens: 700}},
			limit:   500, says: "not chosen on, the cheapest choices kept only 37",
		},
		"lucky, with nothing safer": {options: []option{{tokens: 400, lost: [4]int{0, 3, 0, 0}}}, says: "nothing that sends other prompts keeps"},
	} {
		tuning := tuningOf(tc.realBill, tc.options...)
		v := tuning.Verdict
		if v.Switch != (tc.limit > 0) || v.Switch && v.Choice.Settings.Limit != tc.limit {
			t.Errorf("%s: the verdict is %q", name, tuning.Advice())
		}
		if !strings.Contains(tuning.Advice().String(), tc.says) {
			t.Errorf("%s: %q lacks %q", name, tuning.Advice(), tc.says)
		}
		if v.Best.Settings != v.Choice.Settings || v.Switch && !tuning.Meets(v.Holdout.Total) {
			t.Errorf("%s: the best is %s, and the holdout kept %d", name, policy.Label(v.Best.Settings), v.Holdout.Total.Kept)
		}
	}
}

func TestAHoldoutThatFailedIsReported(t *testing.T) {
	tuning := tuningOf(0, option{tokens: 400, lost: [4]int{0, 3, 0, 0}}, option{tokens: 500, lost: [4]int{1, 0, 0, 0}}, option{tokens: 990})
	tuning.Target = 95
	if v := tuning.decide(); v.Switch || v.Holdout.Total.Kept != 36 {
		t.Errorf("the holdout kept %d, and the verdict is %+v", v.Holdout.Total.Kept, policy.Label(v.Choice.Settings))
	}
}

func TestRowsFoldWhatSendsTheSameAndKeepWhatMatters(t *testing.T) {
	options := []option{{tokens: 1000}, {tokens: 900}}
	for tokens := 100; tokens < 120; tokens++ {
		options = append(options, option{tokens: tokens, lost: [4]int{1, 1, 1, 1}})
	}
	tuning := tuningOf(0, options...)
	rows, all := tuning.Rows(UsualRows)
	if len(rows) != UsualRows || all != 22 {
		t.Fatalf("%d rows of %d", len(rows), all)
	}
	for i, want := range map[int]string{8: "recommended", 9: "now, 1 more alike"} {
		if got := strings.Join(tuning.Tags(rows[i]), ", "); got != want {
			t.Errorf("row %d is tagged %q, want %q", i+1, got, want)
		}
	}
	if rows, _ := tuning.Rows(0); len(rows) != all {
		t.Errorf("all the rows are %d", len(rows))
	}
}
