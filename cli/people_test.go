package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memplay/memory/lab/collection"
	"memplay/memory/memtest/verify"
)

const twoChats = `{"chats": [
	{"time": "2026-03-02T09:00:00Z", "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "I live in Leeds."}]},
	{"time": "2026-04-11T18:30:00Z", "messages": [{"role": "user", "content": "I moved to York."}, {"role": "assistant", "content": "Noted."}]}],
	"probes": [{"question": "Where do I live?", "expect": ["York"], "forbid": ["Leeds"]}, {"question": "Where did I move?", "evidence": [2]}]}`

func TestAQuestionToAPersonIsAskedInANewChat(t *testing.T) {
	for flags, want := range map[string]string{
		"": "in an earlier chat", "--saved add": "forbidden", "--saved overwrite": "saved", "--saved dated": "saved",
		"--profile 100": "profile", "--past-chats 100": "forbidden", "--saved dated --saved-limit 5": "over the budget",
	} {
		probe := run(t, noVariables, twoChats, strings.Fields("replay - --json --strategy buffer "+flags)...).replay(t).Probes[0]
		verify.Equal(t, probe.Where+string(probe.Cause), want)
	}
	verify.Equal(t, run(t, noVariables, twoChats, "replay", "-", "--json", "--past-chats", "100").replay(t).Probes[1].Where, "past-chats")
	best := run(t, noVariables, twoChats, "tune", "-", "--json").tuning(t).Best
	verify.Equal(t, best.Kept, 2)

	backwards := run(t, noVariables, strings.Replace(twoChats, "2026-04", "2025-04", 1), "replay", "-")
	wantPhrases(t, backwards.stderr, []string{"chats[1] is earlier"}, nil)
}

func TestARunWithoutCallsNamesNoPrice(t *testing.T) {
	out := run(t, noVariables, `[{"role": "user", "content": "Hi"}]`, "replay", "-").stdout
	wantPhrases(t, out, []string{"in 0 calls"}, []string{"Priced as"})
}

func TestTheSessionsOfLoCoMoAreOnePersonsChats(t *testing.T) {
	const file = `[{"conversation": {"speaker_a": "Ana", "speaker_b": "Ben",
		"session_1_date_time": "1:56 pm on 8 May, 2023", "session_1": [{"speaker": "Ana", "dia_id": "D1:1", "text": "I ran a race."}],
		"session_2_date_time": "9:00 am on 2 June, 2023", "session_2": [{"speaker": "Ana", "dia_id": "D2:1", "text": "I sold my race bike."}]},
		"qa": [{"question": "When did Ana run a race?", "answer": "May", "evidence": ["D1:1"], "category": 2}]}]`
	out := run(t, noVariables, file, "replay", "-", "--json", "--prompts", "--as-person", "--past-chats", "100").replay(t)
	wantPhrases(t, out.Turns[1].Prompt.Text, []string{"Quoted from chat 1, on 8 May 2023:\nHuman: Ana: I ran a race."}, nil)
	verify.Equal(t, out.Probes[0].Where, "past-chats")
}

// These floors are the figures in docs/across-chats.md.
func TestHowWellTheBuiltInRulesRememberPeople(t *testing.T) {
	people := readFile(t, "../memory/model/builtin/testdata/people.jsonl")
	kept := func(file string, flags ...string) int {
		return decoded[collection.CheckJSON](t, run(t, noVariables, file, append([]string{"check", "-", "--all", "--json"}, flags...)...)).Kept
	}
	asked := regexp.MustCompile(`, "forbid": \[.*?\]`).ReplaceAllString(people, "")
	for flags, floor := range map[string]int{"--saved dated": 171, "--profile 150": 126, "--past-chats 300": 153} {
		if got := kept(asked, strings.Fields(flags)...); got < floor {
			t.Errorf("%s keeps %d of the facts, and did keep %d", flags, got, floor)
		}
	}
	changed := regexp.MustCompile(`\{"question": "[^"]*", "expect": \[[^\]]*\]\}(?:, )?`).ReplaceAllString(people, "")
	if got := kept(strings.ReplaceAll(changed, "}, ]", "}]"), "--saved", "overwrite"); got < 24 || got > 48 {
		t.Errorf("overwrite follows %d of the 48 changes, and did follow 24", got)
	}
}

func TestSearchingPastChatsFindsMostEvidenceInLoCoMo(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("MEMPLAY_TEST_DATA"), "locomo-conv-*.json"))
	if files == nil {
		t.Skip("set MEMPLAY_TEST_DATA to a folder with LoCoMo's conversations")
	}
	kept, probes := 0, 0
	for _, file := range files {
		report := decoded[collection.CheckJSON](t, run(t, noVariables, "", "check", file, "--json", "--as-person", "--strategy", "none", "--past-chats", "2000"))
		kept, probes = kept+report.Kept, probes+report.Probes
	}
	if 100*kept < 85*probes {
		t.Errorf("it keeps the evidence for %d of %d questions", kept, probes)
	}
}
