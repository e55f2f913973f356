package policy

import (
	"slices"

	"memplay/memory"
)

// Layer words a step that fills a section of the system message. That section's part has the name of the step.
type Layer struct {
	// Label and Explanation are for the button that turns it on, and OnValue is what that sets the switch to.
	Label, Explanation, OnValue string
	// PartLabel heads its part of a prompt on a page, and ShortLabel is one word for that part and for its calls.
	PartLabel, ShortLabel string
	// Source names the layer in a sentence such as "It was found in the entity notes".
	Source string
	// IsAcrossChats puts its button among those for a person's chats. IsStable puts its section before the summary.
	IsAcrossChats, IsStable bool
}

// Layers lists the steps that have one.
var Layers = slices.DeleteFunc(slices.Clone(Steps), func(s *Step) bool { return s.Layer == nil })

// Part is the step's share of a prompt.
func (step *Step) Part() memory.Part { return memory.Part(step.Name) }

// LayerOf returns the layer that fills a part of the prompt, or nil if none does.
func LayerOf(part memory.Part) *Layer {
	if step := StepNamed(string(part)); step != nil {
		return step.Layer
	}
	return nil
}

// LayersInUse lists the steps with a layer that some memory has.
func LayersInUse(m memory.Memory) []*Step {
	return slices.DeleteFunc(slices.Clone(Layers), func(s *Step) bool { return m.Step(s.Name) == nil })
}

// LayerParts lists the layers' parts as they stand in a prompt.
func LayerParts() (parts []memory.Part) {
	for _, step := range slices.Backward(Layers) {
		parts = append(parts, step.Part())
	}
	return parts
}

// PartOrder lists the parts as they stand in a prompt. Calls and results stand among the other messages.
var PartOrder = slices.Concat(
	[]memory.Part{memory.PartSchemas, memory.PartInstructions, memory.PartTools, memory.PartInline},
	slices.DeleteFunc(LayerParts(), func(part memory.Part) bool { return !LayerOf(part).IsStable }),
	[]memory.Part{memory.PartSummary},
	slices.DeleteFunc(LayerParts(), func(part memory.Part) bool { return LayerOf(part).IsStable }),
	[]memory.Part{memory.PartAdded, memory.PartPending, memory.PartWindow, memory.PartCalls, memory.PartResults, memory.PartCleared},
	[]memory.Part{memory.PartInput, memory.PartSteps, memory.PartFraming},
)

// WithoutLayers returns the settings with every layer's switch off.
func WithoutLayers(s memory.Settings) memory.Settings {
	for _, step := range Layers {
		step.Switch.turnOff(&s)
	}
	return s
}

// tokensUnder is what a layer's budget leaves after its heading. That may have to open the system message, which costs no more than an envelope.
func tokensUnder(s *memory.Settings, heading string, budget int) int {
	budget -= s.Encoding.CountLines(heading)
	if !s.HasInstructions() {
		budget -= s.Counting.Envelope()
	}
	return budget
}
