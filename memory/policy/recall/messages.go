package recall

import (
	"crypto/sha256"
	"maps"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/english"
	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
)

// A word that means the same as one of a question's, or a kind of it, counts half as much, and one on the same topic a fifth.
const (
	relativeWeight = 0.5
	topicWeight    = 0.2
)

// A message lends this share of its score to those up to two places away in its chat, since an answer seldom repeats its question's words.
const neighbourShare = 0.25

// messageIndex has a document for each message, with its month and year.
type messageIndex struct {
	words   Keywords
	digests [][sha256.Size]byte
}

func (x *messageIndex) sync(t conversation.Transcript) {
	had := min(len(x.digests), len(t))
	for had > 0 && x.digests[had-1] != t[had-1].Digest() {
		had--
	}
	x.words.Truncate(had)
	x.digests = x.digests[:had]
	for i, m := range t[had:] {
		text := ""
		if IsSearched(m) {
			text = m.Content
			if when := t.TimeOf(had + i); !when.IsZero() {
				text += when.Format(" January 2006")
			}
		}
		x.words.AddStems(text)
		x.digests = append(x.digests, m.Digest())
	}
}

// IsSearched leaves out tools' calls and results, so that nothing which a tool returned reaches a later chat.
func IsSearched(m *conversation.Message) bool { return !m.UsesTools() && m.Content != "" }

// StemsOf returns those of a text's keywords, in the usual spelling and sorted.
var StemsOf = memo.Func(8<<20, func(text string) []string {
	stems := prose.Terms(english.Spelt(text))
	for i, stem := range stems {
		stems[i] = english.Stem(stem)
	}
	slices.Sort(stems)
	return stems
})

// WordsFor weighs a question's own stems, and the stems that may answer them, as "beagle" answers "dog".
func WordsFor(question string) (words []Word) {
	weights := map[string]float64{}
	for _, stem := range StemsOf(question) {
		for relative, closeness := range english.RelativesOf(stem) {
			weight := topicWeight
			if closeness == english.Identical {
				weight = 1
			} else if closeness >= english.SameOrKind {
				weight = relativeWeight
			}
			weights[relative] = max(weights[relative], weight)
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(weights)) {
		words = append(words, Word{Stem: stem, Weight: weights[stem]})
	}
	return words
}

// RankMessages orders those that q asks about.
func (x *Index) RankMessages(q memory.Query) (ranked []memory.Candidate) {
	t := q.History
	x.messages.sync(t)
	x.keywords.reset(q.To - q.From)
	x.messages.words.addScoresOf(&x.keywords, WordsFor(q.Text), q.From, q.To)
	x.spread.reset(q.To - q.From)
	for _, place := range x.keywords.places {
		// The square puts one good match before several poor ones that stand together.
		score, chat := x.keywords.values[place]*x.keywords.values[place], t[:q.From+place].ChatStart()
		x.spread.add(place, score)
		for i := max(0, place-2); i < min(q.To-q.From, place+3); i++ {
			if index := q.From + i; i != place && IsSearched(t[index]) && t[:index].ChatStart() == chat {
				x.spread.add(i, neighbourShare*score)
			}
		}
	}
	for _, i := range x.spread.best(q.Most) {
		ranked = append(ranked, memory.Candidate{Turn: q.From + i, Score: x.spread.values[i], Keywords: x.keywords.values[i]})
	}
	return ranked
}

// Matches reports whether a search for a question gives a message any score of its own.
func Matches(question string, m *conversation.Message) bool {
	return IsSearched(m) && slices.ContainsFunc(WordsFor(question), func(w Word) bool { return slices.Contains(StemsOf(m.Content), w.Stem) })
}
