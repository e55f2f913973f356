package policy

import (
	"cmp"
	"slices"

	"memplay/memory"
)

// modelsBeforeReply has a spec for each call that memory may make to build a prompt.
func modelsBeforeReply(m memory.Memory) (specs []string) {
	if m.ActsBeforeRequests() && m.Summarizes() {
		specs = append(specs, m.Settings.Summarizer)
	}
	for _, step := range stepsInUse(m.Settings) {
		if step.Model != nil {
			specs = append(specs, step.Model(m.Settings))
		}
	}
	return withoutEmpty(specs)
}

// modelsAfterReply has a spec for each call that memory may make to take a turn in.
func modelsAfterReply(m memory.Memory) (specs []string) {
	for _, step := range m.Steps {
		if step.Writes != nil {
			specs = append(specs, m.Settings.Summarizer)
		}
	}
	return specs
}

func countReal(specs []string) (n int) {
	for _, spec := range specs {
		if spec != memory.Builtin {
			n++
		}
	}
	return n
}

// RealCallsPerTurn is the most calls to real models that memory makes in a turn of one request, the reply aside.
func RealCallsPerTurn(m memory.Memory) int {
	return countReal(modelsBeforeReply(m)) + countReal(modelsAfterReply(m))
}

// Models lists the specs that a turn can call, the one that replies first.
func Models(m memory.Memory) []string {
	return slices.Compact(slices.Concat([]string{m.Settings.Model}, modelsAfterReply(m), modelsBeforeReply(m)))
}

// RealCallsToAsk is the most calls to real models that a reply takes, with no update of memory after it.
func RealCallsToAsk(m memory.Memory) int {
	calls := countReal(modelsBeforeReply(m))
	if m.Settings.Model != memory.Builtin {
		calls += m.Settings.CallsPerReply()
	}
	return calls
}

// AsksFreely reports whether a reply reaches nothing outside the program. An agent's search may.
func AsksFreely(m memory.Memory) bool { return RealCallsToAsk(m) == 0 && !m.Settings.Agent }

// WrittenByBuiltin reports whether the built-in model writes the summary, or what some layer holds.
func WrittenByBuiltin(m memory.Memory) bool {
	return slices.Contains(modelsAfterReply(m), memory.Builtin)
}

// SummarySizeMovesWindow reports whether the rules look at the summary's size, so that no cut is known until the summary before it is.
func SummarySizeMovesWindow(m memory.Memory) bool {
	return m.ActsBeforeRequests() && m.Summarizes() && m.Settings.Trigger.Value > 0
}

// RequestText is what a model was sent for one of m's updates. It is empty if the step is no longer known.
func RequestText(m memory.Memory, u memory.Update) string {
	switch step := StepNamed(u.Step); {
	case step == nil:
	case step.Writes != nil:
		return m.RequestFor(&step.Step, u).Text()
	case step.LookedUp != nil:
		return step.LookedUp(m, u)
	}
	return ""
}

var purposeLabels = map[memory.Purpose]string{
	memory.ForReply:     "Reply",
	memory.ForAgent:     "Agent step",
	memory.ForSummary:   "Summary",
	memory.ForEmbedding: "Embedding",
	memory.ForOther:     "Side call",
	memory.ForCommand:   "Your command's",
	ForSaving:           "Saving",
	memory.ForTest:      "Test",
}

// PurposeLabel names a call on a bill.
func PurposeLabel(purpose memory.Purpose) string {
	for _, step := range Layers {
		if step.Writes != nil && step.Writes.Purpose == purpose {
			return step.Layer.ShortLabel
		}
	}
	return cmp.Or(purposeLabels[purpose], string(purpose))
}
