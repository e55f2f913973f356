package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/policy/recall"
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
		settings := []string{"strategy", strategy.Name}
		if strategy.Name == policy.CompactName { // the short conversation would never reach its usual trigger
			settings = append(settings, "trigger", "1000", "summary_limit", "256")
		}
		b.Run(strategy.Name, func(b *testing.B) { reportGrowth(b, 500, replay(settings...)) })
	}
	b.Run("vector-long", func(b *testing.B) { reportGrowth(b, 5000, replay("strategy", "vector")) })
	b.Run("largest-k", func(b *testing.B) { reportGrowth(b, 500, replay("strategy", "entity", "k", "1000")) })
	b.Run("large-summary", func(b *testing.B) { reportGrowth(b, 500, replay("limit", "100", "summary_limit", "20000")) })
	b.Run("large-recall", func(b *testing.B) { reportGrowth(b, 500, replay("strategy", "vector", "limit", "100000")) })
}

// embedded ranks by vectors that are made up from the texts, with as many dimensions as a small embedder's.
type embedded struct{ index recall.Index }

func (e *embedded) Rank(_ context.Context, q memory.Query) memory.Ranking {
	vectorOf := func(text string) []float32 {
		random, vector := rand.New(rand.NewPCG(conversation.HashOf(conversation.User, text), 0)), make([]float32, 384)
		for i := range vector {
			vector[i] = random.Float32()
		}
		return vector
	}
	for i := e.index.Sync(q.History, "made up"); i < q.History.Turns(); i++ {
		e.index.SetVector(i, vectorOf(recall.Document(q.History, i)))
	}
	return memory.Ranking{Method: memory.Fused, Candidates: e.index.Rank(q, memory.Fused, vectorOf(q.Text))}
}

// BenchmarkGrowthOfEmbeddedRecall leaves out the time of the embedder's calls.
func BenchmarkGrowthOfEmbeddedRecall(b *testing.B) {
	for _, messages := range []int{500, 2000} {
		b.Run(fmt.Sprint(messages), func(b *testing.B) {
			reportGrowth(b, messages, func(r *Replayer) error {
				ignore := func(memory.Turn, TurnCost) error { return nil }
				_, err := r.play(b.Context(), memtest.Settings("strategy", "vector"), memory.Roles{Retriever: &embedded{}}, nil, ignore)
				return err
			})
		})
	}
}

// BenchmarkGrowthOfChats replays a person's 100 and 1,000 chats of five turns each, and times a turn after the longer.
func BenchmarkGrowthOfChats(b *testing.B) {
	const turnsEach = 5
	for name, settings := range map[string][]string{
		"past-chats": {"past_chats", "2000"}, "saved": {"saved", "dated"}, "all": {"past_chats", "2000", "saved", "dated", "profile", "300"},
	} {
		b.Run(name, func(b *testing.B) {
			var lastTurn time.Duration
			reportGrowth(b, 100*2*turnsEach, func(r *Replayer) error {
				var chats conversation.Transcript
				for turn := 1; turn <= r.Transcript.Turns(); turn++ {
					messages := conversation.Copies(r.Transcript.Turn(turn))
					if turn%turnsEach == 0 {
						messages[1].NextChat = &conversation.NextChat{Time: time.Unix(0, 0).AddDate(50, 0, turn/turnsEach)}
					}
					chats = chats.Append(messages...)
				}
				r.Transcript = chats
				previous := time.Now()
				_, err := r.Replay(b.Context(), memtest.Settings(append(settings, "strategy", "buffer")...), model.MayCall, func(memory.Turn) {
					lastTurn, previous = time.Since(previous), time.Now()
				})
				return err
			})
			b.ReportMetric(lastTurn.Seconds()*1000, "last-turn-ms")
		})
	}
}
