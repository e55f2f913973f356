package memory

import (
	"context"
	"slices"

	"memplay/memory/text/prose"
)

// Layer is memory that can be added to any strategy. It fills one section of the system message.
// docs/adding.md shows how to write one.
type Layer struct {
	// Part is its share of a prompt. The name is stored with each turn.
	Part Part
	// Label and Explanation are for the button that turns it on.
	Label, Explanation string
	// PartLabel heads its part of a prompt on a page, and ShortLabel is one word for that part.
	PartLabel, ShortLabel string
	// Source names the layer in a sentence such as "It was found in the entity notes".
	Source string

	// Switch is the setting that turns it on: a number or a flag, which is off at 0 or false.
	Switch Field
	// OnValue is what the button sets Switch to.
	OnValue string
	// Options are its other settings.
	Options []Field
	// On reports whether it is in use, by its switch or because the strategy has it built in.
	On func(Memory) bool

	// heading opens its section, and ends with a line break. Past prompts are built again with it, so it must not change.
	heading string
	// content is what a prompt gets from the layer. For the same reason, it must always give the same for the same prompt.
	content func(Prompt) Content

	// The rest is nil in a layer that calls no model.

	// model is the spec of the model that it calls once a turn, or empty if the settings need none.
	model func(*Settings) string
	// afterTurn makes its call once the reply is stored. Without it, the call counts as one before the reply,
	// which the code that builds the prompt must make, as Memory.Recall does.
	afterTurn func(context.Context, Roles, Turn) Turn
	// unread counts the messages that afterTurn has yet to take in.
	unread func(Memory) int
}

// Content is what a layer puts into a prompt. If it has nothing, the prompt gets no heading either.
type Content struct {
	// Lines are texts that the layer has written.
	Lines []string
	// Messages are the indexes of the messages that it quotes, in time order.
	Messages []int
}

// Section is the content that one layer has in a prompt.
type Section struct {
	Layer *Layer
	Content
}

// LayerOf returns the layer that fills a part of the prompt, or nil if none does.
func LayerOf(part Part) *Layer {
	if i := layerIndex(part); i >= 0 {
		return Layers[i]
	}
	return nil
}

func layerIndex(part Part) int {
	return slices.IndexFunc(Layers, func(l *Layer) bool { return l.Part == part })
}

// LayerParts lists the layers' parts as they stand in a prompt. That is the reverse of the table,
// so that recall, which changes with every message, spoils as little as possible of a prefix that a provider could cache.
func LayerParts() (parts []Part) {
	for _, layer := range slices.Backward(Layers) {
		parts = append(parts, layer.Part)
	}
	return parts
}

func layerFields() (fields []Field) {
	for _, layer := range Layers {
		fields = append(append(fields, layer.Switch), layer.Options...)
	}
	return fields
}

// ActiveLayers lists the layers that are in use.
func (m Memory) ActiveLayers() (active []*Layer) {
	for _, layer := range Layers {
		if layer.On(m) {
			active = append(active, layer)
		}
	}
	return active
}

// BuiltInto reports whether the strategy has the layer whatever its switch says.
func (l *Layer) BuiltInto(strategy *Strategy) bool {
	return l.On(Memory{Settings: &Settings{Strategy: strategy.Name}})
}

// WithoutLayers returns the settings with every layer's switch off.
func (s Settings) WithoutLayers() Settings {
	for _, layer := range Layers {
		layer.Switch.copy(&s, &allOff)
	}
	return s
}

// allOff is never written to.
var allOff Settings

// layerLabels names each layer that the settings add to their strategy, as in "recall 150".
func (s *Settings) layerLabels() (labels []string) {
	m := Memory{Settings: s}
	for _, layer := range m.ActiveLayers() {
		switch {
		case layer.BuiltInto(m.Strategy()):
		case layer.Switch.Control == Whole:
			labels = append(labels, layer.Switch.Name+" "+prose.Number(layer.Switch.number(s)))
		default:
			labels = append(labels, layer.Switch.Name)
		}
	}
	return labels
}

// sections asks each layer that is in use for its content.
func (p Prompt) sections() (sections []Section) {
	for _, layer := range p.Memory.ActiveLayers() {
		if content := layer.content(p); len(content.Lines)+len(content.Messages) > 0 {
			sections = append(sections, Section{Layer: layer, Content: content})
		}
	}
	return sections
}
