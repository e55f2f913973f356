package cost

import (
	"cmp"
	"hash/maphash"
	"math"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
)

// Estimate is what some conversations would cost under one policy.
type Estimate struct {
	Bill   Bill
	Misses Misses
	// StartChanges are those of the misses that came of a change in the instructions or the schemas.
	StartChanges MissGroup
	// schemas has each tool's share of what was sent as schemas.
	schemas schemaSizes
	// PeakInput is the largest request, as the provider would count it. OverContext counts those that its model could not read.
	PeakInput, OverContext int
	// Prompts is the same for two estimates of one conversation if they sent the same requests and made the same other calls.
	Prompts uint64
	// AssumesMarks is true if prompts count as cached although nothing shows that the application marks them.
	AssumesMarks bool
}

// Add takes in the estimate of other conversations.
func (e *Estimate) Add(other Estimate) {
	e.Bill.Add(other.Bill)
	e.Misses.add(other.Misses)
	e.StartChanges.add(other.StartChanges)
	e.schemas.add(other.schemas, 1)
	e.PeakInput = max(e.PeakInput, other.PeakInput)
	e.OverContext += other.OverContext
	e.Prompts += other.Prompts
	e.AssumesMarks = e.AssumesMarks || other.AssumesMarks
}

// Meter bills one replay of one conversation. It takes the requests and memory's calls in order.
type Meter struct {
	calibration *Calibration
	settings    *memory.Settings
	estimate    Estimate
	ledger      ledger
	// tables have the messages that prompts have held so far, by their form.
	tables    map[string]*table
	providers map[string]*provider
	previous  sentRequest
	// requestsByTools counts them by their JSON list of schemas.
	requestsByTools map[string]int
	// learns is true while the meter replays the recording, to note in the calibration how the real cache differed.
	learns bool
}

// provider is one model with its cache.
type provider struct {
	promptCache
	row  modeltable.Model
	spec string
	// isOff is true if the application uses no cache.
	isOff bool
	// hasOwnMarks is true if a command has said where it marks its prompts.
	hasOwnMarks bool
	// isAsRecorded is true if the recording's own requests went to a cache of this kind.
	isAsRecorded bool
}

type sentRequest struct {
	*outline
	expiry
	provider *provider
	answer   int
	time     time.Time
}

// NewMeter takes resolved settings.
func (c *Calibration) NewMeter(s *memory.Settings) *Meter {
	m := &Meter{calibration: c, settings: s, providers: map[string]*provider{}, tables: map[string]*table{}, requestsByTools: map[string]int{}}
	m.ledger.bill.Add(c.otherCalls)
	if s.CacheLife != "" { // it is sent with each request
		m.estimate.Prompts = maphash.Comparable(hashSeed, s.CacheLife)
	}
	return m
}

// Estimate is the whole bill so far.
func (m *Meter) Estimate() Estimate {
	m.estimate.Bill, m.estimate.schemas = m.ledger.settled(), nil
	for tools, requests := range m.requestsByTools {
		m.estimate.schemas.add(sizesOfSchemas(tools), requests)
	}
	for _, p := range m.providers {
		isKnown := m.settings.CacheMarks != memory.MarksAsRecorded || p.isAsRecorded || p.hasOwnMarks
		m.estimate.AssumesMarks = m.estimate.AssumesMarks || p.NeedsMarks && !isKnown
	}
	return m.estimate
}

// providerOf returns the model as which the request for an answer is priced.
func (m *Meter) providerOf(answer int) *provider {
	c, s := m.calibration, m.settings
	recorded := c.modelOf(c.Transcript[answer].Model)
	spec := recorded
	if s.Model == memory.Builtin {
		spec = cmp.Or(s.PriceAs, recorded)
	}
	if known := m.providers[spec]; known != nil {
		return known
	}
	p := &provider{spec: spec, promptCache: promptCache{Rule: RuleOf(spec, s.Pricing), written: map[uint64]expiry{}}}
	p.row, _ = modeltable.Of(spec)
	p.countText = func(text string) int { return c.counts.scaled(s.Encoding.CountLines(text)) }
	p.isAsRecorded = c.hasUsage() && p.provider == ruleOf(recorded).provider
	if p.isAsRecorded {
		c.cache.adjust(p, s.Pricing)
	}
	p.isOff = p.isOff || p.NeedsMarks && s.CacheMarks == memory.MarksOff
	if s.Format == memory.FormatText { // the whole prompt is one message, so no earlier prompt ends within it
		p.Lookback = min(p.Lookback, 1)
	}
	m.providers[spec] = p
	return p
}

