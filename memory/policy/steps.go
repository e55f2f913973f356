// Package policy has the steps that decide what a prompt holds, the strategies and presets that are made of them,
// and the settings that they declare. docs/contributing.md shows how to add a step.
package policy

import (
	"slices"

	"memplay/memory"
)

// Step is one of the engine's, with all that flags, pages and sweeps need to know of it. Any field may be empty.
type Step struct {
	memory.Step
	// Switch is the setting that adds the step to any strategy. It is off at 0, false or "off".
	Switch *Field
	// IsNeeded puts it to use under settings that belong to another step.
	IsNeeded func(*memory.Settings) bool
	// Options are its other settings.
	Options []*Field
	// Layer is set if the step has a button, and a section of the system message.
	Layer *Layer

	// Model is the spec of the one that LookUp calls, or empty if the settings need none.
	Model func(*memory.Settings) string
	// LookedUp is the text of that call.
	LookedUp func(memory.Memory, memory.Update) string
	// NewDetails returns an empty value into which the details of an update can be read. A step whose updates have details must have it.
	NewDetails func() memory.Details

	// Words name its settings in a label, as in "cap 256". The main setting of a strategy and the switch of a layer need none.
	Words func(*memory.Settings) []string
	// Reason says why the last turn left the window as it is, in a clause that ", so …" completes.
	Reason func(memory.Memory) string
	// Remarks say, a sentence for each, where it did something to a request that its user may not expect. Any may be empty.
	Remarks func(memory.Turn, memory.Request) []string
	// Warning says what it could not do in a turn, or is empty.
	Warning func(memory.Turn) string
	// WhyNotSent is the layer's share of the function of that name.
	WhyNotSent func(p memory.Prompt, index int, holds func(string) bool) Miss
}

// Steps is the table of them all, in the order in which they act.
var Steps = []*Step{
	&asRecorded,
	&recordedCuts,
	&asCommand,
	&noWindow,
	&lastExchanges,
	&tokenWindow,
	&inlineSummary,
	&rules,
	&summary,
	&resultForm,
	&resultCap,
	&clearBatches,
	&clearing,
	&compaction,
	&saving,
	&recallStep,
	&pastChats,
	&notes,
	&savedStep,
	&profile,
}

// StepNamed looks a step up, and returns nil if there is none.
func StepNamed(name string) *Step {
	if i := slices.IndexFunc(Steps, func(s *Step) bool { return s.Name == name }); i >= 0 {
		return Steps[i]
	}
	return nil
}

// InUse reports whether the step's switch is on, or the strategy has it built in.
func (step *Step) InUse(s *memory.Settings) bool {
	return step.Switch != nil && step.Switch.isOn(s) || step.IsNeeded != nil && step.IsNeeded(s) || step.BuiltInto(s)
}

// BuiltInto reports whether the settings' strategy has the step, whatever its switch says.
func (step *Step) BuiltInto(s *memory.Settings) bool {
	return slices.Contains(StrategyOf(s).steps, step)
}

func (step *Step) fields() []*Field {
	if step.Switch == nil {
		return step.Options
	}
	return append([]*Field{step.Switch}, step.Options...)
}

func stepsInUse(s *memory.Settings) (steps []*Step) {
	for _, step := range Steps {
		if step.InUse(s) {
			steps = append(steps, step)
		}
	}
	return steps
}

// New returns the memory of an empty conversation. The settings must be valid.
func New(s memory.Settings) memory.Memory { return memory.Memory{Policy: For(s)} }

// For compiles some settings. A stable layer acts first. The others act last, and in the reverse of the table's order, so that recall,
// which changes with every message, spoils as little as possible of a prefix that a provider could cache.
func For(s memory.Settings) memory.Policy {
	p := memory.Policy{Settings: resolved(s)}
	p.AsApplication = StrategyOf(p.Settings).asApplication
	var stable, changing []*memory.Step
	for _, step := range stepsInUse(p.Settings) {
		switch {
		case step.Layer == nil:
			p.Steps = append(p.Steps, &step.Step)
		case step.Layer.IsStable:
			stable = slices.Insert(stable, 0, &step.Step)
		default:
			changing = slices.Insert(changing, 0, &step.Step)
		}
	}
	p.Steps = slices.Concat(stable, p.Steps, changing)
	return p
}

func resolved(s memory.Settings) *memory.Settings {
	if s.IsVerbatim() {
		s = verbatim(s, s.Strategy)
	}
	return s.Resolved()
}
