package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/model"
)

// The data's licence keeps it out of this project.
func TestKeywordRecallOnLoCoMo(t *testing.T) {
	folder := os.Getenv("MEMPLAY_TEST_DATA")
	if folder == "" {
		t.Skip("set MEMPLAY_TEST_DATA to a folder with LoCoMo's conversations as scenario files")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "locomo-conv-*.json")) // the pattern is valid
	kept, probes := 0, 0
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		scenario, err := formats.Read(file, 0, formats.UsualLimits)
		file.Close()
		if err != nil {
			t.Fatal(err)
		}
		replayer := NewReplayer(scenario.Transcript, scenario.Probes, memtest.Offline())
		r, err := replayer.Replay(t.Context(), memtest.Settings("strategy", "vector", "limit", "2000"), model.MayCall, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range r.Probes {
			probes++
			if p.Kept {
				kept++
			}
		}
	}
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	if want := fmt.Sprintf("holds them for %.0f%%", 100*float64(kept)/float64(probes)); !strings.Contains(string(readme), want) {
		t.Errorf("recall kept %d of %d, so the README should say that it %s", kept, probes, want)
	}
}