// outlineOf counts a layout as the provider would. prompt gives the messages of its ranges.
func (m *Meter) outlineOf(l memory.Layout, prompt *memory.Prompt, unseen int) *outline {
	counts := &m.calibration.counts
	o := &outline{segments: make([]segment, 0, len(l.Runs)+1), framing: l.Framing}
	if unseen > 0 {
		o.addBlock(block{Block: memory.Block{Part: Unseen, Tokens: unseen, Hash: 1}})
	}
	for _, run := range l.Runs {
		if run.From == run.To {
			o.addBlock(counts.of(run.Block))
			continue
		}
		messages := m.tables[run.Form()]
		if messages == nil {
			messages = newTable(len(m.calibration.Transcript))
			m.tables[run.Form()] = messages
		}
		for i := len(messages.blocks); i < run.To; i++ {
			messages.add(counts.of(prompt.BlockAt(i, run)))
		}
		o.addRange(messages, run.From, run.To)
	}
	var marks []int
	if sent := prompt.Memory.Sent; sent != nil && m.providerOf(prompt.Answer()).NeedsMarks {
		marks = sent.Marks
	}
	o.mark(marks)
	return o
}

// Request bills a prompt with its recorded answer. summaryCall is the bill of any recorded call that wrote a summary for it.
func (m *Meter) Request(prompt *memory.Prompt) (r *Request, summaryCall Bill) {
	c, index := m.calibration, prompt.Answer()
	answer, p := c.Transcript[index], m.providerOf(index)
	isBilled := !c.repeats(answer.ReportedCall)
	if layout, made := policy.RecordedSummaryCall(prompt); made && isBilled {
		summaryCall = m.recordedSummary(layout, prompt, p)
	} else if summary := &prompt.Memory.Summary; summary.WrittenAt == index && summary.MadeCall() && policy.ContinuesConversation(m.settings) {
		summaryCall = m.compaction(prompt, p)
	}
	m.ledger.bill.Add(summaryCall)

	o := m.outlineOf(m.layoutOf(prompt), prompt, c.counts.unseenAt(index, policy.FollowsRecordedCuts(m.settings)))
	sent := sentRequest{outline: o, provider: p, answer: index, time: cmp.Or(answer.Time, m.previous.time)}
	if c.Transcript.HasChats() { // often only the chats have times, and no cache lasts from one to the next
		sent.time = cmp.Or(c.Transcript.TimeOf(index), sent.time)
	}
	r = &Request{Conversation: c.Position, Answer: index, InFile: c.InFile(index)}
	r.Tariff = Tariff{Model: p.spec, IsLong: p.row.IsLong(o.tokens())}
	r.Tokens[Output] = c.counts.outputOf(answer, m.settings.Encoding)
	isOff := p.isOff
	if isSaid := p.NeedsMarks && prompt.Memory.Sent != nil && prompt.Memory.Sent.Marks != nil; isSaid {
		isOff, p.hasOwnMarks = len(o.marks) == 0, true
	}
	if isOff {
		r.Tokens[Fresh] = o.tokens()
	} else {
		sent.expiry = m.useCache(r, sent)
	}
	m.previous = sent

	m.estimate.PeakInput = max(m.estimate.PeakInput, o.tokens())
	m.estimate.Prompts += maphash.Comparable(hashSeed, [2]uint64{o.whole.hash, uint64(index)})
	if context := p.row.Context; context > 0 && o.tokens() > max(context, c.counts.peak) {
		m.estimate.OverContext++
		r.OverContext = true
	}
	if isBilled {
		m.ledger.addRequest(o, r.Tariff, r.Tokens)
		m.estimate.Misses.note(r)
		m.requestsByTools[prompt.Plan.Tools]++
		if part := cmp.Or(r.Before.Part, r.After.Part); r.HasChange() && (part == memory.PartInstructions || part == memory.PartSchemas) {
			m.estimate.StartChanges.note(r)
		}
	}
	return r, summaryCall
}

