package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model/builtin"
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
			memory.New(s).Rebuild(b.Context(), transcript, nil, builtin.Model{})
			for b.Loop() {
				s.Limit--
				memory.New(s).Rebuild(b.Context(), transcript, nil, builtin.Model{})
			}
		})
	}
}
