package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/memtest/jsontest"
	"memplay/memory/policy"
)

// releasedReplay is the command whose output the first release wrote into testdata/released. Those files are never regenerated.
// The models are scripted, because the built-in one is free to get better.
func releasedReplay(db, strategy string) []string {
	return []string{
		"replay", "testdata/released/conversation.json", "--json", "--prompts", "--db", db, "--strategy", strategy,
		"--limit", "60", "--k", "2", "--summarizer", memtest.Writer, "--embedder", memtest.Embedder,
	}
}

func TestAReplayHoldsAllThatTheFirstReleasePrinted(t *testing.T) {
	for _, strategy := range policy.Strategies {
		if strategy.Name == policy.CompactName { // it came later
			continue
		}
		if strategy.ByRules() {
			continue // the first release had none
		}
		t.Run(strategy.Name, func(t *testing.T) {
			r := run(t, memtest.NewProvider(t).Getenv, "", releasedReplay(filepath.Join(t.TempDir(), "db"), strategy.Name)...)
			released, err := os.ReadFile("testdata/released/" + strategy.Name + ".json")
			if err != nil || r.code != 0 {
				t.Fatal(err, r.stderr)
			}
			for _, difference := range jsontest.Differences(released, []byte(r.stdout)) {
				t.Error(difference)
			}
		})
	}
}
