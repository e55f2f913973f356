package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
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
	for _, strategy := range memory.Strategies {
		t.Run(strategy.Name, func(t *testing.T) {
			r := run(t, memtest.NewProvider(t).Getenv, "", releasedReplay(filepath.Join(t.TempDir(), "db"), strategy.Name)...)
			released, err := os.ReadFile("testdata/released/" + strategy.Name + ".json")
			if err != nil || r.code != 0 {
				t.Fatal(err, r.stderr)
			}
			for _, difference := range differences("", released, []byte(r.stdout)) {
				t.Error(difference)
			}
		})
	}
}

// differences lists the values of released that today lacks or has changed. New fields are allowed, and times may differ.
func differences(path string, released, today json.RawMessage) (found []string) {
	var oldFields, newFields map[string]json.RawMessage
	var oldItems, newItems []json.RawMessage
	switch {
	case json.Unmarshal(released, &oldFields) == nil && json.Unmarshal(today, &newFields) == nil && oldFields != nil:
		delete(oldFields, "milliseconds")
		for name, value := range oldFields {
			found = append(found, differences(path+"."+name, value, newFields[name])...)
		}
	case json.Unmarshal(released, &oldItems) == nil && json.Unmarshal(today, &newItems) == nil && len(oldItems) == len(newItems):
		for i := range oldItems {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), oldItems[i], newItems[i])...)
		}
	case !bytes.Equal(released, today):
		found = append(found, fmt.Sprintf("%s was %.200s and is %.200s", path, released, today))
	}
	return found
}
