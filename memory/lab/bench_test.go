package lab

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/pkoukk/tiktoken-go"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/text/tokens"
)

// BenchmarkReplay sets a replay of 2,000 new messages against one pass of tiktoken-go over them. Counts are
// remembered by word, so the generated talk, which has few words, is the best case, and words that never recur are the worst.
func BenchmarkReplay(b *testing.B) {
	tokens.O200K.Load()
	plain, err := tiktoken.GetEncoding(string(tokens.O200K))
	if err != nil {
		b.Fatal(err)
	}
	seed := uint64(0)
	talk := func() memory.Transcript {
		seed++
		conversation, _ := memtest.LongConversation(seed, 1000, 0)
		return conversation
	}
	for _, text := range []struct {
		name string
		next func() memory.Transcript
	}{{"talk", talk}, {"unrepeated", unrepeated}} {
		each := func(name string, work func(*testing.B, memory.Transcript)) {
			b.Run(text.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					conversation := text.next()
					b.StartTimer()
					work(b, conversation)
				}
			})
		}
		each("tokenise", func(_ *testing.B, t memory.Transcript) {
			for _, m := range t {
				plain.EncodeOrdinary(m.Content)
			}
		})
		for _, limit := range []string{"200", "2000", "8000"} {
			each(limit, func(b *testing.B, t memory.Transcript) {
				settings := memtest.Settings("strategy", "token", "limit", limit)
				if _, err := NewReplayer(t, nil, memtest.Offline()).Replay(b.Context(), settings, model.MayCall, nil); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}

func unrepeated() memory.Transcript {
	texts := make([]string, 2000)
	for i := range texts {
		for range 25 {
			texts[i] += " " + strings.ToLower(rand.Text()[:7])
		}
	}
	return memtest.Transcript(texts...)
}
