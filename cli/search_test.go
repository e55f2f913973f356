package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest/verify"
)

const codingAgent = "../docs/examples/coding-agent.jsonl"

func tuneAgent(t *testing.T, flags ...string) lab.TuningJSON {
	return decoded[lab.TuningJSON](t, run(t, noVariables, "", append([]string{"tune", codingAgent, "--all", "--json"}, flags...)...))
}

func TestTheSearchFindsACombinationThatItsFlagsRepeat(t *testing.T) {
	tuned := tuneAgent(t, "--strategies", "search", "--target", "99")
	if len(tuned.Recommendation.Parts) < 2 || !tuned.Holdout.MeetsTarget {
		t.Fatalf("got %+v", tuned.Recommendation)
	}
	flags := append([]string{"check", codingAgent, "--all", "--json", "--target", "99"}, strings.Fields(tuned.Recommendation.Flags)...)
	checked := decoded[collection.CheckJSON](t, run(t, noVariables, "", flags...))
	verify.Equal(t, checked.Kept, tuned.Best.Kept)
	verify.Equal(t, cost.Money(checked.Cost), cost.Money(tuned.Best.Cost))
	for _, part := range tuned.Recommendation.Parts {
		if part.Share <= 0 {
			t.Errorf("%+v contributes nothing", part)
		}
	}
}

func TestTurningTheCacheOnComesFirstWithWhatItSaves(t *testing.T) {
	marked, unmarked := tuneAgent(t, "--strategies", "buffer"), tuneAgent(t, "--strategies", "buffer", "--cache-marks=false")
	tip := unmarked.Recommendation.Tips[0]
	verify.Equal(t, strings.HasPrefix(tip.Text, "Turn prompt caching on"), true)
	verify.Equal(t, cost.Money(tip.Saving), cost.Money((unmarked.Current.Cost-marked.Current.Cost)*1000/8))
	verify.Equal(t, marked.Recommendation.Tips, nil)

	long := tuneAgent(t, "--strategies", "buffer", "--cache-life", "1h")
	verify.Equal(t, strings.HasPrefix(long.Recommendation.Tips[0].Text, "Have the cache last five minutes"), true)
}

func TestAProgramsUserGetsTheLinesToSet(t *testing.T) {
	var log strings.Builder
	line := func(kind, payload string) { fmt.Fprintf(&log, `{"type": %q, "payload": %s}`+"\n", kind, payload) }
	line("session_meta", `{"id": "s"}`)
	line("response_item", `{"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Run job JOB-7731."}]}`)
	for i := range 10 {
		line("response_item", fmt.Sprintf(`{"type": "function_call", "name": "shell", "call_id": "c%d", "arguments": "{\"job\": \"JOB-7731\"}"}`, i))
		line("response_item", fmt.Sprintf(`{"type": "function_call_output", "call_id": "c%d", "output": %q}`, i, strings.Repeat("all is well\n", 900)))
	}
	own := decoded[lab.TuningJSON](t, run(t, noVariables, log.String(), "tune", "-", "--json")).Recommendation.Program
	verify.Equal(t, own.Program, "Codex")
	if len(own.Lines) != 1 || !strings.HasPrefix(own.Lines[0], "tool_output_token_limit = ") {
		t.Errorf("got %+v", own)
	}
}

func TestTheSavingsOnRealTrafficAreThoseOfTheManual(t *testing.T) {
	folder := os.Getenv("MEMPLAY_TEST_DATA")
	if folder == "" {
		t.Skip("set MEMPLAY_TEST_DATA to a folder with airline.jsonl, claude-code and mini-swe-agent")
	}
	page, err := os.ReadFile("../docs/tune.md")
	must(t, err)
	for name, target := range map[string]string{"claude-code": "99", "mini-swe-agent": "99", "airline.jsonl": "100"} {
		tuned := decoded[lab.TuningJSON](t, run(t, noVariables, "", "tune", filepath.Join(folder, name), "--all", "--json", "--target", target))
		saving := func(then float64) float64 { return 100 * (1 - then/tuned.Current.Cost) }
		row := fmt.Sprintf("| %s%% | `%s` | %.1f%% | %.1f%% | %d of %d |", target, tuned.Recommendation.Flags,
			saving(tuned.Best.Cost), saving(tuned.Holdout.Cost), tuned.Holdout.Kept, tuned.Holdout.Probes)
		if !strings.Contains(string(page), row) {
			t.Errorf("the row for %s should end with\n%s", name, row)
		}
	}
}

func TestCodePrintsAFunctionOrNamesWhatItCannotExpress(t *testing.T) {
	if r := run(t, noVariables, "", "code", "--result-cap", "500", "--style", "typescript-anthropic"); !strings.Contains(r.stdout, "export function prepare") {
		t.Errorf("got %+v", r)
	}
	r := run(t, noVariables, "", "code", "--strategy", "token", "--prune-to", "50")
	verify.Equal(t, r.code, 2)
	verify.Equal(t, strings.Contains(r.stderr, "--prune-to 50"), true)
}

func TestAClockInTheInstructionsIsNamedWithWhatItCosts(t *testing.T) {
	var log strings.Builder
	history := `{"role": "user", "content": "Hello."}`
	for i := range 6 {
		instructions := fmt.Sprintf("It is 09:0%d. %s", i, strings.Repeat("Follow the rules of the shop. ", 400))
		reply := fmt.Sprintf(`{"role": "assistant", "content": "Here is answer number %d."}`, i)
		fmt.Fprintf(&log, `{"request": {"model": "gpt-4o", "messages": [{"role": "system", "content": %q}, %s]}, "response": {"choices": [{"message": %s}]}}`+"\n",
			instructions, history, reply)
		history += fmt.Sprintf(`, %s, {"role": "user", "content": "Tell me of item %d."}`, reply, i)
	}
	tips := decoded[lab.TuningJSON](t, run(t, noVariables, log.String(), "tune", "-", "--json")).Recommendation.Tips
	if len(tips) != 1 || !strings.Contains(tips[0].Text, "It changed in 5 requests") || !strings.Contains(tips[0].Example, "09:0") {
		t.Errorf("got %+v", tips)
	}
	cached := func(flags ...string) float64 {
		replayed := run(t, noVariables, log.String(), append([]string{"replay", "-", "--json", "--strategy", "buffer"}, flags...)...)
		return decoded[struct {
			Kinds struct{ Read float64 } `json:"cost_by_kind"`
		}](t, replayed).Kinds.Read
	}
	verify.Equal(t, cached(), 0)
	verify.Equal(t, cached("--instructions", strings.Repeat("Follow the rules of the shop. ", 400)) > 0, true)
}

func TestCompactStartsFromItsOwnValuesUnderAFlag(t *testing.T) {
	args := []string{"replay", codingAgent, "--conversation", "1", "--json", "--strategy", "compact", "--trigger", "5000"}
	replayed := decoded[lab.ReplayJSON](t, run(t, noVariables, "", args...))
	verify.Equal(t, replayed.Settings.Keep.Value, 6)
	verify.Equal(t, replayed.Settings.SummaryLimit, 2000)
	verify.Equal(t, replayed.Turns[len(replayed.Turns)-1].Memory.SummaryTokens > 0, true)
}
