package lab

import (
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Totals counts what a conversation would take live, by our own count of what its file holds: every call of every turn,
// cached or not. Probes are left out.
type Totals struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	Calls        int `json:"calls"`
}

// Tokens is input and output together.
func (t Totals) Tokens() int { return t.InputTokens + t.OutputTokens }

// Result is what some settings come to, on one conversation or on several.
type Result struct {
	Settings     memory.Settings
	Kept, Probes int
	Lost         Losses
	// Refetch is what it would take to fetch the lost needs again. It is no part of the estimate.
	Refetch cost.Bill
	Totals
	// PeakPrompt is the size of the largest prompt for a reply, by our count.
	PeakPrompt int
	// WithoutTask counts the requests that did not hold the user's message of their turn word for word.
	WithoutTask int
	// Malformed counts the unpaired calls and missing tools in a command's requests. Our own steps make neither.
	Malformed int
	cost.Estimate
	// NamesNoModel is true if replies took the default price, because neither the recording nor the settings name their model.
	NamesNoModel bool
	// Spread is nil until a sum has summed the conversations.
	Spread *Spread
}

// Add takes in the result of other conversations. It leaves Settings and Spread as they are.
func (r *Result) Add(other Result) {
	r.Kept += other.Kept
	r.Probes += other.Probes
	for i, n := range other.Lost {
		r.Lost[i] += n
	}
	r.Refetch.Add(other.Refetch)
	r.InputTokens += other.InputTokens
	r.OutputTokens += other.OutputTokens
	r.Calls += other.Calls
	r.PeakPrompt = max(r.PeakPrompt, other.PeakPrompt)
	r.WithoutTask += other.WithoutTask
	r.Malformed += other.Malformed
	r.NamesNoModel = r.NamesNoModel || other.NamesNoModel
	r.Estimate.Add(other.Estimate)
}

// TurnCost is one turn's share of a bill.
type TurnCost struct {
	Requests []*cost.Request
	// memoryCalls has the turn's other calls.
	memoryCalls cost.Bill
}

// Bill has every call of the turn.
func (c TurnCost) Bill() (bill cost.Bill) {
	for _, r := range c.Requests {
		bill.Add(r.Bill())
	}
	bill.Add(c.memoryCalls)
	return bill
}

func (r *Result) addRequest(p *memory.Prompt) {
	r.PeakPrompt = max(r.PeakPrompt, p.Parts.Total())
	if !p.HoldsInput() && p.Input.Content != "" && p.Memory.Settings.Strategy != policy.RecordedCutsName { // those cuts did run
		r.WithoutTask++
	}
}

// addTurn counts a turn, and bills the calls that are no requests. Attempts that were retried are left out,
// so that a replay costs the same when its answers come from the call cache.
func (r *Result) addTurn(t memory.Turn, meter *cost.Meter) (memoryCalls cost.Bill) {
	for _, call := range t.LiveCalls() {
		r.InputTokens += call.InputTokens
		r.OutputTokens += call.OutputTokens
		r.Calls++
		if call.ForMemory() && !call.Recorded() {
			memoryCalls.Add(meter.Call(call.Call))
		}
	}
	if t.Raw != "" { // the reply brought a summary, which the recorded answer lacks
		inline := memory.Call{Purpose: memory.ForSummary, Model: memory.Builtin, OutputTokens: t.LastRequest().Call.OutputTokens - t.ReplyTokens()}
		memoryCalls.Add(meter.Call(inline))
	}
	return memoryCalls
}

// Fault completes "These settings…" if no application should run them, whatever they keep and cost. Otherwise it is empty.
// What was recorded has none, since it did run.
func (r Result) Fault() string {
	switch {
	case r.Settings.IsRecorded():
	case r.WithoutTask > 0:
		return "drop the task, which is the user's own message, from " + prose.Count(r.WithoutTask, "request")
	case r.Malformed > 0:
		return "part a tool call from its result, or leave out a tool that is called, " + prose.Count(r.Malformed, "time")
	case r.OverContext > 0:
		return "pass the model's context window in " + prose.Count(r.OverContext, "request")
	}
	return ""
}

// ShortFault is Fault for a row of a table.
func (r Result) ShortFault() string {
	switch {
	case r.Fault() == "":
		return ""
	case r.WithoutTask > 0:
		return "drops the task"
	case r.Malformed > 0:
		return "breaks tool calls"
	}
	return "too long for the model"
}

// PriceNotes say whose prices a result's cost takes, and what it would be if something that is assumed were not so.
func PriceNotes(r Result, prices cost.Prices) []string {
	models := prices.PricedAs(r.Bill)
	if len(models) == 0 { // no call was made
		return nil
	}
	note := "Priced as " + prose.List(models)
	isGiven := func(spec string) bool {
		_, given := prices.Given(spec)
		return given
	}
	if slices.ContainsFunc(prices, func(p cost.Price) bool { return p.IsPinned }) {
		note += ", with the baseline's prices"
	} else if slices.ContainsFunc(r.Bill.Models(), isGiven) {
		note += ", with your own prices"
	}
	switch unpriced := prices.Unpriced(r.Bill); {
	case len(unpriced) > 0:
		note += ". No price is known for " + prose.List(unpriced) + ", so that of " + cost.StandIn + " stands in"
	case r.NamesNoModel && !prices.Has(memory.Builtin):
		note += ", since no model is named"
	case r.NamesNoModel:
		note = "Priced at the price that was given"
	}
	notes := []string{note + "."}
	if life := r.Settings.CacheLife; life != "" {
		notes = append(notes, "Every estimate takes a cache life of "+string(life)+", whatever was recorded.")
	}
	if r.AssumesMarks {
		const uncached = "Nothing shows whether your application marks its prompts for Claude's cache. This assumes so; without marks it costs %s."
		notes = append(notes, fmt.Sprintf(uncached, cost.Money(prices.Cost(r.Bill.WithoutCache()))))
	}
	return notes
}
