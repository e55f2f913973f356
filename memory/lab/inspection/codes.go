package inspection

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
)

// labelSize is how many bytes before a code may say what it is, as "order_id" does.
const labelSize = 40

// mostCodes bounds the work on a long conversation.
const mostCodes = 200

// codesLeftOut lists the ids, amounts and addresses in the users' messages and tools' results that a prompt does not have whole.
// Those come first whose label has a word of the answer, since a model that lacks an id asks for it by name. Then the newest do.
func codesLeftOut(t conversation.Transcript, prompt memory.Prompt, answer int) (codes []string) {
	asked, isAskedFor := prose.Terms(t[answer].Content), map[string]bool{}
	for i := answer - 1; i >= 0 && len(codes) < mostCodes; i-- {
		m := t[i]
		if m.Role == conversation.Assistant || prompt.AsSent(i) == m {
			continue
		}
		for _, code := range lab.CodesIn(m.Content) {
			if _, isListed := isAskedFor[code]; isListed || len(codes) == mostCodes {
				continue
			}
			before, _, _ := strings.Cut(m.Content, code)
			label := prose.Terms(strings.ReplaceAll(before[max(0, len(before)-labelSize):], "_", " "))
			isAskedFor[code] = slices.ContainsFunc(label, func(term string) bool { return slices.Contains(asked, term) })
			codes = append(codes, code)
		}
	}
	rank := func(code string) int {
		if isAskedFor[code] {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(codes, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return codes
}
