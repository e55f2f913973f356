package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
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
	// MayCorrect is true if it may take back the sentence that fits best, whether or not it matches the question.
	MayCorrect bool

	score float64
}

// Search applies the model's word matching to a whole conversation, and returns the matches, the best first.
// The model itself never does this, since it sees only its prompt. A sentence that was said again counts once, as its latest.
func Search(t conversation.Transcript, text string) (matches []Match) {
	questions := questionsIn(text)
	var statements []statement
	var messageOf []int
	for _, i := range worthReading(t, questions) {
		statements = appendMessageOrResult(statements, t[i], memory.PartWindow)
		for len(messageOf) < len(statements) {
			messageOf = append(messageOf, i)
		}
	}
	addRoles(statements)
	// Text that asks nothing is searched for as if it did, and would then be its own best match.
	asksNothing := !Asks(text)
	listed := map[string]bool{}
	for _, q := range questions {
		quoted, quotedFit := bestFit(q, statements)
		var rival *statement
		if quotedFit.sure && !q.hasOnlyPronoun() {
			rival = q.rivalOf(quoted, statements)
		}
		for i, st := range slices.Backward(statements) {
			how := q.fit(st)
			isRival := rival == &statements[i]
			if how.score == 0 && !isRival || st.echo || listed[st.text] || asksNothing && t[messageOf[i]].Content == text {
				continue
			}
			match := Match{Message: messageOf[i], Sentence: st.text, Answer: q.answerIn(st), Sure: how.sure, MayCorrect: isRival, score: how.score}
			if st.sentence == quoted.sentence {
				match.score += quotedFirst
			} else if isRival {
				match.score += quotedFirst / 2
			}
			matches = append(matches, match)
			listed[st.text] = true
		}
	}
	rank := func(m Match) float64 {
		if m.Sure {
			return m.score + sureFirst
		}
		return m.score
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(rank(b), rank(a)) })
	return matches
}

// A sure match ranks above any guess. Next comes the sentence that the model would quote, such as a correction.
const (
	sureFirst   = 100
	quotedFirst = 10
)

// SearchBesideMessages returns the part of a prompt, other than a message, that surely answers its question: the instructions,
// the summary, the notes or a saved memory. The match has no message, and no sentence if there is no such part.
func SearchBesideMessages(p memory.Prompt) (Match, memory.Part) {
	written := []memory.Part{memory.PartInstructions, memory.PartSummary, policy.PartNotes, policy.PartSaved, policy.PartProfile}
	statements := slices.DeleteFunc(statementsIn(p), func(st statement) bool { return !slices.Contains(written, st.part) })
	for _, q := range questionsIn(p.Input.Content) {
		if st, how := bestFit(q, statements); how.sure {
			return Match{Message: -1, Sentence: st.text, Answer: q.answerIn(st), Sure: true}, st.part
		}
	}
	return Match{}, ""
}

// Asks reports whether the model takes any sentence of text for a question.
func Asks(text string) bool { return slices.ContainsFunc(sentencesOf(text), isQuestion) }

func isQuestion(s *sentence) bool { return s.asks && !s.smallTalk }

// questionsIn takes every sentence for a question if none is one.
func questionsIn(text string) (questions []question) {
	asksAny := Asks(text)
	for _, s := range sentencesOf(text) {
		if len(questions) < mostAnswers && (isQuestion(s) || !asksAny && !s.smallTalk) {
			questions = append(questions, s.questions()...)
		}
	}
	return questions
}

// mostMessagesRead bounds a search, because reading a sentence costs far more than looking for a word.
const mostMessagesRead = 1000

// worthReading returns the indexes of all the messages or, in a long conversation, of those with the most of the questions' words.
func worthReading(t conversation.Transcript, questions []question) []int {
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

var betweenClauses = regexp.MustCompile(` and | but |[,;] `)

// clauseAskedAbout is the part of "My cat is Miso and my dog is Rex" that has most of the question's words.
func (q question) clauseAskedAbout(st statement) string {
	asked := func(clause string) (n int) {
		for _, t := range analyseCached(clause).terms {
			if q.has(t.stem) {
				n++
			}
		}
		return n
	}
	return slices.MaxFunc(betweenClauses.Split(st.text, -1), func(a, b string) int { return asked(a) - asked(b) })
}

// answerIn picks the words of st that the question lacks: a value of the kind asked for, any value, or else the weightiest word.
func (q question) answerIn(st statement) string {
	isNew := func(phrase string) bool {
		isWhole := phrase != "" && prose.HasPhrase(st.text, phrase) // a pattern may end inside a word
		return isWhole && !prose.HasPhrase(q.text, phrase)
	}
	var values []string
	for _, h := range st.highlights() {
		if !h.Vague && isNew(h.Phrase) {
			values = append(values, h.Phrase)
		}
	}
	if when := date.FindString(st.text); isNew(when) {
		values = append(values, when)
	}
	clause := q.clauseAskedAbout(st)
	slices.SortStableFunc(values, func(a, b string) int { return strings.Count(clause, b) - strings.Count(clause, a) })
	ofKindAsked := func(value string) bool {
		isDate := date.MatchString(value)
		isName := slices.ContainsFunc(st.names, func(n name) bool { return strings.EqualFold(n.text, value) })
		if q.value.has(hasPlace) {
			return slices.ContainsFunc(st.names, func(n name) bool { return n.isPlace && strings.EqualFold(n.text, value) })
		}
		return q.value.has(hasDate) && isDate || q.value.has(hasNumber) && !isName || (q.ownName || q.value.has(hasName)) && isName
	}
	if i := slices.IndexFunc(values, ofKindAsked); i >= 0 {
		return values[i]
	}
	switch word := q.newWordIn(clause, isNew); {
	case len(values) == 0:
		return cmp.Or(word, q.newWordIn(st.text, isNew))
	case word != "" && !strings.Contains(clause, values[0]):
		return word
	}
	return values[0]
}

// newWordIn picks the word of a text that is most likely to be the answer.
func (q question) newWordIn(text string, isNew func(string) bool) string {
	best, bestRank := "", 0
	for _, word := range prose.Keywords(text) {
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
