package librarycode

import (
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/codegen/pymodel"
)

// langChainBody has at most one of Turns, Trim and Summary.
type langChainBody struct {
	Model []string
	// Turns is how many are sent, with the current one, or 0 for all.
	Turns   int
	Trim    *trimming
	Summary *summarizing
	// Clear holds the arguments of ClearToolUsesEdit.
	Clear []string
}

// Middleware lists the program's variables in the order in which they act.
func (b langChainBody) Middleware() (names []string) {
	switch {
	case b.Turns > 0:
		names = append(names, "last_turns")
	case b.Trim != nil:
		names = append(names, "trim")
	case b.Summary != nil:
		names = append(names, "summarize")
	}
	if b.Clear != nil {
		names = append(names, "clear_results")
	}
	return names
}

func (d *draft) forLangChain() (b langChainBody) {
	s := d.s
	b.Model = slices.Concat(
		d.model("model", s.Model).Arguments("base_url"),
		[]string{fmt.Sprint("max_completion_tokens=", s.MaxReply)},
		pymodel.Sampling(s.Temperature, s.TopP),
	)
	switch s.Strategy {
	case "buffer":
	case "none":
		b.Turns = 1
	case "vector":
		b.Turns = 1
		d.noteDifference("strategy vector, and limit %d: nothing is recalled, so only the current turn is sent.", s.Limit)
	case "window", "entity":
		b.Turns = s.K + 1
	case "token":
		b.Trim = d.tokenWindow()
	case "trim":
		b.Trim = d.trimByRules()
	case "summary", "inline-summary", "summary-buffer", "trim-summary":
		b.Summary = d.summarize()
	default:
		d.noteDifference("strategy %s: LangChain has nothing like it, so every message is sent.", s.Strategy)
	}
	if s.Clears() {
		b.Clear = d.clearToolUses(b.Summary != nil)
	}
	if b.Trim != nil && !b.Trim.ByMessages || b.Summary != nil || s.Clears() && s.ClearTrigger > 0 {
		d.noteCounting(memory.CountEstimate, "LangChain estimates a message as a quarter of its characters, and 3 more")
	}
	return b
}

func (d *draft) clearToolUses(withSummary bool) []string {
	s := d.s
	d.differs(s.Clear == memory.ClearToPreview, "clear preview: an old result becomes a placeholder, with none of its text.")
	d.differs(s.ClearBy == memory.ClearByTurns && s.ClearKeep > 0,
		"clear_by turns: the last %d results are spared, not turns.", s.ClearKeep)
	d.differs(s.ClearOver > 0, "clear_over %d: an old result is cleared however short it is.", s.ClearOver)
	d.differs(withSummary && s.ClearTrigger > 0, "clear_trigger %d: the summary counts toward it too.", s.ClearTrigger)
	d.Live = append(d.Live, "The placeholder has other words than memplay's, and the same length.")
	return []string{fmt.Sprint("trigger=", s.ClearTrigger), fmt.Sprint("keep=", s.ClearKeep)}
}
