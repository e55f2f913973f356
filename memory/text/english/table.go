// Package english holds what the built-in model knows of the language: a table of words, and the rules
// that read text as people type it on a phone, without capitals, apostrophes or question marks.
package english

import (
	_ "embed" // for the table
	"maps"
	"strings"
	"sync"

	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
)

//go:embed words.txt
var tableText string

type set map[string]bool

// table is words.txt, indexed.
type table struct {
	spellings map[string]string
	phrases   map[string]string
	classes   map[Class]set
	weights   map[Weight]set

	// The keys and members of these are stems.
	same, kinds, broader, topics map[string]set
	listed                       set
}

var words = sync.OnceValue(func() *table {
	t := &table{
		spellings: map[string]string{}, phrases: map[string]string{}, classes: map[Class]set{}, weights: map[Weight]set{},
		same: map[string]set{}, kinds: map[string]set{}, broader: map[string]set{}, topics: map[string]set{}, listed: set{},
	}
	section := ""
	for line := range strings.Lines(strings.ReplaceAll(tableText, "\n  ", " ")) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = line
		default:
			t.add(section, line)
		}
	}
	return t
})

func (t *table) add(section, line string) {
	head, rest, _ := strings.Cut(line, ": ")
	switch section {
	case "[spellings]":
		for typed := range strings.FieldsSeq(rest) {
			t.spellings[typed] = head
		}
	case "[phrases]":
		for phrase := range strings.SplitSeq(rest, ", ") {
			t.phrases[phrase] = head
		}
	case "[classes]":
		t.classes[Class(head)] = set{}
		for word := range strings.FieldsSeq(rest) {
			t.classes[Class(head)][word] = true
		}
	case "[weights]":
		t.weights[Weight(head)] = t.stems(rest)
	case "[kinds]":
		link(t.kinds, t.stems(head), t.stems(rest))
		link(t.broader, t.stems(rest), t.stems(head))
	case "[same]":
		link(t.same, t.stems(line), t.stems(line))
	case "[topics]":
		link(t.topics, t.stems(line), t.stems(line))
	default:
		panic("words.txt has an unknown section " + section)
	}
}

// stems returns the stems of a line's words, and records them as listed.
func (t *table) stems(line string) set {
	found := set{}
	for word := range strings.FieldsSeq(line) {
		found[Stem(word)] = true
	}
	maps.Copy(t.listed, found)
	return found
}

func link(relation map[string]set, from, to set) {
	for stem := range from {
		if relation[stem] == nil {
			relation[stem] = set{}
		}
		maps.Copy(relation[stem], to)
	}
}

// Stem reduces a word in lower case to the form that its relatives share.
// The second pass joins "moms" to "mother", by way of "mom".
func Stem(word string) string { return stems(word) }

var stems = memo.Func(2<<20, func(word string) string { return prose.Stem(prose.Stem(word)) })

// Class is a line of the table's [classes].
type Class string

// The classes that other packages ask about.
const (
	Filler          Class = "filler"
	Speaker         Class = "speaker"
	ThirdPerson     Class = "third-person"
	Pointer         Class = "pointer" // opens a sentence that depends on the one before
	Conjunction     Class = "conjunction"
	DescribesPerson Class = "describes-person"
	NumberWord      Class = "number"
	Naming          Class = "naming"
	Auxiliary       Class = "auxiliary"
)

const (
	opener       Class = "opener"
	wh           Class = "wh"
	subject      Class = "subject"
	determiner   Class = "determiner"
	takesClause  Class = "takes-clause"
	bareVerb     Class = "bare-verb"
	pastVerb     Class = "past-verb"
	advice       Class = "advice"
	attribute    Class = "attribute"
	abbreviation Class = "abbreviation"
	givenName    Class = "given-name"
	mayBeName    Class = "may-be-name"
)

// Has reports whether a word in lower case is in the class.
func (c Class) Has(word string) bool { return words().classes[c][word] }

// Weight is a line of the table's [weights], which says what each is for.
type Weight string

// The weights.
const (
	Light     Weight = "light"
	Personal  Weight = "personal"
	General   Weight = "general"
	SmallTalk Weight = "small-talk"
)

// Has reports whether a stem has the weight.
func (w Weight) Has(stem string) bool { return words().weights[w][stem] }
