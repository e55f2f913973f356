package recall

import (
	"cmp"
	"slices"
)

// sparse is a row of numbers that are mostly 0. It lists the places of the others,
// so that reading or clearing it takes time in step with their count and not with its length.
type sparse struct {
	values []float64
	places []int
}

// reset leaves n zeros.
func (s *sparse) reset(n int) {
	for _, i := range s.places {
		s.values[i] = 0
	}
	s.values, s.places = slices.Grow(s.values[:0], n)[:n], s.places[:0]
}

// add takes a value that is 0 or more.
func (s *sparse) add(i int, value float64) {
	if s.values[i] == 0 && value > 0 {
		s.places = append(s.places, i)
	}
	s.values[i] += value
}

func (s *sparse) max() (highest float64) {
	for _, i := range s.places {
		if s.values[i] > highest {
			highest = s.values[i]
		}
	}
	return highest
}

// best returns the places of the highest n values, in order. Of two that are as good, the later comes first: it may have changed the fact.
// The places are first grouped into bands by value, so that only a few short lists need sorting.
func (s *sparse) best(n int) []int {
	const lowest = 511
	highest := s.max()
	bandOf := func(place int) int { return lowest - int(s.values[place]/highest*lowest) }
	var starts [lowest + 2]int
	for _, place := range s.places {
		starts[bandOf(place)+1]++
	}
	bands := 0
	for ; bands <= lowest && starts[bands] < n; bands++ {
		starts[bands+1] += starts[bands]
	}

	best, next := make([]int, starts[bands]), starts
	for _, place := range s.places {
		if band := bandOf(place); band < bands {
			best[next[band]] = place
			next[band]++
		}
	}
	for band := range bands {
		slices.SortFunc(best[starts[band]:starts[band+1]], func(a, b int) int { return cmp.Or(cmp.Compare(s.values[b], s.values[a]), b-a) })
	}
	return best[:min(n, len(best))]
}
