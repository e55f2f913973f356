package lab

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/text/prose"
)

// FaultKind is a way in which a request would be refused or misled, whatever it keeps.
type FaultKind string

// The kinds of fault.
const (
	Unpaired    FaultKind = "unpaired"
	ToolMissing FaultKind = "tool-missing"
	TaskLost    FaultKind = "task-lost"
	OverContext FaultKind = "over-context"
	// OtherInstructions is no fault that can be proved, and none that needs can rule out.
	OtherInstructions FaultKind = "other-instructions"
)

// Fault is one of the request for the message with the index Answer.
type Fault struct {
	Answer int
	Kind   FaultKind
	// Problem completes "The request…". It names no text or value of the conversation but the names of tools.
	Problem string
}

// TryWithFaults is Try, and also lists the faults that the recording did not have. recorded are the settings that replay it.
func (r *Replayer) TryWithFaults(ctx context.Context, settings, recorded memory.Settings) (ReplayEnd, []Fault, error) {
	end, faults, err := r.faultsUnder(ctx, settings, recorded.Instructions)
	if err != nil || faults == nil {
		return end, nil, err
	}
	_, known, err := r.faultsUnder(ctx, recorded, recorded.Instructions)
	wasRecorded := map[Fault]bool{}
	for _, fault := range known {
		wasRecorded[fault] = true
	}
	return end, slices.DeleteFunc(faults, func(f Fault) bool { return wasRecorded[f] }), err
}

func (r *Replayer) faultsUnder(ctx context.Context, settings memory.Settings, instructions string) (end ReplayEnd, faults []Fault, err error) {
	finder := faultFinder{
		Replayer: r, unpaired: conversation.UnpairedIDs(r.Transcript.Messages()),
		setups: r.Transcript.Setups(settings.Setup()), recordedSetups: r.Transcript.Setups(conversation.Setup{Instructions: instructions}),
		instructions: instructions, toolNames: map[string][]string{},
	}
	end, err = r.try(ctx, settings, func(t memory.Turn, billed TurnCost) {
		for i, request := range t.MadeRequests() {
			faults = append(faults, finder.faultsOf(t.RequestPrompt(request), billed.Requests[i])...)
		}
	})
	return end, faults, err
}

type faultFinder struct {
	*Replayer
	// unpaired has the calls and results that the conversation itself has without their other half.
	unpaired []string
	// setups and recordedSetups are those of the requests that had their own, under the settings and as recorded.
	setups, recordedSetups map[int]conversation.Setup
	instructions           string
	// toolNames is by the JSON list of schemas.
	toolNames map[string][]string
}

func (f faultFinder) faultsOf(p memory.Prompt, billed *cost.Request) (faults []Fault) {
	add := func(kind FaultKind, problem string) {
		faults = append(faults, Fault{Answer: p.Answer(), Kind: kind, Problem: problem})
	}
	isNew := func(id string) bool { return !slices.Contains(f.unpaired, id) }
	if slices.ContainsFunc(conversation.UnpairedIDs(p.MessagesAtCuts()), isNew) {
		add(Unpaired, "has a tool call or a result without its other half")
	}
	offered := f.toolsIn(p)
	for _, call := range f.Transcript[p.Answer()].Calls() {
		switch name := prose.Excerpt(call.Name, 60); {
		case len(offered) == 0:
			add(ToolMissing, "offers no tools, and its answer calls "+name)
		case !slices.Contains(offered, call.Name):
			add(ToolMissing, "does not offer the tool "+name+", which its answer calls")
		}
	}
	if !p.HoldsInput() && p.Input.Content != "" {
		add(TaskLost, "lacks the task, which is the user's own message")
	}
	if billed.OverContext {
		add(OverContext, "is over the model's context window")
	}
	if !f.hasRecordedInstructions(p) {
		add(OtherInstructions, "has other instructions than the recording")
	}
	return slices.Compact(faults)
}

func (f faultFinder) toolsIn(p memory.Prompt) []string {
	schemas := p.Plan.Tools
	if !p.Plan.IsVerbatim {
		schemas = cmp.Or(f.setups[p.Answer()].Tools, p.Memory.Settings.ToolSchemas)
	}
	if _, isKnown := f.toolNames[schemas]; !isKnown {
		f.toolNames[schemas] = cost.ToolNames(schemas)
	}
	return f.toolNames[schemas]
}

// hasRecordedInstructions lets an application add to them, as many do with a summary. It is true if the recording has none.
func (f faultFinder) hasRecordedInstructions(p memory.Prompt) bool {
	if p.Plan.IsVerbatim {
		return strings.Contains(p.Memory.Sent.Instructions(), strings.TrimSpace(cmp.Or(f.recordedSetups[p.Answer()].Instructions, f.instructions)))
	}
	return f.instructions == "" || strings.TrimSpace(p.Memory.Settings.Instructions) == strings.TrimSpace(f.instructions)
}
