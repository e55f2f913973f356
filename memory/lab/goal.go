package lab

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Goal is what a sweep looks for.
type Goal struct {
	// Target is the percentage of facts to keep.
	Target float64
	// ByMoney ranks by cost in place of tokens.
	ByMoney bool
	// IsFree is true if it ranks by tokens only because nothing has a cost.
	IsFree bool
	Prices cost.Prices
	// OfNeeds is true if every fact is a need, and is to be called so.
	OfNeeds bool
}

// ParseGoal reads a target and a rank, either of which may be empty.
func ParseGoal(target, rank string, prices cost.Prices) (Goal, error) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(cmp.Or(strings.TrimSpace(target), "100"), "%"), 64)
	if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
		return Goal{}, memory.Invalid("target must be a percentage from 0 to 100, not %q", prose.Excerpt(target, 40))
	}
	if rank != "" && rank != "tokens" && rank != "money" {
		return Goal{}, memory.Invalid("rank must be tokens or money, not %q", prose.Excerpt(rank, 40))
	}
	return Goal{Target: percent, ByMoney: rank != "tokens", Prices: prices}, nil
}

// Noun is what one of the goal's facts is called.
func (g Goal) Noun() string {
	if g.OfNeeds {
		return "need"
	}
	return "fact"
}

// Aim completes "The cheapest that keeps…".
func (g Goal) Aim() string {
	if g.Target == 100 {
		return "every " + g.Noun()
	}
	return strconv.FormatFloat(g.Target, 'f', -1, 64) + "% of the " + g.Noun() + "s"
}

// Meets reports whether r keeps enough.
func (g Goal) Meets(r Result) bool { return float64(100*r.Kept) >= g.Target*float64(r.Probes)-1e-9 }

// Spend is what the goal ranks by.
func (g Goal) Spend(r Result) float64 {
	if g.ByMoney {
		return g.Prices.Cost(r.Bill)
	}
	return float64(r.Tokens())
}

// SpendWithRefetch adds what it would take to fetch the lost needs again.
func (g Goal) SpendWithRefetch(r Result) float64 {
	if g.ByMoney {
		return g.Spend(r) + g.Prices.Cost(r.Refetch)
	}
	return g.Spend(r)
}

// Tokens is a result's total as it stands beside Spend: the tokens on its bill, or our own count if that is what is ranked by.
func (g Goal) Tokens(r Result) int {
	if g.ByMoney {
		return r.Bill.Tokens().Total()
	}
	return r.Tokens()
}

// amount words a spend.
func (g Goal) amount(spend float64) string {
	if g.ByMoney {
		return cost.Money(spend)
	}
	return prose.Count(int(math.Round(spend)), "token")
}

// keptOf is as in "154 of 157 needs".
func (g Goal) keptOf(r Result) string {
	return prose.Number(r.Kept) + " of " + prose.Count(r.Probes, g.Noun())
}

// Describe gives the figures of a summed result, in two lines.
func (g Goal) Describe(r Result) string {
	spent := prose.Count(r.Tokens(), "token") + " in all"
	if spread := r.Spread; spread.Conversations > 1 {
		spent += fmt.Sprintf(", with a median of %s a conversation and a p95 of %s", prose.Number(spread.P50), prose.Number(spread.P95))
	}
	return g.DescribeKept(r) + "\n" + spent + "."
}

// DescribeKept is the first of those sentences.
func (g Goal) DescribeKept(r Result) string {
	kept := g.keptOf(r) + " kept"
	if lost := r.Lost.String(); lost != "" {
		kept += " (" + lost + ")"
	}
	if spread := r.Spread; spread.Conversations > 1 {
		kept += fmt.Sprintf(", and %s of %s conversations lost nothing", prose.Number(spread.Whole), prose.Number(spread.Conversations))
		if spread.Unjudged > 0 {
			kept += " (" + prose.Number(spread.Unjudged) + " had nothing to lose)"
		}
	}
	return kept + "."
}

// percentChange is how far to is from from, as in "7%". It is rounded to the nearest, except that nothing is ever 100% less.
func percentChange(from, to float64) string {
	switch percent := 100 * math.Abs(to-from) / from; {
	case from == 0 || percent < 1:
		return "under 1%"
	case to < from:
		return prose.Number(min(99, int(math.Round(percent)))) + "%"
	default:
		return prose.Number(int(math.Round(percent))) + "%"
	}
}

// changeInSpend completes "These settings…", as in "cost 7% more".
func (g Goal) changeInSpend(from, to Result) string {
	words := [3]string{"take %s fewer tokens", "take as many tokens", "take %s more tokens"}
	if g.ByMoney {
		words = [3]string{"cost %s less", "cost the same", "cost %s more"}
	}
	return strings.Replace(words[1+cmp.Compare(g.Spend(to), g.Spend(from))], "%s", percentChange(g.Spend(from), g.Spend(to)), 1)
}

// FalseEconomy describes the first of some results that sends fewer tokens than the reference and yet costs more,
// for want of a prefix to cache. It is empty if there is none.
func FalseEconomy(prices cost.Prices, reference Result, results ...Result) string {
	theirs, theirCost := reference.Bill.Tokens(), prices.Cost(reference.Bill)
	for _, r := range results {
		ours, ourCost := r.Bill.Tokens(), prices.Cost(r.Bill)
		isDueToCache := prices.Cost(r.Bill.WithoutCache()) < prices.Cost(reference.Bill.WithoutCache())
		if sendsClearlyLess := 100*ours.Total() < 98*theirs.Total(); sendsClearlyLess && ourCost > theirCost && isDueToCache {
			const description = "%s sends %s fewer tokens than %s and yet costs %s more, " +
				"because the cache serves %d%% of its input and not %d%%."
			return fmt.Sprintf(description, policy.Label(r.Settings), percentChange(float64(theirs.Total()), float64(ours.Total())),
				NameOf(reference.Settings), percentChange(theirCost, ourCost), ours.ReadPercent(), theirs.ReadPercent())
		}
	}
	return ""
}

// NameOf is a label for the middle of a sentence.
func NameOf(s memory.Settings) string {
	switch {
	case s.IsRecorded():
		return "what was recorded"
	case s.IsCommand():
		return "your command"
	case policy.SameMemory(s, policy.FullHistory(s)):
		return "full history"
	}
	return policy.Label(s)
}

// Caveat returns a warning if the built-in model writes the summary or notes under any of the settings, or else "".
func Caveat(all ...memory.Settings) string {
	for _, settings := range all {
		if policy.WrittenByBuiltin(policy.New(settings)) {
			return "Summaries and notes here are by the built-in model (rules, no LLM), and do not predict what a real model would keep."
		}
	}
	return ""
}

// ReplayCaveat says what no replay can know.
const ReplayCaveat = "The recorded replies stay fixed. A live model that lacked something might have asked again or gone another way."

// UncalibratedCaveat goes with the cost of conversations that have no usage.
const UncalibratedCaveat = "No usage was recorded to check this estimate against, and it leaves out a model's reasoning."
