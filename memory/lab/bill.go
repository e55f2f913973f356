package lab

import (
	"cmp"
	"slices"

	"memplay/internal/modeltable"
	"memplay/memory"
	"memplay/memory/prose"
)

// Totals is what a conversation would cost live: every call of every turn, cached or not. Probes are left out.
type Totals struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	Calls        int `json:"calls"`
}

// Tokens is input and output together.
func (t Totals) Tokens() int { return t.InputTokens + t.OutputTokens }

// Bill adds up turns, in order.
type Bill struct {
	Totals
	// PeakPrompt is the size of the largest prompt for a reply.
	PeakPrompt int
	// CachedTokens estimates how many of the input tokens a provider's prompt cache would serve.
	CachedTokens int
	// WithoutInput counts the requests that held neither the user's message of their turn nor a summary.
	WithoutInput int

	uses []use
}

// use is the share of a bill that has one price.
type use struct {
	model string
	// long is true for the calls whose input is above the size from which the model charges more.
	long bool
	memory.Usage
}

// promptCache simulates a provider's prompt cache, which holds the last prompt.
type promptCache struct{ previous memory.Prompt }

// serve returns how many of a prompt's tokens the cache has.
func (c *promptCache) serve(p memory.Prompt) (cached int) {
	if c.previous.Input != nil {
		cached = p.CachedTokens(c.previous)
	}
	c.previous = p
	return cached
}

// add takes a turn, and for each of its requests the tokens that a provider's cache would serve.
// Attempts that were retried are left out, so that a replay costs the same when its answers come from the call cache.
func (b *Bill) add(t memory.Turn, cached []int) {
	if t.Unanswered {
		return
	}
	for _, r := range t.EarlierRequests {
		b.addRequest(t, r)
	}
	b.addRequest(t, t.LastRequest())
	s := t.Before.Settings

	for _, call := range t.Calls() {
		b.InputTokens += call.InputTokens
		b.OutputTokens += call.OutputTokens
		b.Calls++
		served := 0
		if !call.ForMemory() || call.Recorded() {
			call.Model = s.Model // a recorded reply is priced as if this model had written it
		}
		if call.Purpose == memory.ForReply && len(cached) > 0 {
			served, cached = cached[0], cached[1:]
		}
		b.CachedTokens += served
		b.use(s.PricedAs(call.Model), cmp.Or(call.Usage, estimatedUsage(s, call, served)))
	}
}

func (b *Bill) addRequest(t memory.Turn, r memory.Request) {
	b.PeakPrompt = max(b.PeakPrompt, r.Parts.Total())
	if r.PendingStart > len(t.Before.Transcript) && r.Summary.Text == "" && t.Input().Content != "" {
		b.WithoutInput++
	}
}

// InputWarning is about a bill with such requests, or is empty.
func (b Bill) InputWarning() string {
	if b.WithoutInput == 0 {
		return ""
	}
	return "These settings leave the user's own message out of " + prose.Count(b.WithoutInput, "request") +
		", which a model could hardly answer, whatever else is kept."
}

// estimatedUsage stands in where a provider has reported none. What the cache takes and does not serve, it writes.
// An application that marks its prompts is taken to mark only those for replies.
func estimatedUsage(s *memory.Settings, call memory.Call, served int) memory.Usage {
	usage := memory.Usage{InputTokens: call.InputTokens, OutputTokens: call.OutputTokens, CachedTokens: served}
	rule := s.CacheRuleOf(call.Model)
	if unmarked := rule.ByMarks && call.ForMemory(); rule.Takes(call.InputTokens) && !unmarked {
		usage.WrittenTokens = call.InputTokens - served
	}
	return usage
}

func (b *Bill) use(model string, usage memory.Usage) {
	row, _ := modeltable.Of(model)
	b.addUse(use{model: model, long: row.IsLong(usage.InputTokens), Usage: usage})
}

func (b *Bill) addUse(more use) {
	i := slices.IndexFunc(b.uses, func(u use) bool { return u.model == more.model && u.long == more.long })
	if i < 0 {
		i = len(b.uses)
		b.uses = append(b.uses, use{model: more.model, long: more.long})
	}
	sum := &b.uses[i].Usage
	sum.InputTokens += more.InputTokens
	sum.CachedTokens += more.CachedTokens
	sum.WrittenTokens += more.WrittenTokens
	sum.OutputTokens += more.OutputTokens
}

// merge adds the bill of another conversation.
func (b *Bill) merge(other Bill) {
	b.InputTokens += other.InputTokens
	b.OutputTokens += other.OutputTokens
	b.Calls += other.Calls
	b.WithoutInput += other.WithoutInput
	b.CachedTokens += other.CachedTokens
	b.PeakPrompt = max(b.PeakPrompt, other.PeakPrompt)
	for _, u := range other.uses {
		b.addUse(u)
	}
}

// withoutCache is the bill as it would be if providers had no prompt cache.
func (b Bill) withoutCache() Bill {
	b.uses = slices.Clone(b.uses)
	for i := range b.uses {
		b.uses[i].CachedTokens, b.uses[i].WrittenTokens = 0, 0
	}
	return b
}

// BillTo adds up the turns as far as the given one.
func (r *Replay) BillTo(turn int) (b Bill) {
	for i, t := range r.Turns[:turn] {
		b.add(t, r.cached[i])
	}
	return b
}

// Bill adds up every turn.
func (r *Replay) Bill() Bill { return r.BillTo(len(r.Turns)) }
