package builtin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memplay/internal/english"
	"memplay/memory"
	"memplay/memory/prose"
	"memplay/memory/tokens"
)

// Summarize keeps the weightiest sentences of the old summary and the new messages
// that fit the cap, word for word and in their order, each after its speaker.
func (Model) Summarize(_ context.Context, r memory.SummaryRequest) (memory.Completion, error) {
	all := appendSummary(make([]fact, 0, strings.Count(r.Previous, "\n")+16), r.Previous)
	old := len(all)
	for _, m := range r.Folded() {
		all = appendMessage(all, m, memory.PartSummary)
	}
	kept := all[:old]
	for _, f := range slices.Clone(all[old:]) {
		if f.worth() > 0 {
			kept = absorb(kept, f)
		}
	}
	text := withinCap(entriesOf(kept), r.Settings.Encoding, r.Settings.SummaryLimit)
	if text == "" {
		text = r.Settings.Encoding.Truncate(cmp.Or(r.Previous, smallTalkLine(r.Folded())), r.Settings.SummaryLimit)
	}
	return memory.Completion{Text: text}, nil
}

// smallTalkLine stands in while nothing of substance has been said.
func smallTalkLine(messages []*memory.Message) string {
	for _, m := range messages {
		if text := prose.Excerpt(m.Content, 80); text != "" {
			return label(m.Role) + text
		}
	}
	return "Nothing was said."
}

func label(speaker memory.Role) string {
	switch speaker {
	case memory.User:
		return userLabel
	case memory.Assistant, searchRole:
		return aiLabel
	}
	return ""
}

var traitWorth = []struct {
	trait trait
	worth float64
}{
	{givesOwnName, 6}, {hasNumber, 2.5}, {hasDate, 2}, {hasName, 2}, {prefers, 3}, {decides, 2},
	{givesName | givesAge | givesJob | givesHome, 2}, {changes | hasColour, 1},
}

// worth rates a fact for a summary. The AI's sentences and anyone's questions count only for the values in them.
func (f fact) worth() float64 {
	worth := 0.25 * float64(min(len(f.terms), 4))
	for _, t := range traitWorth {
		if f.traits.has(t.trait) {
			worth += t.worth
		}
	}
	switch {
	case f.speaker == "" && f.part == memory.PartNotes:
		return worth + 1
	case f.speaker == "" && !f.echo:
		return worth + 10 // written by hand
	case f.speaker == memory.User && !f.asks:
		return worth + 1
	case f.traits.has(hasNumber | hasDate | hasName):
		return worth * 0.3
	}
	return 0
}

// absorb appends f unless it is there already, and drops the facts that it replaces.
func absorb(facts []fact, f fact) []fact {
	same := func(old fact) bool { return old.sentence == f.sentence || old.text == f.text }
	if f.echo && slices.ContainsFunc(facts, same) {
		return facts
	}
	return append(slices.DeleteFunc(facts, func(old fact) bool { return same(old) || f.replaces(old) }), f)
}

// replaces reports whether f announces a change and restates all of old but its values.
func (f fact) replaces(old fact) bool {
	if !f.traits.has(changes) || f.leans || f.asks || f.speaker != old.speaker || !f.traits.has(old.traits&hasValue) {
		return false
	}
	topic := 0
	for i, t := range old.terms {
		// A name that opens a sentence is its subject, not its value.
		if (!t.value || i == 0) && !english.Light.Has(t.stem) {
			if !f.says(t.stem) {
				return false
			}
			topic++
		}
	}
	return topic > 0 && f.self == old.self && f.mentionsPerson() == old.mentionsPerson()
}

// entry is one line of a summary: a fact and those that lean on it.
type entry struct {
	head  *sentence
	text  string
	worth float64
}

func entriesOf(facts []fact) []entry {
	entries := make([]entry, 0, len(facts))
	for _, f := range facts {
		i := len(entries) - 1
		for f.context != nil && i >= 0 && entries[i].head != f.context {
			i--
		}
		if f.context != nil && i >= 0 && len(entries[i].text) < longestSentence {
			entries[i].text = withFullStop(entries[i].text) + " " + f.text
			entries[i].worth += f.worth()
			continue
		}
		entries = append(entries, entry{head: f.sentence, text: label(f.speaker) + f.text, worth: f.worth()})
	}
	return entries
}

// withinCap picks entries by worth for their length, with a little favour for the newer ones.
func withinCap(entries []entry, enc tokens.Encoding, limit int) string {
	if len(entries) == 0 {
		return ""
	}
	rank, order := make([]float64, len(entries)), make([]int, len(entries))
	for i, e := range entries {
		order[i] = i
		rank[i] = e.worth * (1 + 0.3*float64(i)/float64(len(entries))) / float64(len(e.text)+80)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank[b], rank[a]) })

	chosen, room := make([]bool, len(entries)), limit
	for _, i := range order {
		if len(entries[i].text) > 8*room {
			continue // not worth counting: prose has about four bytes to a token
		}
		if size := enc.CountLines(entries[i].text + "\n"); size <= room {
			chosen[i] = true
			room -= size
		}
	}
	lines := make([]string, 0, len(entries))
	for i, e := range entries {
		if chosen[i] {
			lines = append(lines, e.text)
		}
	}
	if len(lines) == 0 {
		return enc.Truncate(entries[order[0]].text, limit)
	}
	return strings.Join(lines, "\n")
}
