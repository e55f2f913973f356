package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memplay/memory/lab/collection"
	"memplay/memory/memtest/verify"
)

const shop, exampleCommands = "../docs/examples/shop.jsonl", "../docs/examples/commands/"

func fromLibraries(t testing.TB, variable string) string {
	if os.Getenv(variable) == "" {
		t.Skip("run under .ci/libraries")
	}
	return os.Getenv(variable)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func TestAChangeOfOneLineInTheUsersFunctionFailsTheCheck(t *testing.T) {
	python, changed := fromLibraries(t, "MEMPLAY_TEST_PYTHON"), filepath.Join(t.TempDir(), "trim.py")
	check := func(path string) result {
		return run(t, noVariables, "", "check", shop, "--all", "--memory-command", python+" "+path)
	}
	verify.Equal(t, check(exampleCommands+"trim.py").code, 0)
	writeFile(t, changed, strings.Replace(readFile(t, exampleCommands+"trim.py"), "TURNS = 30", "TURNS = 3", 1))
	r := check(changed)
	verify.Equal(t, r.code, 1)
	wantPhrases(t, r.stdout, []string{"shop.jsonl#2: the request for message 22 lacks “CU45360”: dropped"}, nil)
}

func TestLangChainsOwnTrimmingAgreesWithThePreset(t *testing.T) {
	line := fromLibraries(t, "MEMPLAY_TEST_PYTHON") + " " + exampleCommands + "langchain_trim.py "
	for file, limit := range map[string]string{shop: "1200", filepath.Join(os.Getenv("MEMPLAY_TEST_DATA"), "airline.jsonl"): "3000"} {
		if _, err := os.Stat(file); err != nil {
			continue // the public recordings are optional
		}
		check := func(flags ...string) collection.CheckJSON {
			return decoded[collection.CheckJSON](t, run(t, noVariables, "", append([]string{"check", file, "--all", "--json"}, flags...)...))
		}
		got, want := check("--memory-command", line+limit), check("--preset", "langchain-trim", "--limit", limit)
		verify.Equal(t, got.TotalTokens, want.TotalTokens)
		verify.Equal(t, got.Kept, want.Kept)
		verify.Equal(t, len(got.Faults), len(want.Faults))
		if want.Kept == want.Probes {
			t.Errorf("a limit of %s trims too little of %s to show anything", limit, file)
		}
	}
}

func TestTheAISDKsOwnPruningRunsAsACommand(t *testing.T) {
	clients, folder := fromLibraries(t, "MEMPLAY_TEST_CLIENTS"), t.TempDir()
	writeFile(t, folder+"/prune.mjs", readFile(t, exampleCommands+"prune.mjs"))
	must(t, os.Symlink(clients+"/node_modules", folder+"/node_modules"))
	check := func(calls string) collection.CheckJSON {
		line := clients + "/node/bin/node " + folder + "/prune.mjs " + calls
		return decoded[collection.CheckJSON](t, run(t, noVariables, "", "check", shop, "--all", "--json", "--memory-command", line))
	}
	whole, pruned := check("none"), check("before-last-2-messages")
	verify.Equal(t, whole.Passed, true)
	verify.Equal(t, pruned.Faults, []collection.Fault{})
	if pruned.TotalTokens >= whole.TotalTokens || len(pruned.Lost) == 0 {
		t.Errorf("pruning took %d tokens against %d, and lost %v", pruned.TotalTokens, whole.TotalTokens, pruned.Lost)
	}
}

func BenchmarkCheckACommand(b *testing.B) {
	const echo = `python3 -c 'import json, sys
for line in sys.stdin: print(json.dumps(json.loads(line)), flush=True)'`
	path := writeTraffic(b, 20)
	for b.Loop() {
		check := exec.CommandContext(b.Context(), os.Args[0], "check", path, "--all", "--memory-command", echo)
		check.Env = append(os.Environ(), "MEMPLAY_TEST_AS_MAIN=1")
		if out, err := check.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
}
