// Package search gives the agent somewhere to look things up.
package search

import (
	"context"
	_ "embed" // for the corpus
	"slices"
	"strings"
	"sync"

	"memplay/memory/policy/recall"
)

//go:embed corpus.txt
var corpusText string

// Corpus searches a few bundled passages on countries, and needs no network.
type Corpus struct{}

var corpus = sync.OnceValues(func() ([]string, *recall.Keywords) {
	passages, index := strings.Split(strings.TrimSpace(corpusText), "\n"), &recall.Keywords{}
	for _, passage := range passages {
		index.Add(passage)
	}
	return passages, index
})

// A query whose best word is in most passages, such as "currency", singles none of them out.
const leastScore = 1

// Search returns the passage that fits best.
func (Corpus) Search(_ context.Context, query string) (string, error) {
	passages, index := corpus()
	scores := index.Scores(query, 0, len(passages))
	if best := slices.Max(scores); best >= leastScore {
		return passages[slices.Index(scores, best)], nil
	}
	return "", nil
}

// Source names the corpus.
func (Corpus) Source() string { return "the bundled atlas" }
