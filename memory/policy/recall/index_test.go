package recall_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy/recall"
)

func TestAnIndexThatFollowedChangesEqualsAFreshOne(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		var followed recall.Index
		var texts []string
		for range 4 {
			kept := rapid.IntRange(0, len(texts)/2).Draw(t, "kept")
			texts = append(texts[:2*kept], rapid.SliceOfN(memtest.AnyText, 4, 4).Draw(t, "added")...)
			followed.Sync(memtest.Transcript(texts...), "")
		}
		var fresh recall.Index
		fresh.Sync(memtest.Transcript(texts...), "")
		q := memory.Query{Text: rapid.SampledFrom(texts).Draw(t, "query"), To: len(texts) / 2}
		if got, want := followed.Rank(q, memory.ByKeywords, nil), fresh.Rank(q, memory.ByKeywords, nil); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestAnExchangeIsReadOnce(t *testing.T) {
	var x recall.Index
	transcript := memtest.Transcript("A heron.", "Yes.", "A stork.", "No.")
	x.Sync(transcript[:2], "")
	transcript[0].Content = "" // the index must not notice
	x.Sync(transcript, "")
	if got := x.Rank(memory.Query{Text: "herons", To: 2}, memory.ByKeywords, nil); len(got) == 0 || got[0].Turn != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestFusionNeedsBothToLoseAnExchange(t *testing.T) {
	var x recall.Index
	texts := make([]string, 20)
	texts[0] = "Order A-77 shipped."
	x.Sync(memtest.Transcript(texts...), "e")
	for i := range 10 {
		x.SetVector(i, []float32{float32(i / 9), 1})
	}
	for method, want := range map[memory.Retrieval][2]int{memory.ByKeywords: {1, 2}, memory.ByEmbeddings: {10, 9}, memory.Fused: {1, 10}} {
		if got := x.Rank(memory.Query{Text: "A-77", To: 10}, method, []float32{3, 0}); [2]int{got[0].Turn, got[1].Turn} != want {
			t.Errorf("%s: got %+v, want the turns %v first", method, got, want)
		}
	}
}

func BenchmarkFusedSearchOf10000Messages(b *testing.B) {
	texts, vector := make([]string, 10_000), make([]float32, 384)
	for i := range texts {
		texts[i] = fmt.Sprintf("Parcel %d left depot %d in the morning.", i, i%50)
	}
	var x recall.Index
	x.Sync(memtest.Transcript(texts...), "e")
	for i := range 5000 {
		vector[i%384] = float32(i % 7)
		x.SetVector(i, vector)
	}
	for b.Loop() {
		x.Rank(memory.Query{Text: "Which parcel left depot 7?", To: 5000}, memory.Fused, vector)
	}
}

func TestTheBestFewAreTheStartOfTheWholeRanking(t *testing.T) {
	conversation, _ := memtest.LongConversation(1, 2000, 0)
	var x recall.Index
	x.Sync(conversation, "")
	for turn := 0; turn < 2000; turn += 97 {
		q := memory.Query{Text: conversation[2*turn].Content, From: turn / 4, To: 2000}
		all := x.Rank(q, memory.ByKeywords, nil)
		if !slices.IsSortedFunc(all, func(a, b memory.Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Turn-a.Turn) }) {
			t.Errorf("turn %d: the ranking is out of order", turn)
		}
		q.Most = 50
		if got := x.Rank(q, memory.ByKeywords, nil); !slices.Equal(got, all[:50]) {
			t.Errorf("turn %d: got %+v, want %+v", turn, got, all[:50])
		}
	}
}

func TestACommonWordStillTellsOldExchangesWithARareOneApart(t *testing.T) {
	texts := []string{"Anna's birthday is soon.", "", "", "", "", "", "", "", "Bruno's birthday is soon.", "", "", "", "", ""}
	for range 1000 {
		texts = append(texts, "Anna called.", "", "Bruno wrote.", "")
	}
	var x recall.Index
	x.Sync(memtest.Transcript(texts...), "")
	for name, want := range map[string]int{"Anna": 1, "Bruno": 5} {
		q := memory.Query{Text: "When is the birthday of " + name + "?", To: len(texts) / 2, Most: 1}
		if got := x.Rank(q, memory.ByKeywords, nil); got[0].Turn != want {
			t.Errorf("%s: got %+v, want turn %d", name, got, want)
		}
	}
}
