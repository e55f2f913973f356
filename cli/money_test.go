package cli_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func wantSameCost(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-8 || want == 0 {
		t.Errorf("%s is $%.8f, want $%.8f", what, got, want)
	}
}

func sumOf(amounts map[string]float64) (sum float64) {
	for _, amount := range amounts {
		sum += amount
	}
	return sum
}

func TestReplayCheckAndTuneGiveALogTheSameBill(t *testing.T) {
	log := memtest.AgentRun{Calls: 12, CompactsAt: 9, Pauses: map[int]time.Duration{5: time.Hour}}.ClaudeCodeLog()
	replayed := run(t, noVariables, log, "replay", "-", "--json").replay(t)
	checked := decoded[collection.CheckJSON](t, run(t, noVariables, log, "check", "-", "--json"))
	tuned := decoded[lab.TuningJSON](t, run(t, noVariables, log, "tune", "-", "--json"))
	if !replayed.Settings.IsRecorded() || !checked.Settings.IsRecorded() || !tuned.Current.Settings.IsRecorded() {
		t.Errorf("the log ran as %s, %s and %s", policy.Label(*replayed.Settings), policy.Label(*checked.Settings), policy.Label(*tuned.Current.Settings))
	}
	for what, amount := range map[string]float64{
		"the check": checked.Cost, "the sweep": tuned.Current.Cost,
		"the sum by kind": sumOf(replayed.ByKind), "the sum by part": sumOf(replayed.ByPart),
	} {
		wantSameCost(t, what, amount, replayed.Cost)
	}
	wantSameCost(t, "the check's real bill", checked.Recorded.Cost, replayed.Recorded.Cost)
	wantSameCost(t, "the sweep's real bill", tuned.Recorded.Cost, replayed.Recorded.Cost)

	var misses []cost.Miss
	for _, r := range replayed.Turns[0].Requests {
		misses = append(misses, r.Cache.Miss)
	}
	if want := []cost.Miss{cost.First, "", "", "", cost.Expired, "", "", "", cost.Changed, "", "", ""}; !slices.Equal(misses, want) {
		t.Errorf("the misses are %q", misses)
	}
}

func TestACallThatStandsInTwoFilesIsBilledOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "first.jsonl", memtest.AgentRun{Calls: 4}.ClaudeCodeLog())
	writeFile(t, "resumed.jsonl", memtest.AgentRun{Calls: 9}.ClaudeCodeLog())
	check := func(files ...string) collection.CheckJSON {
		return decoded[collection.CheckJSON](t, run(t, noVariables, "", append([]string{"check", "--json"}, files...)...))
	}
	both, resumed := check("first.jsonl", "resumed.jsonl"), check("resumed.jsonl")
	wantSameCost(t, "the real bill", both.Recorded.Cost, resumed.Recorded.Cost)
	if math.Abs(both.Cost/resumed.Cost-1) > 0.01 {
		t.Errorf("the estimate is $%f, and $%f for the second file alone", both.Cost, resumed.Cost)
	}
}

func TestAFileWithNoSystemMessageIsNotBilledForOurs(t *testing.T) {
	const file = "User: My code is 4172.\nAssistant: Noted.\nUser: What is my code?\nAssistant: 4172."
	checked := decoded[collection.CheckJSON](t, run(t, noVariables, file, "check", "-", "--json", "--strategy", "buffer"))
	tuned := decoded[lab.TuningJSON](t, run(t, noVariables, file, "tune", "-", "--json"))
	if checked.Settings.Instructions != "" || checked.ByPart["instructions"] != 0 || tuned.FullHistory.TotalTokens != checked.TotalTokens {
		t.Errorf("the check has %+v, and the sweep %+v", checked, tuned.FullHistory)
	}
}

func TestTheVerdictWeighsWhatIsLostAndWhatIsPaid(t *testing.T) {
	for flags, want := range map[string]string{
		"--strategies buffer --current token,limit=300":                     "Switch to Full history.",
		"--strategies buffer --current none":                                "only if you accept what it loses",
		"--presets agents-trimmer --clear-keeps 3 --rank tokens":            "In money it costs 24% more",
		"--strategies buffer --cache-life 1h":                               "takes a cache life of 1h",
		"--strategies buffer --price-as gpt-4o --price openai:gpt-4o=1,1,1": "with your own prices",
	} {
		if r := run(t, noVariables, "", append([]string{"tune", "../docs/examples/shop.jsonl", "--all"}, strings.Fields(flags)...)...); !strings.Contains(r.stdout, want) {
			t.Errorf("%s: got %+v", flags, r)
		}
	}
}

func TestInstructionsThatALogLacksAreNotCountedTwice(t *testing.T) {
	log := memtest.AgentRun{Calls: 6}.ClaudeCodeLog()
	bare := run(t, noVariables, log, "replay", "-", "--json").replay(t)
	for _, command := range []string{"replay", "check"} {
		given := decoded[cost.JSON](t, run(t, noVariables, log, command, "-", "--json", "--instructions", strings.Repeat("Be brief. ", 1000)))
		if math.Abs(given.Cost/bare.Cost-1) > 0.001 || given.ByPart["instructions"] == 0 {
			t.Errorf("%s gives %+v, and $%f without the instructions", command, given, bare.Cost)
		}
	}
}

func TestSettingsThatDifferOnlyAtAQuestionAreToldApart(t *testing.T) {
	const file = `{"messages": [{"role": "user", "content": "My code is 4172."}, {"role": "assistant", "content": "Noted."},
		{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello."}], "probes": [{"question": "Code?", "expect": ["4172"]}]}`
	tuned := decoded[lab.TuningJSON](t, run(t, noVariables, file, "tune", "-", "--json", "--strategies", "window", "--ks", "1,2"))
	if tuned.Best.Kept != 1 {
		t.Errorf("the best is %s", policy.Label(*tuned.Best.Settings))
	}
}
