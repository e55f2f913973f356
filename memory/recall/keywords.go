package recall

import (
	"math"
	"slices"
	"sort"

	"memplay/memory/memo"
	"memplay/memory/prose"
)

// Keywords is a BM25 index over documents that are numbered from 0.
type Keywords struct {
	postings map[string][]posting // in the order of their documents
	lengths  []int
}

type posting struct{ document, count int32 }

// The usual values: how soon repeats of a word stop counting, and how much length tells against a document.
const (
	saturation    = 1.2
	lengthPenalty = 0.75
)

// termsOf is remembered, because every replay of a conversation indexes and asks the same texts.
var termsOf = memo.Func(4<<20, func(text string) []string { return slices.Sorted(slices.Values(prose.Terms(text))) })

// Add indexes the next document.
func (k *Keywords) Add(text string) {
	if k.postings == nil {
		k.postings = map[string][]posting{}
	}
	document, terms := int32(len(k.lengths)), termsOf(text)
	for _, term := range terms {
		list := k.postings[term]
		if n := len(list); n > 0 && list[n-1].document == document {
			list[n-1].count++
		} else {
			k.postings[term] = append(list, posting{document, 1})
		}
	}
	k.lengths = append(k.lengths, len(terms))
}

// Truncate keeps the first n documents.
func (k *Keywords) Truncate(n int) {
	if n == len(k.lengths) {
		return
	}
	for term, list := range k.postings {
		k.postings[term] = list[:firstFrom(list, n)]
	}
	k.lengths = k.lengths[:n]
}

func firstFrom(list []posting, document int) int {
	return sort.Search(len(list), func(i int) bool { return int(list[i].document) >= document })
}

// Scores rates the documents [from, to) as if they were all that there is.
func (k *Keywords) Scores(query string, from, to int) []float64 {
	scores, total := make([]float64, to-from), 0
	for _, length := range k.lengths[from:to] {
		total += length
	}
	for _, term := range slices.Compact(slices.Clone(termsOf(query))) {
		list := k.postings[term]
		list = list[firstFrom(list, from):firstFrom(list, to)]
		rarity := math.Log(1 + (float64(len(scores)-len(list))+0.5)/(float64(len(list))+0.5))
		for _, p := range list {
			count, relativeLength := float64(p.count), float64(k.lengths[p.document]*len(scores))/float64(total)
			scores[int(p.document)-from] += rarity * count * (saturation + 1) / (count + saturation*(1-lengthPenalty+lengthPenalty*relativeLength))
		}
	}
	return scores
}
