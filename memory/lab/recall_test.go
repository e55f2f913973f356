package lab

import (
	"os"
	"path/filepath"
	"testing"

	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/model"
)

// The data's licence keeps it out of this project.
func TestKeywordRecallOnLoCoMo(t *testing.T) {
	pattern := os.Getenv("MEMPLAY_TEST_LOCOMO")
	if pattern == "" {
		t.Skip("set MEMPLAY_TEST_LOCOMO to a pattern that matches LoCoMo conversations as scenario files")
	}
	paths, _ := filepath.Glob(pattern)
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
		r, err := NewReplayer(
			scenario.Transcript,
			scenario.Probes,
			memtest.Offline(),
		).Replay(
			t.Context(),
			memtest.Settings("strategy", "vector", "limit", "2000"),
			model.MayCall,
			nil,
		)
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
	t.Logf("kept %d of %d probes", kept, probes)
	if probes == 0 || kept*100 < probes*80 {
		t.Error("that is below 80%")
	}
}
