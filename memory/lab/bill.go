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

// meter keeps the prompt that the next one may share a prefix with.
type meter struct {
	Bill
	previous memory.Prompt
}

func (m *meter) add(t memory.Turn, prompt memory.Prompt) {
	s, cached := t.Before.Settings, 0
	if m.Calls > 0 {
		cached = prompt.CachedTokens(m.previous)
	}
	m.previous = prompt
	m.PeakPrompt, m.CachedTokens = max(m.PeakPrompt, t.Parts.Total()), m.CachedTokens+cached
	m.useOf(s.Model).cached += cached

	for _, call := range t.Calls() {
		if !call.ForMemory() {
			call.Model = s.Model // a recorded reply stands for one of its
		}
		u := m.useOf(call.Model)
		u.input, u.output = u.input+call.InputTokens, u.output+call.OutputTokens
		m.Totals = Totals{m.InputTokens + call.InputTokens, m.OutputTokens + call.OutputTokens, m.Calls + 1}
	}
}

func (b *Bill) useOf(model string) *use {
	i := slices.IndexFunc(b.uses, func(u use) bool { return u.model == model })
	if i < 0 {
		i, b.uses = len(b.uses), append(b.uses, use{model: model})
	}
	return &b.uses[i]
}

// BillTo adds up the turns as far as the given one.
func (r *Replay) BillTo(turn int) Bill {
	var m meter
	for _, t := range r.Turns[:turn] {
		m.add(t, t.Prompt())
	}
	return m.Bill
}

// Bill adds up every turn.
func (r *Replay) Bill() Bill { return r.BillTo(len(r.Turns)) }
