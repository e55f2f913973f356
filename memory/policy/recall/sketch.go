package recall

import (
	"math/bits"
	"slices"

	"memplay/memory"
)

// A search compares a vector with those of at most so many exchanges. In a longer conversation, it picks them by their sketches.
const mostCompared = 512

// sketches stand for some vectors by one bit for each dimension, which says on which side of their mean a vector lies.
// Counting the bits in which two differ is about fifty times as quick as their cosine, and ranks them in much the same way.
type sketches struct {
	from int
	mean []float32
	// bits has the same number of words for each exchange from the first on.
	bits []uint64
}

func (s *sketches) words() int { return (len(s.mean) + 63) / 64 }

func (s *sketches) truncate(exchanges int) {
	if exchanges < s.from+mostCompared {
		*s = sketches{}
	}
	s.bits = s.bits[:min(len(s.bits), (exchanges-s.from)*s.words())]
}

// cover takes the vectors up to the last that is searched. The mean is that of the first few, so it is the same in every run.
func (s *sketches) cover(vectors [][]float32, from int) {
	if s.mean == nil || s.from != from {
		*s = sketches{from: from, mean: make([]float32, len(vectors[from]))}
		for _, vector := range vectors[from : from+mostCompared] {
			for i := range min(len(vector), len(s.mean)) {
				s.mean[i] += vector[i] / mostCompared
			}
		}
	}
	for next := from + len(s.bits)/s.words(); next < len(vectors); next++ {
		s.bits = append(s.bits, s.of(vectors[next])...)
	}
}

func (s *sketches) of(vector []float32) []uint64 {
	sketch := make([]uint64, s.words())
	for i := range min(len(vector), len(s.mean)) {
		if vector[i] > s.mean[i] {
			sketch[i/64] |= 1 << (i % 64)
		}
	}
	return sketch
}

// worthComparing returns the places of the exchanges whose cosine with a vector is worked out, counted from the query's first.
// They are the nearest by their sketches with their neighbours, the best by keywords, and the farthest, which sets the zero.
func (x *Index) worthComparing(vector []float32, q memory.Query) (places []int) {
	n := q.To - q.From
	if n <= max(mostCompared, q.Most) || q.Most == 0 {
		for i := range n {
			places = append(places, i)
		}
		return places
	}
	x.sketches.cover(x.vectors[:q.To], q.From)
	query, words := x.sketches.of(vector), x.sketches.words()
	distances, withDistance := make([]uint16, n), make([]int, 64*words+1)
	for i := range distances {
		for w, word := range x.sketches.bits[i*words : (i+1)*words] {
			distances[i] += uint16(bits.OnesCount64(word ^ query[w]))
		}
		withDistance[distances[i]]++
	}
	reach, wanted := uint16(0), q.Most/4
	for ; withDistance[reach] < wanted; reach++ {
		wanted -= withDistance[reach]
	}
	for i, distance := range slices.Backward(distances) {
		if distance == reach {
			wanted--
		}
		if distance < reach || distance == reach && wanted >= 0 {
			for neighbour := max(0, i-2); neighbour < min(n, i+3); neighbour++ {
				places = append(places, neighbour)
			}
		}
	}
	places = append(append(places, x.keywords.best(mostCompared/8)...), slices.Index(distances, slices.Max(distances)))
	slices.Sort(places)
	return slices.Compact(places)
}
