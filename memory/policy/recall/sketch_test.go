package recall

import (
	"math/rand/v2"
	"slices"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
)

// The vectors gather around topics, and all lean one way, as an embedder's do.
func TestALongSearchFindsWhatComparingEveryVectorDoes(t *testing.T) {
	const exchanges, dimensions, queries, best = 3000, 384, 50, 10
	random := rand.New(rand.NewPCG(1, 1))
	around := func(centre []float32) []float32 {
		vector := slices.Clone(centre)
		for i := range vector {
			vector[i] += float32(random.NormFloat64())
		}
		return vector
	}
	var topics [][]float32
	for range 100 {
		topics = append(topics, around(slices.Repeat([]float32{2}, dimensions)))
	}
	var (
		x       Index
		history conversation.Transcript
	)
	for range exchanges {
		history = history.Append(conversation.NewMessage(conversation.User, "a"), conversation.NewMessage(conversation.Assistant, "b"))
	}
	x.Sync(history, "embedder")
	for i := range exchanges {
		x.SetVector(i, around(topics[i/3%len(topics)]))
	}
	found := 0
	for i := range queries {
		vector := around(topics[i])
		exact := x.Rank(memory.Query{To: exchanges}, memory.ByEmbeddings, vector)[:best]
		for _, c := range x.Rank(memory.Query{To: exchanges, Most: 256}, memory.ByEmbeddings, vector)[:best] {
			if slices.ContainsFunc(exact, func(e memory.Candidate) bool { return e.Turn == c.Turn }) {
				found++
			}
		}
	}
	t.Logf("%d of %d", found, queries*best)
	if found < queries*best*9/10 {
		t.Errorf("it found %d of the %d best", found, queries*best)
	}
}
