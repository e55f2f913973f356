package cli_test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"memplay/cli"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/policy"
)

func TestASweepOfSeveralConversationsSumsTheirOwnAndHoldsHalfOut(t *testing.T) {
	between := []int{0, 3, 1, 0, 0}
	sweep := []string{"tune", "-", "--json", "--strategies", "window", "--ks", "1,2,4", "--price-as", "gpt-6-luna"}
	report := decoded[collection.TuningJSON](t, run(t, noVariables, memtest.Orders(between...), append(sweep, "--all", "--current",
		"window k=1")...))

	var tokens []int
	total, money := 0, 0.0
	for i, turns := range between {
		alone := decoded[lab.TuningJSON](t, run(t, noVariables, memtest.Order(i+1, turns), sweep...)).Results[1]
		tokens, total, money = append(tokens, alone.TotalTokens), total+alone.TotalTokens, money+alone.Cost
	}
	slices.Sort(tokens)
	got, want := report.Results[1], lab.Spread{Conversations: 5, Whole: 4, P50: tokens[2], P95: tokens[4]}
	verify.Equal(t, got.Kept, 4)
	verify.Equal(t, got.Probes, 5)
	verify.Equal(t, got.TotalTokens, total)
	verify.Equal(t, *got.Spread, want)
	verify.Equal(t, got.Lost.Of(lab.Dropped), 1)
	verify.Equal(t, cost.Money(got.Cost), cost.Money(money))

	// The odd conversations are content with k = 2, which loses the second conversation's need, so they take the next safer choice.
	holdout := report.Holdout
	verify.Equal(t, report.Best.Settings.K, 4)
	verify.Equal(t, holdout.Folds[0].Settings.K, 4)
	verify.Equal(t, holdout.Kept, 5)
	if !holdout.MeetsTarget {
		t.Fatalf("the holdout is %+v", holdout)
	}
	if report.Current.Kept != 3 || report.Recommendation.Switch || !strings.Contains(report.Verdict, "only if you accept what it loses") {
		t.Errorf("the verdict is %q", report.Verdict)
	}
}

func TestPresetsAloneTakeTheLimitsForTheirMainSettings(t *testing.T) {
	sweep := []string{"tune", "-", "--all", "--csv", "--presets", "langchain-summarize,agents-session", "--limits", "90", "--keep", "4"}
	rows := strings.Split(run(t, noVariables, memtest.Orders(0, 1), sweep[:len(sweep)-2]...).stdout, "\n")
	if len(rows) != 4 || !strings.Contains(rows[1], "langchain-summarize,trigger,90,2,") || !strings.Contains(rows[2],
		"agents-session,keep,90,2,") {
		t.Errorf("got %q", rows)
	}
	sweep[3] = "--json"
	if s := decoded[lab.TuningJSON](t, run(t, noVariables, memtest.Orders(0, 1), sweep...)).Results[0].Settings; s.Keep.Value != 4 {
		t.Errorf("a flag beside the presets is lost: %s", policy.Label(*s))
	}
	if r := run(t, noVariables, memtest.Orders(0), "tune", "-", "--presets", "token"); r.code != 2 {
		t.Errorf("a strategy passes for a preset: %+v", r)
	}
}

func TestASweepOfSeveralConversationsSaysWhatItSpendsAndPaysOnce(t *testing.T) {
	provider, db := memtest.NewProvider(t), t.TempDir()+"/db"
	sweep := []string{"tune", "-", "--all", "--db", db, "--summarizer", memtest.Writer, "--strategies", "summary", "--target", "0"}
	first := run(t, provider.Getenv, memtest.Orders(0, 1), sweep...)
	again := run(t, provider.Getenv, memtest.Orders(0, 1), sweep...)
	if !strings.Contains(first.stderr, "up to 5 calls") || len(provider.Requests()) != 5 || again.stdout != first.stdout {
		t.Errorf("after %d calls: %+v\n%+v", len(provider.Requests()), first, again)
	}
}

func TestAStoppedSweepOfSeveralConversationsPrintsNoFigures(t *testing.T) {
	provider := memtest.NewProvider(t)
	ctx, stop := context.WithCancel(t.Context())
	provider.Script(func(memtest.Request) http.HandlerFunc {
		if len(provider.Requests()) > 2 {
			stop()
		}
		return nil
	})
	var stdout strings.Builder
	sweep := []string{"tune", "-", "--all", "--db", t.TempDir() + "/db", "--summarizer", memtest.Writer, "--strategies", "summary"}
	code := cli.Run(ctx, sweep, cli.Env{Getenv: provider.Getenv, Stdin: strings.NewReader(memtest.Orders(0, 5)), Stdout: &stdout,
		Stderr: io.Discard})
	if code != 1 || stdout.Len() > 0 || len(provider.Requests()) != 3 {
		t.Errorf("exit %d after %d calls, with %s", code, len(provider.Requests()), stdout.String())
	}
}

func TestWhatASweepLeavesUnusedOrUnjudgedIsSaid(t *testing.T) {
	const plain = `{"settings": {"strategy": "none"},` +
		`"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}`
	r := run(t, noVariables, memtest.Orders(0)+plain, "tune", "-", "--all", "--presets", "langchain-trim", "--prune-tos", "50,100")
	for _, want := range []string{`#2: Its "settings" for memory are not used`, "--prune-tos applies to none", "1 had nothing to lose"} {
		if !strings.Contains(r.stderr+r.stdout, want) {
			t.Errorf("%q is missing from %+v", want, r)
		}
	}
}
