package memory

// Part names a share of a prompt.
type Part string

// Framing is what opens the reply, and the wrapper around a text prompt.
const (
	PartInstructions Part = "instructions"
	PartTools        Part = "tools"  // tells an agent how to search
	PartInline       Part = "inline" // asks for the summary with the answer
	PartSummary      Part = "summary"
	PartNotes        Part = "notes"
	PartRecall       Part = "recall"
	PartPending      Part = "pending"
	PartWindow       Part = "window"
	PartInput        Part = "input"
	PartSteps        Part = "steps"
	PartFraming      Part = "framing"
)

// PartOrder lists the parts as they stand in a prompt.
var PartOrder = []Part{
	PartInstructions,
	PartTools,
	PartInline,
	PartSummary,
	PartNotes,
	PartRecall,
	PartPending,
	PartWindow,
	PartInput,
	PartSteps,
	PartFraming,
}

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
}

// Of returns the tokens of one part.
func (p Parts) Of(part Part) int { return *p.at(part) }

// Total is the size of the prompt.
func (p Parts) Total() (total int) {
	for _, part := range PartOrder {
		total += p.Of(part)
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
	}
	return &p.Framing
}
