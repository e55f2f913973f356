package memory

import (
	"encoding/json"
	"slices"
)

// Part names a share of a prompt.
type Part string

// Framing is what opens the reply, and the wrapper around a text prompt.
const (
	PartSchemas      Part = "schemas" // of the tools on offer
	PartInstructions Part = "instructions"
	PartTools        Part = "tools"  // tells an agent how to search
	PartInline       Part = "inline" // asks for the summary with the answer
	PartSummary      Part = "summary"
	PartNotes        Part = "notes"
	PartRecall       Part = "recall"
	PartAdded        Part = "added" // by a watched application, and not known to be a summary
	PartPending      Part = "pending"
	PartWindow       Part = "window"
	PartCalls        Part = "calls" // the assistant's messages that call tools
	PartResults      Part = "results"
	PartCleared      Part = "cleared" // placeholders and previews
	PartInput        Part = "input"
	PartSteps        Part = "steps"
	PartFraming      Part = "framing"
)

// PartOrder lists the parts as they stand in a prompt. Calls and results stand among the other messages.
var PartOrder = slices.Concat(
	[]Part{PartSchemas, PartInstructions, PartTools, PartInline, PartSummary},
	LayerParts(),
	[]Part{PartAdded, PartPending, PartWindow, PartCalls, PartResults, PartCleared, PartInput, PartSteps, PartFraming},
)

// Parts holds the tokens of each part of a prompt.
type Parts struct {
	Instructions int `json:"instructions"`
	Tools        int `json:"tools,omitempty"`
	Inline       int `json:"inline,omitempty"`
	Summary      int `json:"summary"`
	Notes        int `json:"notes,omitempty"`
	Recall       int `json:"recall,omitempty"`
	Pending      int `json:"pending,omitempty"`
	Window       int `json:"window"`
	Input        int `json:"input"`
	Steps        int `json:"steps,omitempty"`
	Framing      int `json:"framing"`
	Schemas      int `json:"schemas,omitempty"`
	Calls        int `json:"calls,omitempty"`
	Results      int `json:"results,omitempty"`
	Cleared      int `json:"cleared,omitempty"`
	Added        int `json:"added,omitempty"`
	// Layers holds the parts of the layers that have no field above.
	Layers LayerTokens `json:"layers,omitzero"`
}

// Of returns the tokens of one part.
func (p Parts) Of(part Part) int { return *p.at(part) }

// Total is the size of the prompt.
func (p Parts) Total() int {
	total := p.Schemas + p.Instructions + p.Tools + p.Inline + p.Summary + p.Notes + p.Recall + p.Added +
		p.Pending + p.Window + p.Calls + p.Results + p.Cleared + p.Input + p.Steps + p.Framing
	for _, tokens := range p.Layers {
		total += tokens
	}
	return total
}

func (p *Parts) at(part Part) *int {
	switch part {
	case PartInstructions:
		return &p.Instructions
	case PartSummary:
		return &p.Summary
	case PartTools:
		return &p.Tools
	case PartInline:
		return &p.Inline
	case PartNotes:
		return &p.Notes
	case PartRecall:
		return &p.Recall
	case PartSteps:
		return &p.Steps
	case PartPending:
		return &p.Pending
	case PartWindow:
		return &p.Window
	case PartInput:
		return &p.Input
	case PartSchemas:
		return &p.Schemas
	case PartCalls:
		return &p.Calls
	case PartResults:
		return &p.Results
	case PartCleared:
		return &p.Cleared
	case PartAdded:
		return &p.Added
	case PartFraming:
		return &p.Framing
	}
	if i := layerIndex(part); i >= 0 {
		return &p.Layers[i]
	}
	return &p.Framing
}

// LayerTokens has a number for each of Layers. It is an array so that Parts can be compared, and in JSON an object by part.
type LayerTokens [mostLayers]int

const mostLayers = 6

// MarshalJSON leaves out the parts that have no tokens.
func (t LayerTokens) MarshalJSON() ([]byte, error) {
	byPart := map[Part]int{}
	for i, layer := range Layers {
		if t[i] > 0 {
			byPart[layer.Part] = t[i]
		}
	}
	return json.Marshal(byPart)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (t *LayerTokens) UnmarshalJSON(data []byte) error {
	var byPart map[Part]int
	err := json.Unmarshal(data, &byPart)
	for i, layer := range Layers {
		t[i] = byPart[layer.Part]
	}
	return err
}
