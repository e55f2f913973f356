package policy

import (
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/jsonforms"
)

// The ways in which a JSON result can enter the prompt.
const (
	ResultsAsIs    = "as-is"
	ResultsCompact = "compact"
	ResultsTable   = "table"
)

// Results is the one in use.
var Results = ownOneOf(Field{
	Name: "results", Label: "JSON results", Help: "How a tool's JSON result is written when it enters the prompt; no value is lost",
	Choices: []Choice{{Value: ResultsAsIs, Label: "As they are"}, {Value: ResultsCompact, Label: "Without spaces"}, {Value: ResultsTable, Label: "As tables"}},
	Group:   ToolsGroup, Affects: OnResults,
})

// resultForm writes a result in the same way in every request, so it never breaks the cache.
var resultForm = Step{
	Step:   memory.Step{Name: "result-form", Shape: reformResults},
	Switch: Results,
	Words: func(s *memory.Settings) []string {
		return []string{"JSON " + strings.ToLower(Results.Describe(*s))}
	},
}

func reformResults(p memory.Prompt) memory.Plan {
	form, write := Results.Get(*p.Memory.Settings), jsonforms.Compact
	if form == ResultsTable {
		write = jsonforms.Table
	}
	return rewritingAll(p, &conversation.Rewrite{Key: form, Apply: func(result *conversation.Message) (string, bool) {
		text := write(result.Content)
		return text, text != result.Content
	}})
}

func rewritingAll(p memory.Prompt, rule *conversation.Rewrite) memory.Plan {
	if t := p.Memory.Transcript; t.UsesTools() {
		return p.Plan.Rewriting(0, len(t), rule)
	}
	return p.Plan
}
