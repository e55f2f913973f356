package builtin

import (
	"cmp"
	"slices"
	"strings"

	"memplay/internal/english"
	"memplay/memory"
	"memplay/memory/prose"
)

// Match is a sentence of a conversation that may answer a question.
type Match struct {
	// Message is the index of the message that has the sentence.
	Message  int
	Sentence string
	// Answer is the phrase of the sentence that seems to answer. It is empty if the sentence adds nothing to the question.
	Answer string
	// Sure is true if the model would quote the sentence without saying "not sure".
	Sure bool

	score float64
}

// Search applies the model's word matching to a whole conversation, and returns the matches, the best first.
// The model itself never does this, since it sees only its prompt. A sentence that was said again counts once, as its latest.
func Search(t memory.Transcript, text string) (matches []Match) {
	questions := questionsIn(text)
	var facts []fact
	var messageOf []int
	for _, i := range worthReading(t, questions) {
		facts = appendMessage(facts, t[i], memory.PartWindow)
		for len(messageOf) < len(facts) {
			messageOf = append(messageOf, i)
		}
	}
	addRoles(facts)
	listed := map[string]bool{}
	// A statement that stands in for a question would be its own best match.
	isStatement := !slices.ContainsFunc(sentencesOf(text), isQuestion)
	for i, f := range slices.Backward(facts) {
		if f.echo || listed[f.text] || isStatement && t[messageOf[i]].Content == text {
			continue
		}
		for _, q := range questions {
			if how := q.fit(f); how.score > 0 && !listed[f.text] {
				listed[f.text] = true
				matches = append(matches, Match{Message: messageOf[i], Sentence: f.text, Answer: q.answerIn(f), Sure: how.sure, score: how.score})
			}
		}
	}
	rank := func(m Match) float64 {
		if m.Sure {
			return m.score + 10
		}
		return m.score
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(rank(b), rank(a)) })
	return matches
}

func isQuestion(s *sentence) bool { return s.asks && !s.smallTalk }

// questionsIn takes every sentence for a question if none is one.
func questionsIn(text string) (questions []question) {
	said := sentencesOf(text)
	asksAny := slices.ContainsFunc(said, isQuestion)
	for _, s := range said {
		if len(questions) < mostAnswers && (isQuestion(s) || !asksAny && !s.smallTalk) {
			questions = append(questions, s.questions()...)
		}
	}
	return questions
}

// mostMessagesRead bounds a search, because reading a sentence costs far more than looking for a word.
const mostMessagesRead = 1000

// worthReading returns the indexes of all the messages or, in a long conversation, of those with the most of the questions' words.
func worthReading(t memory.Transcript, questions []question) []int {
	indexes, hits := make([]int, len(t)), make([]int, len(t))
	for i := range t {
		indexes[i] = i
	}
	if len(t) <= mostMessagesRead {
		return indexes
	}
	for _, q := range questions {
		for _, word := range prose.Keywords(q.text) {
			// A stem may end in a letter that the word lacks, as "famili" does.
			start := strings.TrimSuffix(prose.Stem(prose.Fold(word)), "i")
			for i, m := range t {
				if strings.Contains(m.Folded(), start) {
					hits[i]++
				}
			}
		}
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(hits[b]-hits[a], b-a) })
	return slices.Sorted(slices.Values(indexes[:mostMessagesRead]))
}

// answerIn picks the words of f that the question lacks: a value of the kind asked for, any value, or else the weightiest word.
func (q question) answerIn(f fact) string {
	isNew := func(phrase string) bool {
		return phrase != "" && !prose.ContainsPhrase(prose.Fold(q.text), prose.Fold(phrase))
	}
	var values []string
	for _, h := range f.highlights() {
		if !h.Vague && isNew(h.Phrase) {
			values = append(values, h.Phrase)
		}
	}
	if when := date.FindString(f.text); isNew(when) {
		values = append(values, when)
	}
	ofKindAsked := func(value string) bool {
		isDate, isName := date.MatchString(value), slices.ContainsFunc(f.names, func(n name) bool { return strings.EqualFold(n.text, value) })
		return q.value.has(hasDate) && isDate || q.value.has(hasNumber) && !isName || (q.ownName || q.value.has(hasName|hasPlace)) && isName
	}
	if i := slices.IndexFunc(values, ofKindAsked); i >= 0 || len(values) > 0 {
		return values[max(i, 0)]
	}

	best, bestRank := "", 0
	for _, word := range prose.Keywords(f.text) {
		lower := strings.ToLower(word)
		stem, rank := english.Stem(lower), 3
		switch {
		case q.has(stem) || !isNew(word) || english.Filler.Has(lower):
			continue
		case english.Light.Has(stem):
			rank = 1
		case english.Personal.Has(stem) || english.IsPerson(stem):
			rank = 2
		}
		if rank >= bestRank {
			best, bestRank = word, rank
		}
	}
	return best
}
