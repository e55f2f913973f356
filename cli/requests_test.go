package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/policy"
)

const twoLookUps = `{"messages": [
	{"role": "system", "content": "Be brief."},
	{"role": "user", "content": "Hello."}, {"role": "user", "content": "Find both."},
	{"role": "assistant", "tool_calls": [
		{"id": "a", "function": {"name": "find", "arguments": "{}"}}, {"id": "b", "function": {"name": "find", "arguments": "{}"}}]},
	{"role": "tool", "tool_call_id": "a", "content": "one"}, {"role": "tool", "tool_call_id": "b", "content": "two"},
	{"role": "assistant", "content": "Found."},
	{"role": "user", "content": "Again."}, {"role": "assistant", "content": "The same."},
	{"role": "user", "content": "Bye."}]}`

func TestRequestsCountInTheFilesOwnMessages(t *testing.T) {
	getenv := memtest.NewProvider(t).Getenv
	for flags, want := range map[string]string{
		"--strategy buffer":                                 "[{3 1 [] false false} {6 1 [] false false} {8 1 [] false false}]",
		"--strategy buffer --clear-keep 1":                  "[{3 1 [] false false} {6 1 [4] false false} {8 1 [4] false false}]",
		"--strategy summary":                                "[{3 1 [] false false} {6 1 [] false false} {8 7 [] true false}]",
		"--keep 4 --preset agents-session":                  "[{3 1 [] false false} {6 1 [] false false} {8 3 [] false true}]",
		"--preset agents-session --keep 3":                  "[{3 1 [] false false} {6 1 [] false false} {8 6 [] false false}]",
		"--preset langchain-summarize --trigger 1 --keep 1": "[{3 1 [] false false} {6 3 [] true false} {8 7 [] true false}]",
	} {
		if got := fmt.Sprint(replayRequests(t, getenv, twoLookUps, strings.Fields(flags)...).all()); got != want {
			t.Errorf("%s:\n got %s\nwant %s", flags, got, want)
		}
	}
}

func TestALastTurnWithNoReplyHasAPromptAndCostsNothing(t *testing.T) {
	for _, strategy := range policy.Strategies {
		r := run(t, memtest.NewProvider(t).Getenv, twoLookUps, "replay", "-", "--json", "--strategy", strategy.Name)
		var report struct {
			Turns []struct {
				Prompt          struct{ Tokens int }
				Calls, Requests []json.RawMessage
			}
			Totals struct{ Calls int }
		}
		must(t, json.Unmarshal([]byte(r.stdout), &report))
		last, billed := report.Turns[2], len(report.Turns[0].Calls)+len(report.Turns[1].Calls)
		verify.Equal(t, r.code, 0)
		verify.Equal(t, report.Totals.Calls, billed)
		if last.Prompt.Tokens == 0 || len(last.Calls)+len(last.Requests) > 0 {
			t.Fatalf("%s: %s%s", strategy.Name, r.stdout, r.stderr)
		}
	}
}

func TestBrokenToolUseIsKeptAndNamed(t *testing.T) {
	const file = `[{"role": "user", "content": "Go."},
		{"role": "tool", "tool_call_id": "nobody", "content": "stray"},
		{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "find", "arguments": "{oops"}}]},
		{"role": "tool", "tool_call_id": "a", "content": "one"},
		{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "find", "arguments": "{}"}}]},
		{"role": "user", "content": "Well?"}, {"role": "assistant", "content": "Done."}]`
	for _, preset := range policy.Presets {
		r := run(t, memtest.NewProvider(t).Getenv, file, "replay", "-", "--prompts", "--preset", preset.Name)
		for _, want := range []string{"result with no call", "call with no result", "id of an earlier one", "not JSON", "stray", "{oops"} {
			if r.code != 0 || !strings.Contains(r.stderr+r.stdout, want) {
				t.Errorf("%s: no %q in %s%s", preset.Name, want, r.stderr, r.stdout)
			}
		}
	}
}
