package builtin

import (
	"slices"
	"strings"
	"unicode"

	"memplay/memory"
)

// fit rates f as an answer. Zero means that it is none.
func (q question) fit(f fact) float64 {
	traits, self := f.traits, f.self
	if f.context != nil {
		self = self || f.context.self
		// A correction replaces the value, so only what the context is about carries over.
		traits |= f.context.traits &^ hasValue
	}
	if f.asks || !q.plausible(f, traits, self) {
		return 0
	}

	var matched, total float64
	onTopic := q.wants != 0 || !slices.ContainsFunc(q.terms, func(t term) bool { return !t.value && !lightWords[t.stem] })
	if q.wants != 0 {
		matched, total = 1, 1
	}
	for i, t := range q.terms {
		weight := 1.0
		switch {
		case t.stem == q.category && kin[t.stem] == nil:
			weight = 0.25
		case lightWords[t.stem], q.dispensable(i, f):
			weight = 0.4
		}
		match := f.match(t.stem, traits)
		if match == 0 && (others[t.stem] || t.value && (q.wants != 0 || q.loose)) {
			return 0 // about somebody else
		}
		matched, total, onTopic = matched+weight*match, total+weight, onTopic || match > 0 && (!t.value || strings.ContainsFunc(t.stem, unicode.IsDigit))
	}
	// Sharing a name is not enough, though sharing a code or a number is.
	if enough := matched > total/2 || q.loose && matched >= 0.45*total && len(q.terms) > 0 && !q.conflicts(f); !enough || !onTopic {
		return 0
	}

	score := matched / total
	if f.traits.has(q.value) {
		score += 0.3
	} else if f.traits.has(hasValue) {
		score += 0.05
	}
	if f.speaker == memory.Assistant || f.speaker == memory.System {
		score -= 0.1
	}
	return score
}

// plausible rules out a fact that shares words with the question but cannot answer it.
func (q question) plausible(f fact, traits trait, self bool) bool {
	if required := q.value & (hasDate | hasColour); required != 0 && !f.traits.has(required) && !f.holds("colour") {
		return false
	}
	if q.value.has(hasPlace) && f.traits.has(hasDate) && !traits.has(hasPlace) {
		return false // it says when, not where
	}
	if q.wants != 0 && !traits.has(q.wants) && !f.saysAny(wantedWords[q.wants]) {
		return false
	}
	if !q.self {
		return true
	}
	if f.speaker == memory.System {
		return len(q.terms) > 0 && f.holds(q.terms[0].stem) && f.traits.has(hasValue)
	}
	// "Where do I live?" is not answered by where my sister lives, nor by what the AI says of itself.
	aboutOthers := f.saysAny(others) || f.leans && !f.traits.has(changes)
	namesAThing := slices.ContainsFunc(q.terms, func(t term) bool { return !lightWords[t.stem] && !personal[t.stem] })
	if f.speaker == memory.Assistant {
		return namesAThing || !self && q.wants == 0
	}
	return self || namesAThing || !aboutOthers && (f.speaker == "" || !f.traits.has(hasName) || !isCapital(f.text))
}

var (
	wantedWords = map[trait]wordSet{givesJob: kin[stem("job")], givesHome: kin[stem("live")], givesAge: stems("age")}
	// personal words describe a person, so it matters whose they are.
	personal = stems("live work like love enjoy prefer hate study allergic birthday born colour food hobby eat drink avoid address")
)

// dispensable reports whether term i only narrows the next one, which the fact has without
// any such word: "the password is…" may answer for "the wifi password", and "the bank password" may not.
func (q question) dispensable(i int, f fact) bool {
	if i+1 == len(q.terms) || !q.terms[i+1].modified || q.terms[i].value {
		return false
	}
	return slices.ContainsFunc(f.terms, func(t term) bool { return t.stem == q.terms[i+1].stem && !t.modified })
}

// conflicts reports whether f is about another thing of the kind: "the door code" for "the locker code".
func (q question) conflicts(f fact) bool {
	for i, t := range q.terms[1:] {
		if t.modified && f.holds(t.stem) && f.match(q.terms[i].stem, 0) == 0 {
			return true
		}
	}
	// Light words are shared by chance, as in "favourite food" and "favourite colour".
	return !slices.ContainsFunc(q.terms, func(t term) bool { return !lightWords[t.stem] && f.match(t.stem, 0) > 0 })
}

// match is 1 if the fact has the word, a little less if it has a related one, and otherwise 0.
func (f fact) match(word string, traits trait) float64 {
	switch {
	case f.holds(word), f.role == word, f.context != nil && f.context.holds(word):
		return 1
	case f.saysAny(kin[word]), traits.has(impliedBy[word]):
		return 0.9
	}
	return 0
}

var impliedBy = map[string]trait{stem("live"): givesHome, stem("work"): givesJob, stem("colour"): hasColour}

func (f fact) saysAny(words wordSet) bool {
	has := func(t term) bool { return words[t.stem] }
	return words[f.role] || slices.ContainsFunc(f.terms, has) || f.context != nil && slices.ContainsFunc(f.context.terms, has)
}
