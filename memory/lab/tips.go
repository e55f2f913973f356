package lab

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/text/prose"
)

// Tip is a saving that changes no prompt's meaning, and so can lose nothing.
type Tip struct {
	Text string `json:"text"`
	// Example quotes a conversation, or is empty.
	Example string `json:"example,omitempty"`
	// Saving is in dollars for each 1,000 conversations.
	Saving float64 `json:"saving_per_1000"`
}

// repricings are the current settings with each other use of the cache that the provider offers.
func (w workload) repricings(current memory.Settings) (all []memory.Settings) {
	if !w.isClaude {
		return nil
	}
	marked := current
	marked.CacheMarks = memory.MarksOn
	all = append(all, marked)
	if !w.hasTimes {
		return all
	}
	for _, life := range []memory.CacheLife{"5m", "1h"} {
		other := current
		other.CacheLife = life
		all = append(all, other)
	}
	return all
}

// Tips lists those that save more than our error, the largest first. Each is set against the current settings by itself.
func (t Tuning) Tips() (tips []Tip) {
	now := t.Prices.Cost(t.Current.Bill)
	add := func(advice, example, saves string, amount float64) {
		if amount > now*max(leastMargin, t.Accuracy.Error) {
			saving := 1000 * amount / float64(t.Conversations())
			text := fmt.Sprintf("%s That %s an estimated %s for each 1,000 conversations, or %s.", advice, saves, cost.Money(saving), percentChange(now, now-amount))
			tips = append(tips, Tip{Text: text, Example: example, Saving: saving})
		}
	}
	for _, s := range t.sweep.repricings {
		if sum := t.sums[s]; sum != nil && sum.Result().Kept >= t.Current.Kept { // the life decides when the cache is cold
			add(repricingAdvice(t.Current.Settings, s), "", "saves", now-t.Prices.Cost(sum.Result().Bill))
		}
	}
	if changes := t.Current.StartChanges; changes.Requests > 0 {
		const advice = "Keep the start of your prompts the same. It changed in %s, as it does with a clock in the instructions or tools in another order."
		add(fmt.Sprintf(advice, prose.Count(changes.Requests, "request")), changes.Largest[0].Explanation(), "saves up to", t.Prices.Cost(changes.Waste))
	}
	slices.SortStableFunc(tips, func(a, b Tip) int { return cmp.Compare(b.Saving, a.Saving) })
	if len(tips) > 0 && t.Verdict.Switch {
		tips[len(tips)-1].Text += " The saving below overlaps with this, so tune again once you have done it."
	}
	return tips
}

func repricingAdvice(current, s memory.Settings) string {
	switch {
	case s.CacheLife == current.CacheLife:
		return "Turn prompt caching on, by marking your prompts with cache_control."
	case s.CacheLife.Duration() == time.Hour:
		return "Have the cache last an hour. Writing to it costs more, but it outlasts more of your pauses."
	}
	return "Have the cache last five minutes. Few of your pauses repay the dearer writes of an hour."
}
