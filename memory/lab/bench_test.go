package lab

import (
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/tokens"
)

// Each round has a conversation of its own, so that none finds its text already counted or read.
func BenchmarkSweep(b *testing.B) {
	base := memory.DefaultSettings()
	all, err := Grid{
		Strategies: "buffer, window, token, summary, summary-buffer, vector, entity", Ks: "1 2 3 5 10 20 50 100", SummaryLimits: "64 256 1024",
		Limits: "50 100 150 200 300 500 700 1000 1500 2000 3000 4000 5000 7000 10000 15000",
	}.Settings(base)
	if err != nil || len(all) != 100 {
		b.Fatal(len(all), err)
	}
	tokens.O200K.Load()
	for seed := uint64(0); b.Loop(); seed++ {
		conversation, probes := memtest.LongConversation(seed, 300, 20)
		if err := NewBench(conversation, probes, memtest.Offline()).Run(b.Context(), NewSweep(all, base), func() {}); err != nil {
			b.Fatal(err)
		}
	}
}
