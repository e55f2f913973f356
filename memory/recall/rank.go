package recall

import (
	"cmp"
	"math"
	"slices"

	"memplay/memory"
)

// A topic runs over several turns, and often only one of them has the words that a question uses.
// So an exchange gains these shares of the scores one and two places away.
var neighbourShares = []float64{0.3, 0.15}

// meaningShare is the weight of embeddings when they are fused with keywords.
const meaningShare = 0.4

// Rank orders the exchanges that q asks about. Unless the method is by keywords,
// they must all have vectors, and vector must be that of q's text.
func (x *Index) Rank(q memory.Query, method memory.Retrieval, vector []float32) (ranked []memory.Candidate) {
	if q.From >= q.To {
		return nil
	}
	keywords, similarity := x.words.Scores(q.Text, q.From, q.To), make([]float64, q.To-q.From)
	share := map[memory.Retrieval]float64{memory.Fused: meaningShare, memory.ByEmbeddings: 1}[method]
	if share > 0 {
		vector = unit(vector)
		for i := range similarity {
			similarity[i] = dot(vector, x.vectors[q.From+i])
		}
	}

	// Both are scaled to end at 1. Cosines have no natural zero, so theirs is the lowest, if that is not the only one.
	best, low, high := slices.Max(keywords), slices.Min(similarity), slices.Max(similarity)
	if low == high {
		low = high - 1
	}
	own := make([]float64, len(keywords))
	for i := range own {
		own[i] = (1-share)*keywords[i]/cmp.Or(best, 1) + share*(similarity[i]-low)/(high-low)
	}
	ranked = make([]memory.Candidate, 0, len(own))
	for i := range own {
		if score := withNeighbours(own, i); score > 0 {
			ranked = append(ranked, memory.Candidate{Turn: q.From + i + 1, Score: score, Keywords: keywords[i], Similarity: similarity[i]})
		}
	}
	// Of two that are as good, the later may have changed the fact.
	slices.SortFunc(ranked, func(a, b memory.Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Turn-a.Turn) })
	return ranked
}

func withNeighbours(scores []float64, i int) float64 {
	score := scores[i]
	for d, share := range neighbourShares {
		for _, j := range [2]int{i - d - 1, i + d + 1} {
			if j >= 0 && j < len(scores) {
				score += share * scores[j]
			}
		}
	}
	return score
}

func unit(v []float32) []float32 {
	length := cmp.Or(math.Sqrt(dot(v, v)), 1)
	scaled := make([]float32, len(v))
	for i := range v {
		scaled[i] = float32(float64(v[i]) / length)
	}
	return scaled
}

// dot is 0 for vectors of different lengths, as when another model has taken an embedder's name.
func dot(a, b []float32) float64 {
	if len(a) != len(b) {
		return 0
	}
	var sum float32
	for i := range a {
		sum += a[i] * b[i]
	}
	return float64(sum)
}
