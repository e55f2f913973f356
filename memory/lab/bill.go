package lab

import (
	"slices"

	"memplay/memory"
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

	uses []use
}

// use is one model's share of a bill. Input includes what is cached.
type use struct {
	model                 string
	input, cached, output int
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

func (b *Bill) add(t memory.Turn, cached int) {
	if t.Unanswered {
		return
	}
	for _, r := range t.EarlierRequests {
		b.PeakPrompt = max(b.PeakPrompt, r.Parts.Total())
	}
	s := t.Before.Settings
	b.PeakPrompt = max(b.PeakPrompt, t.Parts.Total())
	b.CachedTokens += cached
	b.useOf(s.Model).cached += cached

	for _, call := range t.Calls() {
		if !call.ForMemory() {
			call.Model = s.Model // a recorded reply is priced as if this model had written it
		}
		u := b.useOf(call.Model)
		u.input += call.InputTokens
		u.output += call.OutputTokens
		b.InputTokens += call.InputTokens
		b.OutputTokens += call.OutputTokens
		b.Calls++
	}
}

func (b *Bill) useOf(model string) *use {
	i := slices.IndexFunc(b.uses, func(u use) bool { return u.model == model })
	if i < 0 {
		i = len(b.uses)
		b.uses = append(b.uses, use{model: model})
	}
	return &b.uses[i]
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
