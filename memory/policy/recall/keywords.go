package recall

import (
	"math"
	"slices"
	"sort"

	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
)

// Keywords is a BM25 index over documents that are numbered from 0.
type Keywords struct {
	postings map[string][]posting // in the order of their documents
	totals   []int                // the number of terms in the documents up to and including each
}

type posting struct{ document, count int32 }

// The usual values: how soon repeats of a word stop counting, and how much length tells against a document.
const (
	saturation    = 1.2
	lengthPenalty = 0.75
)

// termsOf is remembered, because every replay of a conversation indexes and asks the same texts.
var termsOf = memo.Func(12<<20, func(text string) []string { return slices.Sorted(slices.Values(prose.Terms(text))) })

// Add indexes the next document.
func (k *Keywords) Add(text string) {
	if k.postings == nil {
		k.postings = map[string][]posting{}
	}
	document, terms := int32(len(k.totals)), termsOf(text)
	for _, term := range terms {
		list := k.postings[term]
		if n := len(list); n > 0 && list[n-1].document == document {
			list[n-1].count++
		} else {
			k.postings[term] = append(list, posting{document: document, count: 1})
		}
	}
	k.totals = append(k.totals, k.termsBefore(len(k.totals))+len(terms))
}

// Truncate keeps the first n documents.
func (k *Keywords) Truncate(n int) {
	if n == len(k.totals) {
		return
	}
	for term, list := range k.postings {
		k.postings[term] = list[:firstFrom(list, n)]
	}
	k.totals = k.totals[:n]
}

func firstFrom(list []posting, document int) int {
	return sort.Search(len(list), func(i int) bool { return int(list[i].document) >= document })
}

func (k *Keywords) termsBefore(document int) int {
	if document == 0 {
		return 0
	}
	return k.totals[document-1]
}

// commonAbove is how many documents must hold a word for it to be common. A common word counts only in the latest
// so many, and in those that hold the query's rarest word. So a search takes no longer as a conversation grows.
const commonAbove = 256

// Scores rates the documents [from, to) as if they were all that there is.
func (k *Keywords) Scores(query string, from, to int) []float64 {
	var scores sparse
	scores.reset(to - from)
	k.addScores(&scores, query, from, to)
	return scores.values
}

// addScores numbers the scores from the document from.
func (k *Keywords) addScores(scores *sparse, query string, from, to int) {
	lists, rarest := k.postingsOf(query, from, to)
	documents, terms := to-from, k.termsBefore(to)-k.termsBefore(from)
	for _, list := range lists {
		rarity := math.Log(1 + (float64(documents-len(list))+0.5)/(float64(len(list))+0.5))
		older := max(0, len(list)-commonAbove)
		for _, counted := range [][]posting{alsoIn(list[:older], rarest), list[older:]} {
			for _, p := range counted {
				length := k.totals[p.document] - k.termsBefore(int(p.document))
				count, relativeLength := float64(p.count), float64(length*documents)/float64(terms)
				damping := count + saturation*(1-lengthPenalty+lengthPenalty*relativeLength)
				scores.add(int(p.document)-from, rarity*count*(saturation+1)/damping)
			}
		}
	}
}

// postingsOf returns a list for each of the query's words that the documents [from, to) hold, and the shortest of them if it is not common.
func (k *Keywords) postingsOf(query string, from, to int) (lists [][]posting, rarest []posting) {
	for _, term := range slices.Compact(slices.Clone(termsOf(query))) {
		list := k.postings[term]
		list = list[firstFrom(list, from):firstFrom(list, to)]
		if len(list) == 0 {
			continue
		}
		lists = append(lists, list)
		if len(list) <= commonAbove && (rarest == nil || len(list) < len(rarest)) {
			rarest = list
		}
	}
	return lists, rarest
}

// alsoIn returns the postings of list whose documents are in few too.
func alsoIn(list, few []posting) (shared []posting) {
	for _, p := range few {
		list = list[firstFrom(list, int(p.document)):]
		if len(list) == 0 {
			break
		}
		if list[0].document == p.document {
			shared = append(shared, list[0])
		}
	}
	return shared
}