// recordedSummary goes by the call's usage if that was seen. Otherwise the call reads what the request before it left in the cache.
func (m *Meter) recordedSummary(layout memory.Layout, prompt *memory.Prompt, p *provider) (bill Bill) {
	c := m.calibration
	if call := c.Transcript[prompt.Answer()].SummaryCall(); call.Usage.InputTokens > 0 {
		bill.addWhole(c.modelOf(call.Model), memory.ForSummary, TokensOf(call.Usage))
		return bill
	}
	o := m.outlineOf(layout, prompt, c.counts.unseenAt(m.previous.answer, true))
	read := p.readable(p.find(o, m.previous.time).tokens)
	output := c.counts.scaled(prompt.Memory.SummaryTokens())
	bill.addWhole(p.spec, memory.ForSummary, Tokens{Read: read, Fresh: o.tokens() - read, Output: output})
	return bill
}

// compaction bills the call that wrote a prompt's summary as the request before it, with the messages since and one that asks for the summary.
func (m *Meter) compaction(prompt *memory.Prompt, p *provider) (bill Bill) {
	c, s, index := m.calibration, m.settings, prompt.Answer()
	tokens := Tokens{Fresh: c.counts.scaled(s.OneMessage(policy.CompactionPrompt(s))), Output: c.counts.scaled(prompt.Memory.SummaryTokens())}
	for i := m.previous.answer; i < index; i++ {
		tokens[Fresh] += c.counts.scaled(s.Size(cmp.Or(prompt.AsSent(i), c.Transcript[i])))
	}
	if before := m.previous; before.outline != nil {
		if _, hasOwnSetup := c.setups[index]; !p.isOff && !hasOwnSetup && before.provider == p && !before.hasPassed(cmp.Or(c.Transcript[index].Time, before.time)) {
			tokens[Read] = p.readable(before.whole.tokens)
		}
		tokens[Fresh] += before.whole.tokens - tokens[Read]
	}
	bill.addWhole(p.spec, memory.ForSummary, tokens)
	return bill
}

// Call bills one that memory made for a summary, for notes or for embeddings, and returns its bill. Such a call has a prompt of its own,
// so it reads nothing from the cache, and an application is not taken to mark it.
func (m *Meter) Call(call memory.Call) (bill Bill) {
	m.estimate.Prompts += maphash.Comparable(hashSeed, [3]int{m.previous.answer, call.InputTokens, call.OutputTokens})
	if call.Purpose == memory.ForSummary && policy.ContinuesConversation(m.settings) {
		return nil // it was billed with its request
	}
	tokens := TokensOf(call.Usage)
	if call.Usage == (conversation.Usage{}) {
		tokens = Tokens{Fresh: call.InputTokens, Output: call.OutputTokens}
		if call.Model == memory.Builtin {
			call.Model = cmp.Or(m.settings.PriceAs, m.providerOf(m.previous.answer).spec)
			tokens = Tokens{Fresh: m.calibration.counts.scaled(call.InputTokens), Output: m.calibration.counts.scaled(call.OutputTokens)}
		}
		if rule := RuleOf(call.Model, m.settings.Pricing); rule.countsWrites && !rule.NeedsMarks && tokens[Fresh] >= rule.Min {
			tokens[Written], tokens[Fresh] = tokens[Fresh], 0
		}
	}
	bill.addWhole(call.Model, call.Purpose, tokens)
	m.ledger.bill.Add(bill)
	return bill
}

// Refetch bills one more request after r, the latest, in which the assistant has the messages with some indexes sent again.
// It reads r's prompt, repeats the calls that brought any results, and stores those messages. It is on no bill of the meter's.
func (m *Meter) Refetch(r *Request, sources ...int) (bill Bill) {
	c, enc := m.calibration, m.settings.Encoding
	tokens := Tokens{Fresh: r.Tokens.Input()}
	if p := m.previous.provider; !p.isOff {
		tokens[Read] = p.readable(tokens[Fresh])
		tokens[Fresh] -= tokens[Read]
	}
	for _, source := range sources {
		tokens[r.MissedAs] += c.counts.scaled(c.Transcript[source].Tokens(enc))
		if call := c.Transcript.BackToCall(source); call < source {
			tokens[Output] += c.counts.scaled(c.Transcript[call].Tokens(enc))
		}
	}
	bill.addWhole(r.Model, memory.ForReply, tokens)
	return bill
}

// Bill is the request as one call.
func (r *Request) Bill() (bill Bill) {
	bill.addWhole(r.Model, memory.ForReply, r.Tokens)
	return bill
}

func rounded(tokens float64) int { return int(math.Round(tokens)) }
