package memory

// Part names a share of a prompt.
type Part string

// Framing is what opens the reply, and the wrapper around a text prompt.
const (
	PartInstructions Part = "instructions"
	PartSummary      Part = "summary"
	PartPending      Part = "pending"
	PartWindow       Part = "window"
	PartInput        Part = "input"
	PartFraming      Part = "framing"
)

// PartOrder lists the parts as they stand in a prompt.
var PartOrder = []Part{PartInstructions, PartSummary, PartPending, PartWindow, PartInput, PartFraming}

// Parts holds the tokens of each part of a prompt.
type Parts struct {
	Instructions int `json:"instructions"`
	Summary      int `json:"summary"`
	Pending      int `json:"pending,omitempty"`
	Window       int `json:"window"`
	Input        int `json:"input"`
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
	case PartPending:
		return &p.Pending
	case PartWindow:
		return &p.Window
	case PartInput:
		return &p.Input
	}
	return &p.Framing
}
