package prose

import (
	"iter"
	"unicode/utf8"
)

// PhraseSet finds many folded phrases in one pass over a text. It agrees with ContainsPhrase. The zero value is empty.
type PhraseSet struct {
	// The phrases form a tree, with a step for each word or other piece between two boundaries. Its root is node 0.
	steps map[step]int
	// opens tells the bytes that a phrase starts with, which spares most look-ups.
	opens [256]bool
	ends  map[int]bool
}

type step struct {
	from  int
	piece string
}

// Add returns the number by which In will name the phrase. The same phrase always gets the same number. An empty one is never found.
func (s *PhraseSet) Add(phrase string) (number int) {
	if phrase == "" {
		return 0
	}
	if s.steps == nil {
		s.steps, s.ends = map[step]int{}, map[int]bool{}
	}
	s.opens[phrase[0]] = true
	for start := 0; start < len(phrase); {
		end := nextBoundary(phrase, start)
		next := step{from: number, piece: phrase[start:end]}
		if s.steps[next] == 0 {
			s.steps[next] = len(s.steps) + 1
		}
		number, start = s.steps[next], end
	}
	s.ends[number] = true
	return number
}

// In yields a phrase's number for each place where the folded text holds it.
func (s *PhraseSet) In(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for start := 0; start < len(text) && len(s.steps) > 0; start = nextBoundary(text, start) {
			if !s.opens[text[start]] {
				continue
			}
			for node, at := 0, start; at < len(text); {
				end := nextBoundary(text, at)
				node, at = s.steps[step{from: node, piece: text[at:end]}], end
				if node == 0 {
					break
				}
				if s.ends[node] && !yield(node) {
					return
				}
			}
		}
	}
}

// nextBoundary returns the first place after from where a phrase may start or end.
func nextBoundary(text string, from int) int {
	for {
		_, size := utf8.DecodeRuneInString(text[from:])
		from += size
		if from == len(text) || isBoundary(text, from) {
			return from
		}
	}
}
