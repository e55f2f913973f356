package cost

import (
	"cmp"
	"context"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
)

// Calibration is what a recording's usage shows about its application and its provider. Every policy inherits it.
// For a recording without usage it changes nothing. It is never written to once it is made.
type Calibration struct {
	Recording
	// Audit is nil if the recording has no usage.
	Audit *Audit
	// NamesModel is true if the recording says which model wrote any of its answers.
	NamesModel bool

	counts counts
	cache  observedCache
	// specs has the listed name of each model that the recording names. Under the empty name is that for the rest.
	specs      map[string]string
	otherCalls Bill
	start      *sharedStart
	// setups has those of the requests that had their own. instructionTokens is the size of the conversation's instructions.
	setups            map[int]setupBlocks
	instructionTokens int
}

// Calibrate takes from the settings the encoding of our own counts, and any instructions and tools that the recording lacks,
// which are then no longer unseen. Replies are priced as defaultModel if the recording names none.
func Calibrate(r Recording, s *memory.Settings, defaultModel string) *Calibration {
	c := &Calibration{Recording: r, counts: counts{scale: 1, outputScale: 1}, specs: map[string]string{}, start: r.sharedStart()}
	for _, m := range r.Transcript {
		if m.Model != "" && c.specs[m.Model] == "" {
			c.specs[m.Model] = modeltable.SpecOf(m.Model)
			c.specs[""] = cmp.Or(c.specs[""], c.specs[m.Model])
		}
	}
	encoding := s.Resolved().Encoding
	c.setups, c.instructionTokens = setupBlocksOf(r, encoding), encoding.CountLines(r.Instructions)
	c.NamesModel = len(c.specs) > 0
	c.specs[""] = cmp.Or(c.specs[""], defaultModel)
	for _, call := range r.otherCalls() {
		c.otherCalls.addWhole(c.modelOf(call.Model), memory.ForOther, TokensOf(call.Usage))
	}
	if !r.Transcript.ShowsWhatWasSent() {
		return c
	}

	recorded := policy.Recorded(policy.Defaults())
	recorded.Instructions, recorded.ToolSchemas = cmp.Or(r.Instructions, s.Instructions), cmp.Or(r.ToolSchemas, s.ToolSchemas)
	recorded.Encoding = s.Encoding
	start := policy.New(recorded)
	samples := c.samples(start)
	if len(samples) == 0 {
		return c
	}
	c.counts = fitCounts(samples, r.Transcript, start.Settings.Encoding)
	c.cache = observeCache(r.Transcript, ruleOf(c.modelOf("")))
	learner := c.NewMeter(start.Settings)
	learner.learns = true
	c.eachRequest(start, func(p *memory.Prompt) { learner.Request(p) })
	c.Audit = c.audit(start)
	return c
}

func (c *Calibration) hasUsage() bool { return c.counts.peak > 0 }

func (c *Calibration) modelOf(logged string) string {
	if spec, known := c.specs[logged]; known {
		return spec
	}
	return modeltable.SpecOf(logged)
}

// eachRequest gives visit the prompts as they were recorded, which takes no call to any model.
func (c *Calibration) eachRequest(m memory.Memory, visit func(*memory.Prompt)) {
	for range c.Transcript.Turns() {
		m = m.Record(context.Background(), memory.Roles{}, c.Transcript, func(p memory.Prompt) { visit(&p) }).After
	}
}

// samples sets our count of each request that has a usage beside the provider's.
func (c *Calibration) samples(start memory.Memory) (all []sample) {
	answersBefore := make([]int, len(c.Transcript)+1)
	for i, m := range c.Transcript {
		answersBefore[i+1] = answersBefore[i]
		if m.Role == conversation.Assistant {
			answersBefore[i+1]++
		}
	}
	c.eachRequest(start, func(p *memory.Prompt) {
		index := p.Answer()
		if reported := c.Transcript[index].Usage.InputTokens; reported > 0 {
			all = append(all, sample{
				answer: index, ours: p.Parts.Total(), theirs: reported, compactedAt: p.Memory.Summary.WrittenAt,
				answers: answersBefore[index] - answersBefore[p.Memory.PendingStart],
			})
		}
	})
	return all
}

// audit estimates the recording as any policy is estimated, and sets the calls that have a usage beside that usage.
func (c *Calibration) audit(start memory.Memory) *Audit {
	a, meter := &Audit{}, c.NewMeter(start.Settings)
	a.Reported.Add(c.otherCalls)
	a.Estimated.Add(c.otherCalls)
	c.eachRequest(start, func(p *memory.Prompt) {
		r, summaryCall := meter.Request(p)
		answer := c.Transcript[r.Answer]
		if c.repeats(answer.ReportedCall) {
			return
		}
		if answer.Usage.InputTokens > 0 {
			a.Reported.addWhole(r.Model, memory.ForReply, TokensOf(answer.Usage))
			a.Estimated.Add(r.Bill())
			if ours := answer.Tokens(start.Settings.Encoding); ours > 2*answer.Usage.OutputTokens { // no two tokenisers differ so much
				a.UncountedOutput.addWhole(r.Model, memory.ForReply, Tokens{Output: ours - answer.Usage.OutputTokens})
			}
		} else {
			a.Unreported.Add(r.Bill())
			a.UnreportedCalls++
		}
		switch {
		case summaryCall == nil:
		case answer.SummaryCall().Usage.InputTokens > 0:
			a.Reported.Add(summaryCall)
			a.Estimated.Add(summaryCall)
		default:
			a.Unreported.Add(summaryCall)
			a.UnreportedCalls++
		}
	})
	return a
}
