package policy_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model/builtin"
	"memplay/memory/policy"
	"memplay/memory/policy/recall"
	"memplay/memory/text/tokens"
)

// One step of the slider on 1,000 messages of 2.5 KB.
func BenchmarkChangeOfLimit(b *testing.B) {
	texts := make([]string, 1000)
	for i := range texts {
		var text strings.Builder
		for j := range 40 {
			fmt.Fprintf(&text, "Parcel %d left the depot in Lyon at %d and weighs quite a lot. ", i, j)
		}
		texts[i] = text.String()
	}
	transcript := memtest.Transcript(texts...)
	for _, strategy := range []string{"token", "summary-buffer"} {
		b.Run(strategy, func(b *testing.B) {
			s := memtest.Settings("strategy", strategy, "limit", "16000")
			policy.New(s).Rebuild(b.Context(), memory.Roles{Writer: builtin.Model{}}, transcript, nil)
			for b.Loop() {
				s.Limit--
				policy.New(s).Rebuild(b.Context(), memory.Roles{Writer: builtin.Model{}}, transcript, nil)
			}
		})
	}
}

func BenchmarkCountingAnUnbrokenMessage(b *testing.B) {
	tokens.O200K.Load()
	random, letters := rand.New(rand.NewPCG(1, 1)), make([]byte, memory.MaxText)
	for b.Loop() {
		for i := range letters {
			letters[i] = 'a' + byte(random.IntN(26))
		}
		tokens.O200K.Count(string(letters))
	}
}

func BenchmarkSearchOf10000Messages(b *testing.B) {
	transcript, probes := memtest.LongConversation(1, 5000, 20)
	m := policy.New(memtest.Settings("strategy", "vector", "limit", "2000")).Rebuild(b.Context(), memory.Roles{}, transcript, nil)
	index, random := &recall.Index{}, rand.New(rand.NewPCG(1, 1))
	vector := func() (v []float32) {
		for range 384 {
			v = append(v, random.Float32())
		}
		return v
	}
	index.Sync(transcript, "")
	for i := range transcript.Turns() {
		index.SetVector(i, vector())
	}
	for _, method := range []memory.Retrieval{memory.ByKeywords, memory.Fused} {
		b.Run(string(method), func(b *testing.B) {
			retriever := ranker{index, method, vector()}
			for i := 0; b.Loop(); i++ {
				input := conversation.NewMessage(conversation.User, probes[i%20].Question+" "+transcript[2*i%10_000].Content)
				m.PromptFor(b.Context(), retriever, input)
			}
		})
	}
}

// ranker searches an index with no call to an embedder.
type ranker struct {
	index  *recall.Index
	method memory.Retrieval
	query  []float32
}

func (r ranker) Rank(_ context.Context, q memory.Query) memory.Ranking {
	return memory.Ranking{Method: r.method, Candidates: r.index.Rank(q, r.method, r.query)}
}
