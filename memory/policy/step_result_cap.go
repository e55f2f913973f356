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

// The prompts of stored turns are rebuilt with this line. It takes at most capLineTokens.
const (
	capLine       = "\n[... %d tokens left out ...]\n"
	capLineTokens = 14
)

// CapSizes returns the most tokens that a result may have and stay whole, and how many a longer one keeps at each end.
func CapSizes(s *memory.Settings) (limit, each int) {
	limit = max(ResultCap.Number(s), capLineTokens)
	return limit, (limit - capLineTokens) / 2
}

func capResults(p memory.Prompt) memory.Plan {
	s := p.Memory.Settings
	limit, each := CapSizes(s)
	shorten := func(result *conversation.Message) (string, bool) {
		size := result.Tokens(s.Encoding)
		if size <= limit || s.Spares(result.ToolName) {
			return "", false
		}
		head, tail := s.Encoding.Ends(result.Content, each)
		return head + fmt.Sprintf(capLine, size-2*each) + tail, true
	}
	return rewritingAll(p, &conversation.Rewrite{Key: "cap " + strconv.Itoa(limit) + " " + s.ClearSpare, Apply: shorten})
}

// ForAgents are the settings for results that respect the provider's cache. They are meant to go with full history.
var ForAgents = []*Field{Results, ResultCap, ClearBatch, ClearWhen, ClearSpare}
