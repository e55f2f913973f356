package lab

import (
	"math/rand/v2"
	"testing"
	"time"

	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/tokens"
)

// reportGrowth times work on a new conversation of so many messages, and on one that is ten times as long.
// Every fifth turn names a thing of its own, so that the number of entities grows too.
func reportGrowth(b *testing.B, messages int, work func(*Replayer) error) {
	tokens.O200K.Load()
	timeOf := func(turns int) time.Duration {
		transcript, probes := memtest.LongConversation(rand.Uint64(), turns, turns/5)
		started := time.Now()
		if err := work(NewReplayer(transcript, probes[:12], memtest.Offline())); err != nil {
			b.Fatal(err)
		}
		return time.Since(started)
	}
	var short, long time.Duration
	for b.Loop() {
		short += timeOf(messages / 2)
		long += timeOf(10 * messages / 2)
	}
	b.ReportMetric(short.Seconds()*1000/float64(b.N), "short-ms")
	b.ReportMetric(long.Seconds()*1000/float64(b.N), "long-ms")
	b.ReportMetric(float64(long)/float64(short), "times")
}

// BenchmarkGrowthOfReplay replays 500 and 5,000 messages with each strategy, and 5,000 and 50,000 with recall.
func BenchmarkGrowthOfReplay(b *testing.B) {
	replay := func(settings ...string) func(*Replayer) error {
		return func(replayer *Replayer) error {
			_, err := replayer.Replay(b.Context(), memtest.Settings(settings...), model.MayCall, nil)
			return err
		}
	}
	for _, strategy := range policy.Strategies {
		b.Run(strategy.Name, func(b *testing.B) { reportGrowth(b, 500, replay("strategy", strategy.Name)) })
	}
	b.Run("vector-long", func(b *testing.B) { reportGrowth(b, 5000, replay("strategy", "vector")) })
	b.Run("largest-k", func(b *testing.B) { reportGrowth(b, 500, replay("strategy", "entity", "k", "1000")) })
	b.Run("large-summary", func(b *testing.B) { reportGrowth(b, 500, replay("limit", "100", "summary_limit", "20000")) })
	b.Run("large-recall", func(b *testing.B) { reportGrowth(b, 500, replay("strategy", "vector", "limit", "100000")) })
}
