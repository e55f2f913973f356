package cost_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/model/modeltable"
)

// eachRealSet runs a test on each folder of real agent logs.
func eachRealSet(t *testing.T, test func(t *testing.T, logs []cost.Recording)) {
	folder := os.Getenv("MEMPLAY_TEST_DATA")
	if folder == "" {
		t.Skip("set MEMPLAY_TEST_DATA to a folder with claude-code and mini-swe-agent")
	}
	for _, set := range []string{"claude-code", "mini-swe-agent"} {
		t.Run(set, func(t *testing.T) {
			paths, _ := filepath.Glob(filepath.Join(folder, set, "*.json*")) // the pattern is valid
			var logs []cost.Recording
			for _, path := range paths {
				file, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				logs = append(logs, recordingOf(t, string(file)))
			}
			if len(logs) < 10 {
				t.Fatalf("only %d logs were found", len(logs))
			}
			test(t, logs)
		})
	}
}

func TestTheEstimateOfRealLogsIsCloseToTheirBill(t *testing.T) {
	eachRealSet(t, func(t *testing.T, logs []cost.Recording) {
		var estimated, billed, worst float64
		far := 0
		for _, r := range logs {
			replayed, _ := replay(t, r, settingsFor(r))
			ours, theirs := listed.Cost(replayed.Result.Bill), listed.Accuracy(replayed.Audit).Real
			estimated, billed, worst = estimated+ours, billed+theirs, max(worst, math.Abs(ours/theirs-1))
			if math.Abs(ours/theirs-1) > 0.15 {
				far++
			}
		}
		t.Logf("$%.2f estimated and $%.2f billed (%+.1f%%); the worst conversation is off by %.1f%%", estimated, billed, 100*(estimated/billed-1), 100*worst)
		wantCost(t, "the sum", estimated, billed, 0.05)
		if 10*far > len(logs) {
			t.Errorf("%d of %d conversations are off by over 15%%", far, len(logs))
		}
	})
}

// The second half keeps only its messages and times, so its input, its output and its misses must all be predicted.
func TestTheFirstHalfOfARealLogPredictsItsSecond(t *testing.T) {
	eachRealSet(t, func(t *testing.T, logs []cost.Recording) {
		var predicted, billed cost.Bill
		for _, r := range logs {
			hidden, answers := map[int]bool{}, 0
			for i, m := range r.Transcript {
				if m.Role == conversation.Assistant {
					answers++
				}
				if m.Usage.InputTokens > 0 && 2*answers > r.Transcript.Requests() {
					billed.AddCall(memory.Call{Purpose: memory.ForReply, Model: modeltable.SpecOf(m.Model), Usage: m.Usage})
					hidden[i], m.Usage = true, conversation.Usage{}
				}
			}
			_, requests := replay(t, r, settingsFor(r))
			for _, request := range requests {
				if hidden[request.Answer] {
					predicted.Add(request.Bill())
				}
			}
		}
		ours, theirs := listed.Cost(predicted), listed.Cost(billed)
		t.Logf("$%.2f predicted and $%.2f billed (%+.1f%%)", ours, theirs, 100*(ours/theirs-1))
		wantCost(t, "the second halves", ours, theirs, 0.15)
	})
}
