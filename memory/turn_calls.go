package memory

import (
	"fmt"
	"slices"

	"memplay/memory/text/prose"
)

// TurnCall is one of a turn's calls, with what it was for.
type TurnCall struct {
	Call
	// Request is the number of the request that it is or comes just before, counted from 1. Calls after the turn go with the last.
	Request int
	// Update is nil unless a step made the call.
	Update *Update
	// AgentStep counts those before this call in its request.
	AgentStep int
}

// Calls lists what the turn cost, in order.
func (t Turn) Calls() (calls []TurnCall) {
	addUpdates := func(request int, updates []Update) {
		for i := range updates {
			if u := &updates[i]; u.MadeCall() {
				calls = append(calls, TurnCall{Call: u.Call, Request: request, Update: u})
			}
		}
	}
	addUpdates(1, t.Lookups)
	for i, r := range t.MadeRequests() {
		addUpdates(i+1, r.Updates)
		for n, step := range t.AgentSteps {
			calls = append(calls, TurnCall{Call: step.Call, Request: i + 1, AgentStep: n})
		}
		calls = append(calls, TurnCall{Call: r.Call, Request: i + 1, AgentStep: len(t.AgentSteps)})
	}
	addUpdates(len(t.Requests), t.Updates)
	return calls
}

// LiveCalls is what the turn would cost in an application. That is Calls, except that an unanswered turn costs nothing:
// its calls serve only the probes that come after it.
func (t Turn) LiveCalls() []TurnCall {
	if t.Unanswered {
		return nil
	}
	return t.Calls()
}

// CallsAt lists the LiveCalls that go with the request of a number. With 0 it lists all of them.
func (t Turn) CallsAt(request int) []TurnCall {
	if request == 0 || t.Unanswered {
		return t.LiveCalls()
	}
	alone := Turn{Requests: []Request{t.Request(request)}, AgentSteps: t.AgentSteps}
	if request == 1 {
		alone.Lookups = t.Lookups
	}
	if request >= len(t.Requests) {
		alone.Updates = t.Updates
	}
	calls := alone.Calls()
	for i := range calls {
		calls[i].Request = request
	}
	return calls
}

// Output is what the model wrote in one of the turn's calls.
func (t Turn) Output(c TurnCall) string {
	switch {
	case c.Update != nil:
		return c.Update.Written()
	case c.AgentStep < len(t.AgentSteps):
		return t.AgentSteps[c.AgentStep].Output
	case t.Raw != "" && c.Request == len(t.Requests), t.After.Transcript == nil:
		return t.Raw
	}
	return t.After.Transcript[t.Request(c.Request).Message].Readable()
}

// AllUpdates lists the turn's lookups and its attempts to write, in order.
func (t Turn) AllUpdates() []Update {
	updates := slices.Clone(t.Lookups)
	for _, r := range t.Requests {
		updates = append(updates, r.Updates...)
	}
	return append(updates, t.Updates...)
}

// Notice says that the provider seems to have dropped part of a prompt, or is empty.
func (t Turn) Notice() string {
	for _, c := range t.Calls() {
		if c.Purpose != ForEmbedding && c.inputLooksCut() {
			const notice = "The provider counted %s in the %s call, where we sent %s. " +
				"It has probably dropped the oldest messages to fit its context; " +
				"lower the limit, or use a model or a server with a larger context."
			return fmt.Sprintf(notice, prose.Count(c.Usage.InputTokens, "token"), c.Purpose, prose.Number(c.InputTokens))
		}
	}
	return ""
}
