package cli_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memplay/cli"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func decoded[T any](t *testing.T, r result) (report T) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		t.Fatalf("%v in %+v", err, r)
	}
	return report
}

// checkWindow checks the files under a window of k exchanges.
func checkWindow(t *testing.T, k int, args ...string) result {
	t.Helper()
	return run(t, noVariables, "", append([]string{"check", "--all", "--strategy", "window", "--k", fmt.Sprint(k)}, args...)...)
}

func TestCheckNamesEachLossAndHoldsToItsLimits(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "orders.jsonl", memtest.Orders(0, 1, 3, 0))
	r := checkWindow(t, 2, "orders.jsonl")
	if first, _, _ := strings.Cut(r.stdout, "\n"); r.code != 1 ||
		first != "orders.jsonl#3: the request for message 12 lacks “ORD-0003”: dropped" {
		t.Errorf("got %+v", r)
	}
	report := decoded[collection.CheckJSON](t, checkWindow(t, 2, "orders.jsonl", "--json"))
	if report.Passed {
		t.Fatalf("got %+v", report)
	}
	verify.Equal(t, report.Kept, 3)
	verify.Equal(t, report.Probes, 4)
	verify.Equal(t, report.Settings.K, 2)
	verify.Equal(t, *report.Lost[0].At, 12)
	verify.Equal(t, report.Whole, 3)
	replayed := 0
	for n := 1; n <= 4; n++ {
		r := run(t, noVariables, "", "replay", "orders.jsonl", "--conversation", fmt.Sprint(n), "--strategy", "window", "--k", "2", "--json")
		replayed += r.replay(t).Totals.Tokens()
	}
	if report.TotalTokens != replayed {
		t.Errorf("the total is %d, and the replays take %d", report.TotalTokens, replayed)
	}
	for flags, code := range map[string]int{
		"--target 0.75": 2, "--target 75": 0, "--target 76": 1, "--target 101": 2, "--max-tokens lots": 2, "--tolerance -1": 2,
		"--sample 3": 2, "--ask": 2,
		fmt.Sprint("--target 0 --max-tokens ", replayed): 0, fmt.Sprint("--target 0 --max-tokens ", replayed-1): 1,
		"missing.json": 2, "--conversation 1": 2, "--baseline orders.jsonl": 2, "--baseline missing.json": 2,
	} {
		if r := checkWindow(t, 2, append(strings.Fields(flags), "orders.jsonl")...); r.code != code {
			t.Errorf("%s: got %+v", flags, r)
		}
	}
	if r := run(t, noVariables, "", "check", "orders.jsonl"); r.code != 2 || !strings.Contains(r.stderr, "--all") {
		t.Errorf("without --all: %+v", r)
	}
	if r := run(t, noVariables, "User: Hi\nAI: Hello", "check", "-"); r.code != 2 {
		t.Errorf("with nothing to keep, the check must not pass: %+v", r)
	}
}

func TestABaselineFailsOnANewLossOrAHigherTotalWhateverTheTarget(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "chats/orders.jsonl", memtest.Orders(0, 1, 3, 0))
	const baseline = "chats/baseline.json"
	output, err := os.Create(baseline)
	must(t, err)
	defer output.Close()
	var stderr strings.Builder
	save := []string{"check", "chats", "--all", "--json", "--strategy", "window", "--k", "2", "--target", "0"}
	if code := cli.Run(t.Context(), save, cli.Env{Getenv: noVariables, Stdout: output, Stderr: &stderr}); code != 0 {
		t.Fatalf("saving the baseline beside the conversations: %s", stderr.String())
	}
	against := func(k int, flags ...string) result {
		return checkWindow(t, k, append(flags, "chats", "--baseline", baseline, "--target", "0")...)
	}
	if r := against(2); r.code != 0 {
		t.Errorf("unchanged: %+v", r)
	}
	if r := against(1); r.code != 1 || strings.Count(r.stdout, "(new)") != 1 || !strings.Contains(r.stdout, "“ORD-0002”: dropped (new)") {
		t.Errorf("with a new loss: %+v", r)
	}
	if dearer, allowed := against(9), against(9, "--tolerance", "50"); dearer.code != 1 || allowed.code != 0 {
		t.Errorf("with a higher total: %+v\n%+v", dearer, allowed)
	}
	must(t, os.Rename("chats/orders.jsonl", "chats/renamed.jsonl"))
	if r := against(2); r.code != 0 {
		t.Errorf("with the file renamed: %+v", r)
	}
	writeFile(t, "chats/renamed.jsonl", memtest.Orders(0, 1))
	if r := against(2); r.code != 1 || !strings.Contains(r.stdout, "2 conversations, and the baseline has 4") {
		t.Errorf("with conversations gone: %+v", r)
	}
}

func TestAnUnreadableConversationIsSkippedAndFailsOnlyACheck(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "chats/a.jsonl", memtest.Order(1, 0)+"\n{\"messages\": [<\n"+memtest.Order(2, 3))
	writeFile(t, "chats/deeper/B & C.JSON", memtest.Order(3, 0))
	writeFile(t, "chats/.hidden/c.json", "?")
	writeFile(t, "chats/photo.png", "?")
	writeFile(t, "chats/README.md", "Our recordings.")
	type junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	for target, want := range map[string]junit{"50": {Tests: 6, Failures: 1, Errors: 1}, "100": {Tests: 6, Failures: 3, Errors: 1}} {
		r := checkWindow(t, 2, "chats", "./chats/a.jsonl", "--json", "--target", target, "--junit", "out/junit.xml")
		report := decoded[collection.CheckJSON](t, r)
		verify.Equal(t, r.code, 1)
		verify.Equal(t, report.Conversations, 3)
		if report.Passed || !strings.Contains(r.stderr, "Skipped chats/a.jsonl#2: line 2") {
			t.Fatalf("got %+v", r)
		}
		var got junit
		written, err := os.ReadFile("out/junit.xml")
		if err != nil || xml.Unmarshal(written, &got) != nil || got != want {
			t.Errorf("at target %s: %v\n%s", target, err, written)
		}
	}
	r := run(t, noVariables, "", "tune", "chats", "--all", "--json")
	if report := decoded[collection.TuningJSON](t, r); r.code != 0 || len(report.Skipped) != 1 || report.Best.Conversations != 3 {
		t.Errorf("tune: %d, %s", r.code, r.stderr)
	}
}

func TestProbesTakeThePlaceOfNeedsAndTheCheckSaysSo(t *testing.T) {
	file := strings.Replace(memtest.Order(1, 3), "{", `{"probes": [{"at": 2, "expect": ["my order"]}], `, 1)
	check := []string{"check", "-", "--strategy", "none"}
	if r := run(t, noVariables, file, check...); r.code != 0 || !strings.Contains(r.stderr, "leaves out 1 need") {
		t.Errorf("got %+v", r)
	}
	if r := run(t, noVariables, file, append(check, "--needs")...); r.code != 1 || strings.Contains(r.stderr, "leaves out") {
		t.Errorf("with --needs: %+v", r)
	}
}
