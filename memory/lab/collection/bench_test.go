package collection_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/policy"
	"memplay/memory/text/tokens"
)

// timeSweep is for a conversation that nothing has counted or read yet.
func timeSweep(b *testing.B, grid lab.Grid, conversation *formats.Scenario) time.Duration {
	tokens.O200K.Load()
	started := time.Now()
	c := collectionOf(b, conversation)
	sweep, err := c.SweepFor(lab.SweepRequest{Grid: grid}, policy.Defaults())
	if err != nil {
		b.Fatal(err)
	}
	var finished collection.FinishedReplays
	if _, err := c.Tune(b.Context(), sweep, &finished, nil); err != nil {
		b.Fatal(err)
	}
	finished.Tuning(sweep).Advice()
	return time.Since(started)
}

func talk(turns, facts int) *formats.Scenario {
	conversation, probes := memtest.LongConversation(rand.Uint64(), turns, facts)
	return &formats.Scenario{Transcript: conversation, Probes: probes[:min(len(probes), 20)]}
}

// BenchmarkSweep tries 100 settings on 300 turns.
func BenchmarkSweep(b *testing.B) {
	grid := lab.Grid{Strategies: "buffer, window, token, summary, summary-buffer, vector, entity"}.
		With(policy.K, "1 2 3 5 10 20 50 100").
		With(policy.SummaryLimit, "64 256 1024").
		With(policy.Limit, "50 100 150 200 300 500 700 1000 1500 2000 3000 4000 5000 7000 10000 15000")
	for b.Loop() {
		timeSweep(b, grid, talk(300, 20))
	}
}

// BenchmarkGrowthOfTune sweeps what Tune chooses by itself, on a conversation and on one that is ten times as long.
func BenchmarkGrowthOfTune(b *testing.B) {
	run := func(calls, callsPerTurn int) *formats.Scenario {
		log := memtest.AgentRun{Seed: rand.Uint64(), Calls: calls, CallsPerTurn: callsPerTurn}.ClaudeCodeLog()
		s, err := formats.Read(strings.NewReader(log), 0, formats.UsualLimits)
		if err != nil {
			b.Fatal(err)
		}
		return s
	}
	for name, conversation := range map[string]func(times int) *formats.Scenario{
		"talk":       func(times int) *formats.Scenario { return talk(250*times, 50*times) },
		"one-turn":   func(times int) *formats.Scenario { return run(200*times, 0) },
		"many-turns": func(times int) *formats.Scenario { return run(200*times, 10) },
	} {
		b.Run(name, func(b *testing.B) {
			var short, long time.Duration
			for b.Loop() {
				short += timeSweep(b, lab.Grid{}, conversation(1))
				long += timeSweep(b, lab.Grid{}, conversation(10))
			}
			b.ReportMetric(long.Seconds()*1000/float64(b.N), "long-ms")
			b.ReportMetric(float64(long)/float64(short), "times")
		})
	}
}
