package lab

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/model/builtin"
	"memplay/memory/text/prose"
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
// conversation. It prefers a value that is seldom repeated, and passes over one that another of its candidates changes.
// For a person with several chats, it starts with the values that have changed, and forbids the old ones.
func Suggest(t conversation.Transcript) (probes []formats.Probe) {
	changed := changedValuesOf(t)
	probes = probesOfChanges(changed)
	all := candidates(t)
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(a.tier()-b.tier(), a.rank-b.rank, byWorth(a, b)) })
	var picked []candidate
	for _, c := range all {
		if len(picked)+len(probes) == mostSuggestions || c.tier() > 0 && len(picked) >= fewestSuggestions {
			break
		}
		overlaps := func(p candidate) bool {
			return isSameValue(p.Phrase, c.Phrase) || p.Sentence == c.Sentence && (c.tier() > 0 || adjacent(c.Sentence, p.Phrase, c.Phrase))
		}
		changes := func(later candidate) bool { return later.message > c.message && later.Replaces(c.Highlight) }
		isPartOf := func(v builtin.ChangedValue) bool { return isSameValue(c.Phrase, v.New) || isSameValue(c.Phrase, v.Old) }
		if !slices.ContainsFunc(picked, overlaps) && !slices.ContainsFunc(all, changes) && !slices.ContainsFunc(changed, isPartOf) {
			picked = append(picked, c)
		}
	}
	slices.SortStableFunc(picked, func(a, b candidate) int { return a.message - b.message })
	for _, c := range picked {
		question := fillInQuestion(c.Sentence, c.Phrase)
		if c.OwnName && t[c.message].Role == conversation.User {
			question = "What is my name?"
		}
		probes = append(probes, formats.Probe{Question: question, Expect: []string{c.Phrase}})
	}
	return probes
}

func isSameValue(a, b string) bool { return prose.HasPhrase(a, b) || prose.HasPhrase(b, a) }

// changedValuesOf reads the latest messages of a person, and nothing of an ordinary chat.
func changedValuesOf(t conversation.Transcript) []builtin.ChangedValue {
	if !t.HasChats() {
		return nil
	}
	var said []string
	for _, m := range t[max(0, len(t)-mostSuggestions*messagesRead):] {
		if m.Role == conversation.User {
			said = append(said, openingProse(m))
		}
	}
	return builtin.ChangedValues(said)
}

// probesOfChanges takes the latest few that are settled.
func probesOfChanges(changed []builtin.ChangedValue) (probes []formats.Probe) {
	const most, shortest = 4, 3 // a shorter number turns up by chance
	for _, v := range changed {
		if v.IsSettled && min(len(v.New), len(v.Old)) >= shortest && prose.HasPhrase(v.Sentence, v.New) {
			probes = append(probes, formats.Probe{Question: fillInQuestion(v.Sentence, v.New), Expect: []string{v.New}, Forbid: []string{v.Old}})
		}
	}
	return probes[max(0, len(probes)-most):]
}

// adjacent reports whether two phrases are halves of one value, as in "14 May, 2027".
func adjacent(sentence, a, b string) bool {
	sentence = strings.ReplaceAll(sentence, ", ", " ")
	return strings.Contains(sentence, a+" "+b) || strings.Contains(sentence, b+" "+a)
}

// Code, headings and tables hold no sentences.
var notProse = regexp.MustCompile("(?s:```.*?(?:```|$))|(?m:^ *[#|].*)")

func openingProse(m *conversation.Message) string {
	text := notProse.ReplaceAllString(m.Content[:min(len(m.Content), bytesRead)], "")
	return strings.ToValidUTF8(withoutEmphasis(text), "")
}

// candidates returns the best few of each stretch.
func candidates(t conversation.Transcript) (all []candidate) {
	var stretches [mostSuggestions][]candidate
	var phrases []string
	for i := range stretches {
		stretches[i] = highlightsIn(t, i*len(t)/mostSuggestions, (i+1)*len(t)/mostSuggestions)
		for _, c := range stretches[i] {
			phrases = append(phrases, c.Phrase)
		}
	}
	said := mentions(t, phrases)
	for _, found := range stretches {
		for i, c := range found {
			// A reply often repeats a fact, so it is the turns that count.
			turns := slices.CompactFunc(slices.Clone(said[c.Phrase]), func(a, b int) bool { return t.TurnOf(a) == t.TurnOf(b) })
			found[i].Worth /= float64(len(turns))
		}
		slices.SortStableFunc(found, byWorth)
		for i := range found {
			found[i].rank = i
		}
		all = append(all, found...)
	}
	return all
}

// highlightsIn returns the best few from the start of the messages [from, to).
func highlightsIn(t conversation.Transcript, from, to int) (found []candidate) {
	for i := from; i < min(to, from+messagesRead); i++ {
		if t[i].Role == conversation.Tool { // its keys look like names, and what was used of its values is a need
			continue
		}
		for _, h := range builtin.Highlights(conversation.NewMessage(t[i].Role, openingProse(t[i]))) {
			askable := h.OwnName || len(prose.Keywords(strings.Replace(h.Sentence, h.Phrase, "", 1))) > 0
			if askable && !isLabel(h) && prose.ContainsPhrase(searchableMessage(t[i]), searchable(h.Phrase)) {
				found = append(found, candidate{Highlight: h, message: i})
			}
		}
	}
	slices.SortStableFunc(found, byWorth)
	return found[:min(len(found), mostSuggestions)]
}

var idAlone = regexp.MustCompile(`^(?:\pL+ )*IDs?$`)

// isLabel reports whether a phrase names a value and is none, as in "Flight Number: HAT078" or "What is your user ID".
func isLabel(h builtin.Highlight) bool {
	return idAlone.MatchString(h.Phrase) || strings.Contains(h.Sentence, h.Phrase+":") || strings.Contains(h.Sentence, h.Phrase+`":`)
}
