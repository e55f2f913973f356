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
	var similarity []float64
	if share > 0 {
		similarity = x.similarities(vector, q.From, q.To)
		// Cosines have no natural zero, so theirs is the lowest, if that is not the only one.
		low, high := slices.Min(similarity), slices.Max(similarity)
		if low == high {
			low = high - 1
		}
		for i := range similarity {
			x.own.add(i, share*(similarity[i]-low)/(high-low))
		}
	}

	x.addNeighbours()
	places := x.spread.best(cmp.Or(q.Most, n))
	ranked = make([]memory.Candidate, 0, len(places))
	for _, i := range places {
		c := memory.Candidate{Turn: q.From + i + 1, Score: x.spread.values[i], Keywords: x.keywords.values[i]}
		if similarity != nil {
			c.Similarity = similarity[i]
		}
		ranked = append(ranked, c)
	}
	return ranked
}

func (x *Index) similarities(vector []float32, from, to int) []float64 {
	vector = unit(vector)
	cosines := make([]float64, to-from)
	for i := range cosines {
		cosines[i] = dot(vector, x.vectors[from+i])
	}
	return cosines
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
	var sum float32
	for i := range a {
		sum += a[i] * b[i]
	}
	return float64(sum)
}
