package lab

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/model/builtin"
	"memplay/memory/prose"
	"memplay/memory/transcript"
)

const (
	mostSuggestions = 12
	// Vague phrases are used only to make up this many.
	fewestSuggestions = 4
	// messagesRead bounds the reading of each stretch of a long conversation, and bytesRead that of each message.
	messagesRead = 60
	bytesRead    = 4000
)

type candidate struct {
	builtin.Highlight
	message int
	rank    int // among those of its stretch
}

// tier puts last what is vague, or so often repeated that any memory has it.
func (c candidate) tier() int {
	switch {
	case c.Vague:
		return 2
	case c.Worth < 0.5:
		return 1
	}
	return 0
}

func byWorth(a, b candidate) int { return cmp.Or(a.tier()-b.tier(), cmp.Compare(b.Worth, a.Worth)) }

// Suggest picks facts to track, by rule: names, dates, amounts and preferences, spread over the
// conversation. It passes over a value that is changed later, and prefers one that is seldom repeated.
func Suggest(t memory.Transcript) (probes []transcript.Probe) {
	all := candidates(t)
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(a.tier()-b.tier(), a.rank-b.rank, byWorth(a, b)) })
	var picked []candidate
	for _, c := range all {
		if len(picked) == mostSuggestions || c.tier() > 0 && len(picked) >= fewestSuggestions {
			break
		}
		overlaps := func(p candidate) bool {
			a, b := prose.Fold(p.Phrase), prose.Fold(c.Phrase)
			return p.Sentence == c.Sentence && c.tier() > 0 || strings.Contains(a, b) || strings.Contains(b, a)
		}
		changes := func(later candidate) bool { return later.message > c.message && later.Replaces(c.Highlight) }
		if !slices.ContainsFunc(picked, overlaps) && !slices.ContainsFunc(all, changes) {
			picked = append(picked, c)
		}
	}
	slices.SortStableFunc(picked, func(a, b candidate) int { return a.message - b.message })
	for _, c := range picked {
		question := cloze(c.Sentence, c.Phrase)
		if c.OwnName && t[c.message].Role == memory.User {
			question = "What is my name?"
		}
		probes = append(probes, transcript.Probe{Question: question, Expect: []string{c.Phrase}})
	}
	return probes
}

// ProbesOrSuggestions returns the probes or, if there are none, suggested ones.
func ProbesOrSuggestions(t memory.Transcript, probes []transcript.Probe) (chosen []transcript.Probe, suggested bool) {
	if len(probes) > 0 {
		return probes, false
	}
	return Suggest(t), true
}

// candidates returns the best few of each stretch.
func candidates(t memory.Transcript) (all []candidate) {
	for stretch := range mostSuggestions {
		from, to := stretch*len(t)/mostSuggestions, (stretch+1)*len(t)/mostSuggestions
		var found []candidate
		for i := from; i < min(to, from+messagesRead); i++ {
			text, _, _ := strings.Cut(t[i].Content, "```") // code holds no facts about the talk
			for _, h := range builtin.Highlights(memory.NewMessage(t[i].Role, strings.ToValidUTF8(text[:min(len(text), bytesRead)], ""))) {
				if prose.ContainsPhrase(t[i].Folded(), prose.Fold(h.Phrase)) {
					found = append(found, candidate{Highlight: h, message: i})
				}
			}
		}
		slices.SortStableFunc(found, byWorth)
		found = found[:min(len(found), mostSuggestions)]
		for i, c := range found {
			// A reply often repeats a fact, so it is the turns that count.
			said := mentions(t, prose.Fold(c.Phrase))
			found[i].Worth /= float64(len(slices.CompactFunc(said, func(a, b int) bool { return turnOf(a) == turnOf(b) })))
		}
		slices.SortStableFunc(found, byWorth)
		for i := range found {
			found[i].rank = i
		}
		all = append(all, found...)
	}
	return all
}

// wordsAround is how much of its sentence a question keeps on either side of the gap.
const wordsAround = 8

// cloze asks for a phrase by leaving it out of its sentence.
func cloze(sentence, phrase string) string {
	before, after, _ := strings.Cut(sentence, phrase)
	if words := strings.SplitAfter(before, " "); len(words) > wordsAround+1 {
		before = "…" + strings.Join(words[len(words)-wordsAround-1:], "")
	}
	if words := strings.Split(after, " "); len(words) > wordsAround+1 {
		after = strings.Join(words[:wordsAround+1], " ") + "…"
	}
	return strings.TrimRight(strings.TrimSpace(strings.ReplaceAll(before+"___"+after, phrase, "___")), ".!?,;:。！？") + "?"
}

// Selected makes a probe of text that was selected on a page, where Markdown's marks are gone and a word may be cut.
func Selected(m *memory.Message, selection string) (transcript.Probe, error) {
	words := prose.Words(selection)
	if len(words) == 0 || len(words) > 60 {
		return transcript.Probe{}, memory.InputError("select from 1 to 60 words to track")
	}
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	source := strings.Join(strings.Fields(m.Content), " ")
	phrase := strings.Join(strings.Fields(selection), " ")
	if !prose.ContainsPhrase(source, phrase) {
		const restOfWord = `[\p{Latin}\p{Cyrillic}\p{Greek}\d]*`
		loosely, err := regexp.Compile(`(?:\d+[.,])*` + restOfWord + strings.Join(words, `[^\pL\pN]*`) + restOfWord + `(?:[.,]\d+)*`)
		if err != nil {
			return transcript.Probe{}, memory.InputError("the selection is not text")
		}
		phrase = cmp.Or(loosely.FindString(source), phrase)
	}
	sentence := source
	for _, s := range prose.Sentences(m.Content) {
		if s = strings.Join(strings.Fields(s), " "); prose.ContainsPhrase(s, phrase) {
			sentence = s
			break
		}
	}
	question := cloze(sentence, phrase)
	if len(prose.Keywords(strings.ReplaceAll(question, "___", ""))) == 0 {
		question = "What was said about " + strings.Join(prose.Keywords(prose.Excerpt(sentence, 60)), " ") + "?"
	}
	return transcript.Probe{Question: question, Expect: []string{phrase}}, nil
}
