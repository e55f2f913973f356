package recall

import (
	"cmp"
	"math"
	"slices"

	"memplay/memory"
)

// A topic runs over several turns, and often only one of them has the words that a question uses.
// So an exchange gains these shares of the scores one and two places away.
const (
	nextShare       = 0.3
	nextButOneShare = 0.15
)

// meaningShare is the weight of embeddings when they are fused with keywords.
const meaningShare = 0.4

// Rank orders the exchanges that q asks about. Unless the method is by keywords,
// they must all have vectors, and vector must be that of q's text.
func (x *Index) Rank(q memory.Query, method memory.Retrieval, vector []float32) (ranked []memory.Candidate) {
	if q.From >= q.To {
		return nil
	}
	n := q.To - q.From
	x.keywords.reset(n)
	x.words.addScores(&x.keywords, q.Text, q.From, q.To)

	// Keywords and similarities are both scaled to end at 1.
	share := map[memory.Retrieval]float64{memory.Fused: meaningShare, memory.ByEmbeddings: 1}[method]
	best := x.keywords.max()
	x.own.reset(n)
	for _, i := range x.keywords.places {
		x.own.add(i, (1-share)*x.keywords.values[i]/best)
	}
	if share > 0 {
		x.addSimilarities(unit(vector), q, share)
	}

	x.addNeighbours()
	places := x.spread.best(cmp.Or(q.Most, n))
	ranked = make([]memory.Candidate, 0, len(places))
	for _, i := range places {
		c := memory.Candidate{Turn: q.From + i + 1, Score: x.spread.values[i], Keywords: x.keywords.values[i]}
		if share > 0 {
			c.Similarity = x.cosines[i]
		}
		ranked = append(ranked, c)
	}
	return ranked
}

// addSimilarities gives x.own a share of each exchange's cosine with a vector of length 1.
func (x *Index) addSimilarities(vector []float32, q memory.Query, share float64) {
	places := x.worthComparing(vector, q)
	x.cosines = slices.Grow(x.cosines[:0], q.To-q.From)[:q.To-q.From]
	clear(x.cosines)
	// Cosines have no natural zero, so theirs is the lowest, if that is not the only one.
	low, high := math.Inf(1), math.Inf(-1)
	for _, i := range places {
		x.cosines[i] = dot(vector, x.vectors[q.From+i])
		low, high = min(low, x.cosines[i]), max(high, x.cosines[i])
	}
	if low == high {
		low = high - 1
	}
	for _, i := range places {
		x.own.add(i, share*(x.cosines[i]-low)/(high-low))
	}
}

// addNeighbours fills x.spread from x.own.
func (x *Index) addNeighbours() {
	own := x.own.values
	at := func(i int) float64 {
		if i < 0 || i >= len(own) {
			return 0
		}
		return own[i]
	}
	x.spread.reset(len(own))
	for _, place := range x.own.places {
		for i := max(0, place-2); i < min(len(own), place+3); i++ {
			if x.spread.values[i] == 0 {
				x.spread.add(i, own[i]+nextShare*at(i-1)+nextShare*at(i+1)+nextButOneShare*at(i-2)+nextButOneShare*at(i+2))
			}
		}
	}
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
	var sum0, sum1, sum2, sum3 float32 // the processor adds to these side by side
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum0, sum1, sum2, sum3 = sum0+a[0]*b[0], sum1+a[1]*b[1], sum2+a[2]*b[2], sum3+a[3]*b[3]
	}
	for i := range a {
		sum0 += a[i] * b[i]
	}
	return float64(sum0 + sum1 + sum2 + sum3)
}
