package cost

import (
	"cmp"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/tokens"
)

// counts turns our count of a prompt into the provider's: an unseen prefix, our tokens at some scale,
// and some more for each answer that the prompt holds.
type counts struct {
	scale float64
	// prefix is the system prompt and the schemas, as far as the file lacks them.
	prefix int
	// perAnswer is what goes with an answer and is not in the file: reasoning, reminders, and the wrapping of its calls.
	perAnswer float64
	// afterCompaction has the prefix that the application sent after each of its own summaries, by which it adds or drops text too.
	afterCompaction []prefixFrom
	// outputScale is for an answer that has no usage.
	outputScale float64
	// peak is the largest input that the provider reported.
	peak int
}

type prefixFrom struct{ answer, tokens int }

func (c *counts) scaled(ours int) int { return rounded(c.scale * float64(ours)) }

func (c *counts) of(b memory.Block) block {
	counted := block{Block: b}
	if b.IsAnswer {
		counted.unseen = rounded(c.perAnswer)
	}
	counted.Tokens = c.scaled(b.Tokens) + counted.unseen
	return counted
}

// unseenAt is the prefix of the request for an answer. A policy that does not compact as recorded keeps the prefix that the conversation began with.
func (c *counts) unseenAt(answer int, asRecorded bool) int {
	for _, p := range slices.Backward(c.afterCompaction) {
		if asRecorded && p.answer <= answer {
			return p.tokens
		}
	}
	return c.prefix
}

func (c *counts) outputOf(answer *conversation.Message, enc tokens.Encoding) int {
	if answer.Usage.InputTokens > 0 {
		return answer.Usage.OutputTokens
	}
	return rounded(c.outputScale * float64(answer.Tokens(enc)))
}

// sample is one recorded request that has a usage.
type sample struct {
	answer, ours, theirs int
	// answers counts those in its prompt.
	answers int
	// compactedAt is the first answer that followed its prompt's summary, or 0 if it has none.
	compactedAt int
}

// No tokeniser is known to be further from ours. A recording that seems to be was not sent as its file has it,
// and that is left to show as a gap between the estimate and the bill.
const (
	leastScale = 0.8
	mostScale  = 2.5
)

// fitCounts takes the scale from how prompts grew, the prefix from the first request, and perAnswer from what then remains.
func fitCounts(samples []sample, t conversation.Transcript, enc tokens.Encoding) counts {
	c := counts{scale: scaleOfGrowth(samples), outputScale: 1}
	// Each request is set against the first that had the same summary, so that the prefix drops out.
	var firsts []sample
	var grown sample
	var ourOutput, theirOutput int
	for _, s := range samples {
		if len(firsts) == 0 || firsts[len(firsts)-1].compactedAt != s.compactedAt {
			firsts = append(firsts, s)
		}
		first := firsts[len(firsts)-1]
		grown.ours += s.ours - first.ours
		grown.theirs += s.theirs - first.theirs
		grown.answers += s.answers - first.answers
		c.peak = max(c.peak, s.theirs)
		ourOutput += t[s.answer].Tokens(enc)
		theirOutput += t[s.answer].Usage.OutputTokens
	}
	if ourOutput > 0 {
		c.outputScale = float64(theirOutput) / float64(ourOutput)
	}
	switch remainder := float64(grown.theirs) - c.scale*float64(grown.ours); {
	case remainder > 0 && grown.answers > 0:
		c.perAnswer = remainder / float64(grown.answers)
	case grown.ours > 0:
		c.scale = min(mostScale, max(leastScale, float64(grown.theirs)/float64(grown.ours)))
	case samples[0].theirs < samples[0].ours:
		c.scale = max(leastScale, float64(samples[0].theirs)/float64(samples[0].ours))
	}
	for i, first := range firsts {
		unseen := max(0, first.theirs-c.scaled(first.ours)-first.answers*rounded(c.perAnswer))
		if i == 0 {
			c.prefix = unseen
		} else {
			c.afterCompaction = append(c.afterCompaction, prefixFrom{answer: first.compactedAt, tokens: unseen})
		}
	}
	return c
}

// scaleOfGrowth is the ratio at the median token by which prompts grew. Long results decide it, and unseen text hardly moves it.
func scaleOfGrowth(samples []sample) float64 {
	type step struct {
		tokens int
		ratio  float64
	}
	var steps []step
	total := 0
	for i := 1; i < len(samples); i++ {
		before, now := samples[i-1], samples[i]
		if ours := now.ours - before.ours; ours > 0 && now.compactedAt == before.compactedAt {
			steps = append(steps, step{tokens: ours, ratio: float64(now.theirs-before.theirs) / float64(ours)})
			total += ours
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.ratio, b.ratio) })
	passed := 0
	for _, s := range steps {
		passed += s.tokens
		if 2*passed >= total {
			return min(mostScale, max(leastScale, s.ratio))
		}
	}
	return 1
}
