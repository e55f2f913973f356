package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

// private are words of the conversations that Orders writes, and of their file's name.
var private = []string{"ORD-000", "nice weather", "look after", "Cancel it"}

func TestASavedBaselineHoldsNoValueAndPinsItsPrices(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "orders.jsonl", memtest.Orders(0, 1, 3, 0))
	check := func(k int, flags ...string) result {
		return checkWindow(t, k, append(flags, "orders.jsonl", "--target", "0", "--price-as", "openai:gpt-4.1")...)
	}
	saved := decoded[collection.CheckJSON](t, check(2, "--save-baseline", "baseline.json", "--json", "--price", "openai:gpt-4.1=10,1,40"))
	wantPhrases(t, readFile(t, "baseline.json"), []string{"loss_digests"}, append(private, "orders.jsonl"))

	again := decoded[collection.CheckJSON](t, check(2, "--baseline", "baseline.json", "--json"))
	verify.Equal(t, again.Passed, true)
	wantSameCost(t, "at the baseline's prices", again.Cost, saved.Cost)
	wantPhrases(t, check(1, "--baseline", "baseline.json").stdout, []string{"“ORD-0002”: dropped (new)"}, []string{"“ORD-0003”: dropped (new)"})
	wantPhrases(t, check(9, "--baseline", "baseline.json").stdout, []string{"FAIL  an estimated"}, nil)

	for range 2 {
		verify.Equal(t, check(1, "--baseline", "baseline.json", "--save-baseline", "baseline.json").code, 1)
	}
	for share, code := range map[float64]int{1.01: 0, 0.99: 1} {
		verify.Equal(t, check(2, "--baseline", "baseline.json", "--max-cost", fmt.Sprint(share*saved.Cost)).code, code)
	}
}

func TestRatesCompareOtherConversations(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(path string, first, longer, solvedInTen int) {
		var lines []string
		for i := range 60 {
			lines = append(lines, strings.Replace(memtest.Order(first+i, longer+i%3), "{", fmt.Sprintf(`{"solved": %t, `, i%10 < solvedInTen), 1))
		}
		writeFile(t, path, strings.Join(lines, "\n"))
	}
	write("before.jsonl", 0, 0, 9)
	verify.Equal(t, run(t, noVariables, "", "check", "before.jsonl", "--all", "--save-baseline", "baseline.json").code, 0)
	for _, tc := range []struct {
		longer, solvedInTen int
		failed              []string
	}{
		{0, 9, nil}, {0, 8, nil}, {0, 3, []string{"rate-success_rate", "rate-cost_per_solved"}},
		{3, 9, []string{"rate-cost", "rate-requests", "rate-cost_per_solved"}},
	} {
		write("after.jsonl", 100, tc.longer, tc.solvedInTen)
		r := run(t, noVariables, "", "check", "after.jsonl", "--all", "--baseline", "baseline.json", "--rates", "--json")
		var failed []string
		for _, condition := range decoded[collection.CheckJSON](t, r).Conditions {
			if !condition.Met {
				failed = append(failed, condition.Name)
			}
		}
		verify.Equal(t, failed, tc.failed)
	}
	verify.Equal(t, run(t, noVariables, "", "check", "after.jsonl", "--all", "--rates").code, 2)
}

func TestReportsAndTheJobSummaryHoldNoTextUnlessAsked(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "orders.jsonl", memtest.Orders(0, 1, 3, 0))
	inActions := func(name string) string { return map[string]string{"GITHUB_STEP_SUMMARY": "summary.md"}[name] }
	for _, command := range []string{"check --strategy window --k 1", "tune --strategies window --ks 1 --target 0 --rank tokens"} {
		args := strings.Fields(command + " orders.jsonl --all --report out/report.html")
		run(t, inActions, "", args...)
		wantPhrases(t, readFile(t, "out/report.html"), []string{"Where the money goes", "The method"}, append(private, "<script", "<link", "src="))
		run(t, noVariables, "", append(args, "--report-values")...)
		wantPhrases(t, readFile(t, "out/report.html"), []string{"ORD-0003"}, private[1:])
	}
	wantPhrases(t, readFile(t, "summary.md"), []string{"memplay check failed", "| FAIL | 2 of 4 needs kept"}, private)
}
