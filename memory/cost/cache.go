package cost

import (
	"slices"
	"strings"
	"time"
)

// promptCache simulates a provider's cache for one conversation and one model.
type promptCache struct {
	Rule
	// written has, by hash, when each start that was written expires. It serves a rule with a lookback.
	written map[uint64]expiry
	// prompts has the latest, the oldest first, less those that a later one starts with. It serves any other rule.
	prompts []cachedPrompt
	// countText counts the words with which two blocks start alike.
	countText func(string) int
}

type cachedPrompt struct {
	*outline
	expiry
}

// mostPromptsKept bounds the work on a request. An application that goes back to an older prompt goes back to a recent one.
const mostPromptsKept = 16

// expiry is zero in a conversation that has no times, where nothing expires.
type expiry time.Time

func expiryAfter(now time.Time, life time.Duration) expiry {
	if now.IsZero() {
		return expiry{}
	}
	return expiry(now.Add(life))
}

func (e expiry) hasPassed(now time.Time) bool {
	return !time.Time(e).IsZero() && now.After(time.Time(e))
}

// find returns the longest start of a prompt that the cache holds. Its tokens may reach into the block after its last.
func (c *promptCache) find(o *outline, now time.Time) prefix {
	if c.Lookback > 0 {
		return c.findWritten(o, now)
	}
	return c.findShared(o, now)
}

func (c *promptCache) findWritten(o *outline, now time.Time) prefix {
	holds := func(p prefix) bool {
		e, isWritten := c.written[p.hash]
		return isWritten && !e.hasPassed(now)
	}
	for _, mark := range o.marks {
		for blocks, passed := mark, 0; blocks > 0 && passed < c.Lookback; blocks-- {
			if p := o.first(blocks); holds(p) {
				return p
			}
			if c.NeedsMarks {
				passed += o.at(blocks - 1).Items
			} else {
				passed++
			}
		}
	}
	return prefix{}
}

func (c *promptCache) findShared(o *outline, now time.Time) prefix {
	var best *outline
	shared := -1
	for _, earlier := range slices.Backward(c.prompts) {
		if !earlier.hasPassed(now) && o.startsLike(earlier.outline, shared+1) {
			best, shared = earlier.outline, o.sharedBlocks(earlier.outline)
		}
	}
	if best == nil {
		return prefix{}
	}
	found, ours, theirs := o.first(shared), o.at(shared), best.at(shared)
	if found.tokens+min(ours.Tokens, theirs.Tokens) >= c.Min {
		found.tokens += min(ours.Tokens, c.countText(sharedWords(ours.Text(), theirs.Text())))
	}
	return found
}

// store keeps a prompt, and renews the entry that it read.
func (c *promptCache) store(o *outline, read prefix, until expiry) {
	if c.Lookback > 0 {
		for _, blocks := range append([]int{read.blocks}, o.marks...) {
			if p := o.first(blocks); p.tokens >= c.Min {
				c.written[p.hash] = until
			}
		}
		return
	}
	if last := len(c.prompts) - 1; last >= 0 && o.startsLike(c.prompts[last].outline, c.prompts[last].whole.blocks) {
		c.prompts = c.prompts[:last]
	}
	if len(c.prompts) == mostPromptsKept {
		c.prompts = slices.Delete(c.prompts, 0, 1)
	}
	c.prompts = append(c.prompts, cachedPrompt{outline: o, expiry: until})
}

// sharedWords returns the common start of a and b, without the word in which they start to differ.
func sharedWords(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	if n == min(len(a), len(b)) {
		return a[:n]
	}
	return a[:max(0, strings.LastIndexAny(a[:n], " \n"))]
}
