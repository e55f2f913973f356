package english

import (
	"maps"
	"strings"
	"sync"
	"unicode"

	"memplay/memory/text/memo"
)

// Closeness says how well a word of a sentence stands for a word of a question, from 0 to 1.
type Closeness float64

// From Misspelt up, the sentence has the question's word. Below that, it gives only a reason to guess.
const (
	Unrelated  Closeness = 0
	SameTopic  Closeness = 0.45
	SameStart  Closeness = 0.55 // as "chem" and "chemistry"
	Misspelt   Closeness = 0.8
	SameOrKind Closeness = 0.9
	Identical  Closeness = 1
)

// Relatives holds the stems that the table relates to one stem.
type Relatives map[string]Closeness

// RelativesOf looks a stem up. The result is shared, and must not be written to.
var RelativesOf = memo.Func(256<<10, func(stem string) Relatives {
	t, found := words(), Relatives{}
	synonyms := t.withSynonyms(set{stem: true})
	for synonym := range synonyms {
		for other := range t.withSynonyms(t.topics[synonym]) {
			found[other] = SameTopic
		}
	}
	for broader := range t.broader[stem] {
		found[broader] = SameTopic
	}
	for kind := range t.withSynonyms(t.kindsOf(synonyms)) {
		found[kind] = SameOrKind
	}
	for synonym := range synonyms {
		found[synonym] = SameOrKind
	}
	found[stem] = Identical
	return found
})

func (t *table) withSynonyms(stems set) set {
	all := set{}
	for stem := range stems {
		all[stem] = true
		for synonym := range t.same[stem] {
			all[synonym] = true
		}
	}
	return all
}

// kindsOf returns the kinds of the stems in the table's [kinds] section, the kinds of those, and so on.
func (t *table) kindsOf(stems set) set {
	found := set{}
	var visit func(stem string)
	visit = func(stem string) {
		for kind := range t.kinds[stem] {
			if !found[kind] {
				found[kind] = true
				visit(kind)
			}
		}
	}
	for stem := range stems {
		visit(stem)
	}
	return found
}

// IsKind reports whether the table has a stem as a kind of the given word, as it has "beagle" of "pet".
func IsKind(stem, of string) bool { return RelativesOf(Stem(of))[stem] >= SameOrKind }

// IsPerson reports whether a stem names someone that a sentence can be about instead of its speaker. Pets count.
func IsPerson(stem string) bool { return people()[stem] }

var people = sync.OnceValue(func() set {
	t, found := words(), set{}
	// Only these lines of [kinds] are followed, because others lead on from a person to things.
	for group := range strings.FieldsSeq("person family parent sibling child grandparent grandchild partner spouse pet dog cat") {
		maps.Copy(found, t.withSynonyms(t.kinds[Stem(group)]))
	}
	return found
})

// Resemblance compares two stems by their letters alone.
func Resemblance(a, b string) Closeness {
	const shortestStart, shortestTypo = 4, 5
	if len(a) > len(b) {
		a, b = b, a
	}
	switch {
	case len(a) < shortestStart || a[0] != b[0] || strings.ContainsFunc(b, unicode.IsDigit):
		return Unrelated
	case len(b) >= shortestTypo && oneEditApart(a, b) && (!IsKnown(a) || !IsKnown(b)):
		return Misspelt
	case strings.HasPrefix(b, a):
		return SameStart
	}
	return Unrelated
}

// oneEditApart allows one letter to be added, changed, or swapped with the next. a must not be the longer.
func oneEditApart(a, b string) bool {
	for len(a) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch len(b) - len(a) {
	case 0:
		swapped := len(a) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
		return len(a) > 0 && a[1:] == b[1:] || swapped
	case 1:
		return a == b[1:]
	}
	return false
}

// AreAlternatives reports whether two different stems are kinds of one thing, as "keto" and "vegan" are.
func AreAlternatives(a, b string) bool {
	t := words()
	for broader := range t.broader[a] {
		if t.broader[b][broader] {
			return max(RelativesOf(a)[b], RelativesOf(b)[a]) < SameOrKind
		}
	}
	return false
}
