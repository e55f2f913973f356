package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

var (
	asksEverything = regexp.MustCompile(
		`(?i)\b(?:know|remember|told you|tell you) (?:about me|so far)|\bwhat (?:else )?do you (?:still )?(?:know|remember)\W*$|` +
			`\bwhat have (?:i|we) (?:told|said|discussed|talked)|\bwhat (?:did|were) we (?:talk|discuss)|\b(?:summari[sz]e|recap)\b|` +
			`\babout (?:me|myself)\W*$`,
	)
	asksFirst = regexp.MustCompile(`(?i)\bfirst (?:message|question|thing)\b|\b(?:say|said|ask|asked|tell you) first\b`)
	asksLast  = regexp.MustCompile(`(?i)\b(?:last|previous) (?:message|question|thing)\b|\bi just (?:say|said|ask|asked|tell|told)\b`)
)

func answer(q question, statements []statement, p memory.Prompt) string {
	switch {
	case asksFirst.MatchString(q.text):
		return quoteMessage(p, "oldest")
	case asksLast.MatchString(q.text):
		return quoteMessage(p, "newest")
	case asksEverything.MatchString(q.text):
		return overview(statements)
	}
	switch best, how := bestFit(q, statements); {
	case how.sure:
		if rival := q.rivalOf(best, statements); rival != nil {
			return torn + "\n" + best.cite() + "\n" + rival.cite()
		}
		return best.cite()
	case how.score > 0:
		return unsure + "\n" + best.cite()
	}
	return unknown
}

// A later statement takes over if it fits about as well, and more easily if it announces a change.
const (
	laterMargin  = 0.04
	changeMargin = 0.35
)

// bestFit prefers any sure answer to a guess.
func bestFit(q question, statements []statement) (best statement, top fit) {
	for _, st := range statements {
		if st.echo && top.score > 0 && st.text == best.text {
			continue // cite the original while the prompt still has it
		}
		margin := laterMargin
		if st.traits.has(changes) && (st.needsContext || st.traits.has(hasValue)) && top.sure {
			margin = changeMargin
		}
		how := q.fit(st)
		if how.score > 0 && (how.sure && !top.sure || how.sure == top.sure && how.score >= top.score-margin) {
			best, top = st, how
		}
	}
	return best, top
}

const mostInOverview = 6

// overview lists the weightiest things that the user has said, in their order.
func overview(statements []statement) string {
	var told []statement
	for _, st := range statements {
		if (st.speaker == conversation.User || st.speaker == "") && !st.asks {
			told = addStatement(told, st)
		}
	}
	if len(told) == 0 {
		return unknown
	}
	ranked := slices.SortedStableFunc(slices.Values(told), func(a, b statement) int { return cmp.Compare(b.worth(), a.worth()) })
	ranked = ranked[:min(len(ranked), mostInOverview)]
	var lines []string
	for _, st := range told {
		if slices.Contains(ranked, st) {
			lines = append(lines, "- "+st.cite())
		}
	}
	return strings.Join(lines, "\n")
}

// quoteMessage quotes the oldest or newest earlier message from the user that the prompt has whole.
func quoteMessage(p memory.Prompt, which string) string {
	var found *memory.Piece
	for piece := range p.Pieces() {
		if m := piece.Message; m != nil && m != p.Input && m.Role == conversation.User && (found == nil || which == "newest") {
			found = &piece
		}
	}
	if found == nil {
		return unknown
	}
	return "The " + which + " of your messages that I have whole is “" + prose.Excerpt(found.Message.Content, longestSentence) +
		"” (from " + sourceName(found.Part) + ")"
}
