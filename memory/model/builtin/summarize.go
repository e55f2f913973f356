package builtin

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// summarize keeps the weightiest sentences of the old summary and the new messages
// that fit the cap, word for word and in their order, each after its speaker. Lines about tools come last.
func summarize(r memory.WriteRequest) string {
	said, ofTools := splitSummary(r.Previous)
	all := appendSummary(make([]statement, 0, strings.Count(said, "\n")+16), said)
	old := len(all)
	for _, m := range r.Read() {
		all = appendMessage(all, m, memory.PartSummary)
		for _, line := range toolLines(m) {
			ofTools = append(slices.DeleteFunc(ofTools, func(old string) bool { return old == line }), line)
		}
	}
	kept := all[:old]
	for _, st := range slices.Clone(all[old:]) {
		if st.worth() > 0 {
			kept = addStatement(kept, st)
		}
	}
	lines := summaryLinesOf(kept)
	for _, line := range ofTools {
		lines = append(lines, summaryLine{text: line, worth: toolLineWorth})
	}
	text := withinCap(lines, r.Settings.Encoding, r.Limit)
	if text == "" {
		text = r.Settings.Encoding.Truncate(cmp.Or(r.Previous, smallTalkLine(r.Read())), r.Limit)
	}
	return text
}

// splitSummary parts the lines about tools from the rest, since they are kept whole and never parsed.
func splitSummary(summary string) (said string, ofTools []string) {
	if !strings.Contains(summary, toolLabel) {
		return summary, nil
	}
	var rest strings.Builder
	for line := range strings.Lines(summary) {
		if strings.HasPrefix(line, toolLabel) {
			ofTools = append(ofTools, strings.TrimSpace(line))
		} else {
			rest.WriteString(line)
		}
	}
	return rest.String(), ofTools
}

// smallTalkLine stands in while nothing of substance has been said.
func smallTalkLine(messages []*conversation.Message) string {
	for _, m := range messages {
		if text := prose.Excerpt(m.Content, 80); text != "" {
			return label(m.Role) + text
		}
	}
	return "Nothing was said."
}

func label(speaker conversation.Role) string {
	switch speaker {
	case conversation.User:
		return userLabel
	case conversation.Assistant, searchRole:
		return aiLabel
	case conversation.Tool:
		return toolLabel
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

// worth rates a statement for a summary. The AI's sentences and anyone's questions count only for the values in them.
func (st statement) worth() float64 {
	worth := 0.25 * float64(min(len(st.terms), 4))
	for _, t := range traitWorth {
		if st.traits.has(t.trait) {
			worth += t.worth
		}
	}
	switch {
	case st.speaker == "" && st.part == policy.PartNotes:
		return worth + 1
	case st.speaker == "" && !st.echo:
		return worth + 10 // written by hand
	case st.speaker == conversation.User && !st.asks:
		return worth + 1
	case st.traits.has(hasNumber | hasDate | hasName):
		return worth * 0.3
	}
	return 0
}

// addStatement appends st unless it is there already, and drops the statements that it replaces.
func addStatement(statements []statement, st statement) []statement {
	same := func(old statement) bool { return old.sentence == st.sentence || old.text == st.text }
	if st.echo && slices.ContainsFunc(statements, same) {
		return statements
	}
	return append(slices.DeleteFunc(statements, func(old statement) bool { return same(old) || st.replaces(old) }), st)
}

// replaces reports whether st announces a change and restates all of old but its values.
func (st statement) replaces(old statement) bool {
	if !st.traits.has(changes) || st.needsContext || st.asks || st.speaker != old.speaker || !st.traits.has(old.traits&hasValue) {
		return false
	}
	topic := 0
	for i, t := range old.terms {
		// A name that opens a sentence is its subject, not its value.
		if (!t.value || i == 0) && !english.Light.Has(t.stem) {
			if !st.says(t.stem) {
				return false
			}
			topic++
		}
	}
	return topic > 0 && st.self == old.self && st.mentionsPerson() == old.mentionsPerson()
}

// summaryLine is one line of a summary: a statement and those that depend on it.
type summaryLine struct {
	head  *sentence
	text  string
	worth float64
}

func summaryLinesOf(statements []statement) []summaryLine {
	entries := make([]summaryLine, 0, len(statements))
	for _, st := range statements {
		i := len(entries) - 1
		for st.context != nil && i >= 0 && entries[i].head != st.context {
			i--
		}
		if st.context != nil && i >= 0 && len(entries[i].text) < longestSentence {
			entries[i].text = withFullStop(entries[i].text) + " " + st.text
			entries[i].worth += st.worth()
			continue
		}
		entries = append(entries, summaryLine{head: st.sentence, text: label(st.speaker) + st.text, worth: st.worth()})
	}
	return entries
}

// withinCap picks entries by worth for their length, with a little favour for the newer ones.
func withinCap(entries []summaryLine, enc tokens.Encoding, limit int) string {
	if len(entries) == 0 {
		return ""
	}
	rank, order := make([]float64, len(entries)), make([]int, len(entries))
	for i, e := range entries {
		order[i] = i
		rank[i] = e.worth * (1 + 0.3*float64(i)/float64(len(entries))) / float64(len(e.text)+80)
	}
	slices.SortFunc(order, func(a, b int) int {
		if rank[a] == rank[b] {
			return a - b
		}
		return cmp.Compare(rank[b], rank[a])
	})

	chosen, tokensLeft := make([]bool, len(entries)), limit
	for _, i := range order {
		if len(entries[i].text) > 8*tokensLeft {
			continue // not worth counting: prose has about four bytes to a token
		}
		if size := enc.CountLines(entries[i].text + "\n"); size <= tokensLeft {
			chosen[i] = true
			tokensLeft -= size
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
