package collection

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/text/prose"
)

// Baseline is what a later check needs of an earlier one. Its JSON is a file format. As Check.Baseline makes it, it holds only figures,
// prices and digests. The output of check --json can be read as one too, and has only TotalTokens, Conversations and Lost.
type Baseline struct {
	Conversations int  `json:"conversations"`
	TotalTokens   *int `json:"total_tokens"`
	// Cost is in dollars at Prices, as are those in Each.
	Cost        float64     `json:"cost"`
	Prices      cost.Prices `json:"prices"`
	LossDigests *[]string   `json:"loss_digests"`
	Each        []Figures   `json:"each"`
	Lost        *[]Loss     `json:"lost,omitempty"`
}

// Baseline returns the one to save.
func (c Check) Baseline() Baseline {
	prices, digests := c.Limits.Prices, []string{}
	for _, loss := range slices.Concat(c.Losses...) {
		digests = append(digests, loss.secretDigest)
	}
	slices.Sort(digests)
	return Baseline{
		Conversations: len(c.Figures), TotalTokens: new(c.Tokens()), Cost: prices.Cost(c.Bill), Prices: prices.Pinned(c.Bill.Models()),
		LossDigests: &digests, Each: c.Figures,
	}
}

// ParseBaseline reads either kind.
func ParseBaseline(text []byte) (*Baseline, error) {
	var b Baseline
	if err := memory.DescribeJSON(json.Unmarshal(text, &b)); err != nil {
		return nil, err
	}
	if b.TotalTokens == nil || b.Lost == nil && b.LossDigests == nil {
		return nil, memory.InputError(`it lacks "total_tokens" or the losses, so it comes from neither --save-baseline nor check --json`)
	}
	return &b, nil
}

// WasSaved reports whether it comes from --save-baseline, and so has prices and each conversation's figures. b may be nil.
func (b *Baseline) WasSaved() bool { return b != nil && b.LossDigests != nil }

// keys name a loss by its conversation's content and by its name, so that it is known again if either has stayed.
func (l Loss) keys() [2]string {
	at, _ := json.Marshal(l.At) // a number or null
	probe := fmt.Sprintf(" %s %q %q %d %q", at, l.Question, l.Expect, l.Evidence, l.Forbid)
	return [2]string{l.Digest + probe, l.Conversation + probe}
}

// markNew sets New on the losses that the baseline lacks, and counts them.
func (b *Baseline) markNew(lost [][]Loss) (marked int) {
	known := map[string]bool{}
	for _, digest := range *cmp.Or(b.LossDigests, &[]string{}) {
		known[digest] = true
	}
	for _, loss := range *cmp.Or(b.Lost, &[]Loss{}) {
		for _, key := range loss.keys() {
			known[key] = true
		}
	}
	for _, losses := range lost {
		for i, loss := range losses {
			if keys := loss.keys(); !known[loss.secretDigest] && !known[keys[0]] && !known[keys[1]] {
				losses[i].New = true
				marked++
			}
		}
	}
	return marked
}

// holdToBaseline is for a baseline of the same conversations.
func (c *Check) holdToBaseline() {
	limits, baseline := c.Limits, c.Limits.Baseline
	newlyLost := baseline.markNew(c.Losses)
	c.require("baseline-losses", newlyLost == 0, prose.Count(newlyLost, limits.Noun())+" newly lost since the baseline")
	if now := c.Spread.Conversations; now < baseline.Conversations { // or the missing ones' tokens would hide a rise
		const finding = "%s, and the baseline has %s; if you have removed some, save it again, and for other conversations add --rates"
		c.require("baseline-conversations", false, fmt.Sprintf(finding, prose.Count(now, "conversation"), prose.Number(baseline.Conversations)))
	}
	const finding = "%s, and the baseline has %s with a tolerance of %g%%"
	isWithin := func(now, then float64) bool { return 100*now <= (100+limits.Tolerance)*then+1e-6 }
	c.require("baseline-tokens", isWithin(float64(c.Tokens()), float64(*baseline.TotalTokens)),
		fmt.Sprintf(finding, prose.Count(c.Tokens(), "token"), prose.Number(*baseline.TotalTokens), limits.Tolerance))
	if now := limits.Prices.Cost(c.Bill); baseline.WasSaved() {
		c.require("baseline-cost", isWithin(now, baseline.Cost), fmt.Sprintf(finding, "an estimated "+cost.Money(now), cost.Money(baseline.Cost), limits.Tolerance))
	}
}
