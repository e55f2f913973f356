package librarycode

import (
	"fmt"

	"memplay/memory"
	"memplay/memory/codegen/pymodel"
)

type agentsBody struct {
	Name             string
	Client, Settings []string
	// Limit is the number of items that a turn loads. Unset, it loads all.
	Limit memory.Optional[int]
	// Trimmer holds the arguments of ToolOutputTrimmer.
	Trimmer []string
}

func (d *draft) forAgentsSDK() agentsBody {
	s := d.s
	model := d.model("model", s.Model)
	b := agentsBody{
		Name:     model.Name,
		Client:   model.Endpoint("base_url"),
		Settings: append([]string{fmt.Sprint("max_tokens=", s.MaxReply)}, pymodel.Sampling(s.Temperature, s.TopP)...),
	}
	if s.Strategy == "trim" && !s.NeverCuts() {
		b.Limit = s.Keep
		d.noteRules(memory.CheckAfterTurn, memory.CutAfterResults)
		d.noteNoTrigger()
	}
	if s.Clears() {
		b.Trimmer = d.toolOutputTrimmer()
	}
	d.Live = append(d.Live, "The SDK merges items that share a call id, so a provider that repeats its ids loses calls and results.")
	return b
}

func (d *draft) toolOutputTrimmer() []string {
	s := d.s
	turns := d.atLeastOne("clear_keep", s.ClearKeep)
	d.differs(s.Clear == memory.ClearToPlaceholder, "clear placeholder: an old result becomes a preview, if that is shorter.")
	d.differs(s.ClearBy == memory.ClearByResults, "clear_by results: the last %d turns are spared, not results.", turns)
	d.differs(s.ClearTrigger > 0, "clear_trigger %d: old results are shortened whatever the size of the window.", s.ClearTrigger)
	d.Live = append(d.Live, "The header of a preview has other words than memplay's, and the same length.")
	// The library refuses 0 characters, and no preview is shorter than a result of 1.
	return []string{fmt.Sprint("recent_turns=", turns), fmt.Sprint("max_output_chars=", max(1, s.ClearOver))}
}
