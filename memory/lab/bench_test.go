package lab

import (
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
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

// BenchmarkReplay sets a replay of 2,000 new messages against one pass of the tokeniser over them.
func BenchmarkReplay(b *testing.B) {
	tokens.O200K.Load()
	seed := uint64(0)
	each := func(name string, work func(*testing.B, memory.Transcript)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				seed++
				conversation, _ := memtest.LongConversation(seed, 1000, 0)
				b.StartTimer()
				work(b, conversation)
			}
		})
	}
	each("tokenise", func(_ *testing.B, t memory.Transcript) {
		for _, m := range t {
			for range tokens.O200K.Split(m.Content) { //nolint:revive // only the time matters
			}
		}
	})
	for _, limit := range []string{"200", "2000", "8000"} {
		each("token/"+limit, func(b *testing.B, t memory.Transcript) {
			if _, err := NewBench(t, nil, memtest.Offline()).Replay(b.Context(), memtest.Settings("strategy", "token", "limit", limit), model.MayCall, nil); err != nil {
				b.Fatal(err)
			}
		})
	}
}
