package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/policy/saved"
)

// proposeMemories answers as a real model is asked to, in the user's own words.
func proposeMemories(r memory.WriteRequest) string {
	known := saved.ParseLines(r.Previous)
	var lines []string
	for _, index := range policy.UsersMessages(r) {
		claims := claimsIn(r.History[index].Content)
		claims = claims[:min(len(claims), mostNotes)]
		for i := 0; i < len(claims); i++ {
			c := claims[i]
			p := saved.Proposal{Subject: c.subject(), Attribute: cmp.Or(c.attribute, c.topic()), Text: c.text}
			if old := c.changes(known, claims); old >= 0 {
				if i+1 < len(claims) && c.onlyEnds(claimOf(known[old].Text)) { // as in "gave up Spanish, learning Italian now"
					i++
				}
				text := claims[i].withoutValuesOf(claimOf(known[old].Text))
				p = saved.Proposal{Subject: known[old].Subject, Attribute: known[old].Attribute, Changes: true, Text: text}
				known = slices.Delete(known, old, old+1)
			}
			lines = append(lines, p.Line())
		}
	}
	return cmp.Or(strings.Join(lines, ""), "NONE")
}

// formerValue finds the words with which a change names what it replaces.
var formerValue = regexp.MustCompile(`(?i),? ?\b(?:from|instead of|not|rather than|no longer|left|sold|traded(?: in)?|swapped|ditched|quit|no more|was) ` +
	`(?:(?:the|my|our|on|in|at) )?([\pL\d$£€:]+(?: [\pL\d]+)??)(?:\b(?: (?:and|for) )| to | ?[,.!]|$)`)

// withoutValuesOf is the claim's text, less a phrase such as "from Leeds" that only names an older claim's value.
func (c claim) withoutValuesOf(old claim) string {
	for _, at := range formerValue.FindAllStringSubmatchIndex(c.text, -1) {
		rest := strings.TrimSpace(c.text[:at[0]] + c.text[at[3]:])
		if saved.SharedWords(c.text[at[2]:at[3]], old.text) > 0 && claimOf(rest).hasValueUnlike(old) {
			return strings.TrimPrefix(strings.TrimLeft(rest, ", "), "and ")
		}
	}
	return c.text
}
