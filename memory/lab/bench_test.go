package lab

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/pkoukk/tiktoken-go"

	"memplay/memory/conversation"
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
	talk := func() conversation.Transcript {
		seed++
		transcript, _ := memtest.LongConversation(seed, 1000, 0)
		return transcript
	}
	for _, text := range []struct {
		name string
		next func() conversation.Transcript
	}{{"talk", talk}, {"unrepeated", unrepeated}} {
		each := func(name string, work func(*testing.B, conversation.Transcript)) {
			b.Run(text.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					transcript := text.next()
					b.StartTimer()
					work(b, transcript)
				}
			})
		}
		each("tokenise", func(_ *testing.B, t conversation.Transcript) {
			for _, m := range t {
				plain.EncodeOrdinary(m.Content)
			}
		})
		for _, limit := range []string{"200", "2000", "8000"} {
			each(limit, func(b *testing.B, t conversation.Transcript) {
				settings := memtest.Settings("strategy", "token", "limit", limit)
				if _, err := NewReplayer(t, nil, memtest.Offline()).Replay(b.Context(), settings, model.MayCall, nil); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}

func unrepeated() conversation.Transcript {
	texts := make([]string, 2000)
	for i := range texts {
		for range 25 {
			texts[i] += " " + strings.ToLower(rand.Text()[:7])
		}
	}
	return memtest.Transcript(texts...)
}
