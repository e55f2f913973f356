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
func (k *Keywords) Add(text string) { k.addTerms(termsOf(text)) }

func (k *Keywords) addTerms(terms []string) {
	if k.postings == nil {
		k.postings = map[string][]posting{}
	}
	document := int32(len(k.totals))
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
	var words []Word
	for _, term := range slices.Compact(slices.Clone(termsOf(query))) {
		words = append(words, Word{Stem: term, Weight: 1})
	}
	k.addScoresOf(scores, words, from, to)
}

// Word is one of a query's, with how much it counts.
type Word struct {
	Stem   string
	Weight float64
}

func (k *Keywords) addScoresOf(scores *sparse, words []Word, from, to int) {
	lists, rarest := k.postingsOf(words, from, to)
	documents, terms := to-from, k.termsBefore(to)-k.termsBefore(from)
	for i, list := range lists {
		rarity := words[i].Weight * math.Log(1+(float64(documents-len(list))+0.5)/(float64(len(list))+0.5))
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

// postingsOf returns a list for each word within the documents [from, to), and the shortest of them that is neither empty nor common.
func (k *Keywords) postingsOf(words []Word, from, to int) (lists [][]posting, rarest []posting) {
	for _, word := range words {
		list := k.postings[word.Stem]
		list = list[firstFrom(list, from):firstFrom(list, to)]
		lists = append(lists, list)
		if len(list) > 0 && len(list) <= commonAbove && (rarest == nil || len(list) < len(rarest)) {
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

// AddStems indexes the next document by the stems that WordsFor looks for.
func (k *Keywords) AddStems(text string) { k.addTerms(StemsOf(text)) }

// Best returns up to n of the first so many documents, the best first. It changes nothing, so several may call it at once.
func (k *Keywords) Best(words []Word, documents, n int) []int {
	var scores sparse
	scores.reset(documents)
	k.addScoresOf(&scores, words, 0, documents)
	return scores.best(n)
}
