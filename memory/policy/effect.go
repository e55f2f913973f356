package policy

import (
	"slices"

	"memplay/memory"
)

// Effect is a set of things that a setting can change.
type Effect uint

// Memory is rebuilt when a setting changes that has an effect in onMemory, or one that alsoOnWindow names.
const (
	// OnWindow is about the state that a request finds: the window's bounds and the summary.
	OnWindow Effect = 1 << iota
	// OnWriting is about how every step that writes does so.
	OnWriting
	OnLayers
	OnResults
	// OnSizes is about how many tokens the same messages take in a prompt.
	OnSizes
	OnReply
	// OnPrice includes how long a cache lasts, which also depends on the model.
	OnPrice

	onMemory = OnWindow | OnWriting | OnLayers | OnResults
)

// sameIn reports whether two resolved settings agree in every field that has any of the effects.
func sameIn(effects Effect, a, b *memory.Settings) bool {
	if effects&OnWindow != 0 {
		effects |= alsoOnWindow(a) | alsoOnWindow(b)
	}
	for _, f := range Fields {
		if f.Affects&effects != 0 && !f.equal(a, b) {
			return false
		}
	}
	// The instructions otherwise shape only the reply.
	return effects&OnWindow == 0 || !a.LimitInstructions || a.Instructions == b.Instructions
}

// SameMemory reports whether two settings keep the same things of any conversation.
func SameMemory(a, b memory.Settings) bool { return sameIn(onMemory, resolved(a), resolved(b)) }

// SameSummary reports whether two settings give the same window and summary, whatever their layers.
func SameSummary(a, b memory.Settings) bool { return sameIn(OnWindow, resolved(a), resolved(b)) }

// SameHistory reports whether two policies both have a step, and have it write in the same way.
func SameHistory(name string, a, b memory.Policy) bool {
	if a.Step(name) == nil || b.Step(name) == nil {
		return false
	}
	step := StepNamed(name)
	differs := func(f *Field) bool {
		onlyTurnsItOn := f == step.Switch && f.Control == Switch
		return !onlyTurnsItOn && !f.equal(a.Settings, b.Settings)
	}
	return sameIn(OnWriting, a.Settings, b.Settings) && !slices.ContainsFunc(step.fields(), differs)
}

// ShapesPolicy reports whether the setting bears on what memory keeps. The way of counting and the models do not.
func (f *Field) ShapesPolicy() bool {
	return f.Affects&onMemory != 0 && f.Control != ModelSpec && f.Name != "encoding" && f.Name != "counting"
}

// alsoOnWindow has the effects that reach the state too under some settings: the size of what is sent decides when to compact or clear,
// and the cache's life when a request is cold.
func alsoOnWindow(s *memory.Settings) (effects Effect) {
	if s.ClearsInBatches() || s.Strategy == CompactName {
		effects = OnResults | OnSizes
	}
	if s.Clears() && s.ClearWhen == memory.ClearCold {
		effects |= OnPrice
	}
	return effects
}
