package policy

import (
	"fmt"
	"strconv"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// ResultCap is the most tokens with which a result enters the prompt.
var ResultCap = ownWhole(Field{
	Name: "result_cap", Label: "Cap results at", Help: "A result of more tokens enters the prompt as its head and tail; 0 is off",
	Max: 1_000_000, Unit: Tokens, Group: ToolsGroup, Affects: OnResults,
})

// resultCap shortens a result before it is first sent, so it never breaks the cache.
var resultCap = Step{
	Step:    memory.Step{Name: "result-cap", Shape: capResults},
	Switch:  ResultCap,
	Options: []*Field{ClearSpare},
	Words: func(s *memory.Settings) []string {
		return []string{"results capped at " + prose.Number(ResultCap.Number(s)), sparedWords(s)}
	},
}

// The prompts of stored turns are rebuilt with this line. It takes at most CapLineTokens.
const (
	CapLine       = "\n[... %d tokens left out ...]\n"
	CapLineTokens = 14
)

func capResults(p memory.Prompt) memory.Plan {
	s := p.Memory.Settings
	limit := ResultCap.Number(s)
	each := max(0, limit-CapLineTokens) / 2
	shorten := func(result *conversation.Message) (string, bool) {
		size := result.Tokens(s.Encoding)
		if size <= max(limit, CapLineTokens) || s.Spares(result.ToolName) {
			return "", false
		}
		head, tail := s.Encoding.Ends(result.Content, each)
		return head + fmt.Sprintf(CapLine, size-2*each) + tail, true
	}
	return rewritingAll(p, &conversation.Rewrite{Key: "cap " + strconv.Itoa(limit) + " " + s.ClearSpare, Apply: shorten})
}
