package tokens

import (
	"slices"
	"testing"

	loader "github.com/pkoukk/tiktoken-go-loader"
)

func TestVocabulariesAreThoseOfTheLibrarysLoader(t *testing.T) {
	for _, e := range Encodings {
		want, err := loader.NewOfflineLoader().LoadTiktokenBpe(string(e) + ".tiktoken")
		if err != nil || len(want) < 50_000 {
			t.Fatal(e, len(want), err)
		}
		v := e.vocabulary()
		for token, rank := range want {
			if v.tokens[rank] != token {
				t.Fatalf("%s: rank %d is %q, not %q", e, rank, v.tokens[rank], token)
			}
		}
		// This fails if tiktoken-go ever copies the map that it is given.
		if got := v.bpe.EncodeOrdinary("hello world"); !slices.Equal(got, []int{want["hello"], want[" world"]}) {
			t.Errorf("%s: got %v", e, got)
		}
	}
}
