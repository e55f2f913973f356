// Package memory is the engine: it takes a conversation through a policy's steps, and turns the plan that they make into a prompt.
// Package policy has the steps.
package memory

import (
	"context"
	"slices"

	"memplay/memory/conversation"
)

// Policy is what some settings come to.
type Policy struct {
	Settings *Settings // resolved, shared and never written to
	Steps    []*Step
	// AsApplication lays a prompt out as libraries and recorded applications do: its messages may open with any role.
	// Otherwise they open with the user's, as strict providers demand.
	AsApplication bool
}

// Step is one part of a policy. Each of its functions may be nil. They are listed in the order in which a turn calls them.
type Step struct {
	// Name is stored with its updates.
	Name string

	// LookUp finds something for a new input, which every prompt of the turn then has among its Lookups. It may return nil.
	LookUp func(ctx context.Context, roles Roles, m Memory, input *conversation.Message) *Update
	// BeforeRequest moves memory on, and returns any update that it made. m's transcript ends with the turn so far.
	// answer is the recorded one, or nil. Only the State is carried on, so it may write the summary but no other History.
	BeforeRequest func(ctx context.Context, roles Roles, m Memory, answer *conversation.Message) (Memory, *Update)
	// Shape returns the prompt's plan, changed. Past prompts are built again with it, so it must always give the same for the same.
	Shape func(Prompt) Plan
	// AfterTurn moves memory on once it has the whole turn. It calls no model.
	AfterTurn func(Memory) Memory
	// Answered reads the reply of a turn that is live or replayed.
	Answered func(context.Context, Roles, Turn) Turn
	// Writes has a model read each turn once that is stored.
	Writes *Writes
}

// SummaryStep names the step that reads what leaves the window, and whose latest update is the summary.
const SummaryStep = "summary"

// Step returns the one with a name, or nil if the policy has none.
func (p Policy) Step(name string) *Step {
	if i := slices.IndexFunc(p.Steps, func(s *Step) bool { return s.Name == name }); i >= 0 {
		return p.Steps[i]
	}
	return nil
}

// Summarizes reports whether messages that leave the window go into the summary.
func (p Policy) Summarizes() bool { return p.Step(SummaryStep) != nil }

// ActsBeforeRequests reports whether memory can change inside a turn, so that even the input may be left out.
func (p Policy) ActsBeforeRequests() bool {
	return slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.BeforeRequest != nil })
}

// HistorySteps lists those that write something other than the summary. Each keeps a History.
func (p Policy) HistorySteps() (steps []*Step) {
	for _, step := range p.Steps {
		if step.Writes != nil && step.Name != SummaryStep {
			steps = append(steps, step)
		}
	}
	return steps
}
