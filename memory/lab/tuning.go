package lab

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

// Goal is what a sweep looks for.
type Goal struct {
	// Target is the percentage of facts to keep.
	Target float64
	// ByMoney ranks by cost in place of tokens.
	ByMoney bool
	Prices  Prices
	// OfNeeds is true if every fact is a need, and is to be called so.
	OfNeeds bool
}

// Noun is what one of the goal's facts is called.
func (g Goal) Noun() string {
	if g.OfNeeds {
		return "need"
	}
	return "fact"
}

// ParseGoal reads a target and a rank, either of which may be empty.
func ParseGoal(target, rank string, prices Prices) (Goal, error) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(cmp.Or(strings.TrimSpace(target), "100"), "%"), 64)
	if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
		return Goal{}, memory.Invalid("target must be a percentage from 0 to 100, not %q", prose.Excerpt(target, 40))
	}
	if rank != "" && rank != "tokens" && rank != "money" {
		return Goal{}, memory.Invalid("rank must be tokens or money, not %q", prose.Excerpt(rank, 40))
	}
	return Goal{Target: percent, ByMoney: rank == "money", Prices: prices}, nil
}

// Spend is what the goal ranks by.
func (g Goal) Spend(r Result) float64 {
	if g.ByMoney {
		cost, _ := g.Prices.Cost(r.Bill)
		return cost
	}
	return float64(r.Tokens())
}

// Meets reports whether r keeps enough.
func (g Goal) Meets(r Result) bool { return float64(100*r.Kept) >= g.Target*float64(r.Probes)-1e-9 }

// Tuning is the results of a sweep, judged by a goal.
type Tuning struct {
	Goal
	// Results are in the order of the grid, which settles ties.
	Results []Result
	// FullHistory is the baseline, whether or not the grid has it.
	FullHistory Result
	// Current is the result of what the user runs today, or nil.
	Current *Result
}

// Ranked returns the results, the cheapest first, and of two as cheap the one that keeps more.
func (t Tuning) Ranked() []Result {
	return slices.SortedStableFunc(slices.Values(t.Results), func(a, b Result) int {
		return cmp.Or(cmp.Compare(t.Spend(a), t.Spend(b)), b.Kept-a.Kept)
	})
}

// Frontier returns the results that keep more than any cheaper one does, the cheapest first.
func (t Tuning) Frontier() (frontier []Result) {
	for _, r := range t.Ranked() {
		if len(frontier) == 0 || r.Kept > frontier[len(frontier)-1].Kept {
			frontier = append(frontier, r)
		}
	}
	return frontier
}

// Best is the cheapest result that meets the target, or nil.
func (t Tuning) Best() *Result {
	frontier := t.Frontier()
	if i := slices.IndexFunc(frontier, t.Meets); i >= 0 {
		return &frontier[i]
	}
	return nil
}

// BestOrFullest is Best or, if nothing meets the target, the cheapest result that keeps most. There must be a result.
func (t Tuning) BestOrFullest() Result {
	frontier := t.Frontier()
	return *cmp.Or(t.Best(), &frontier[len(frontier)-1])
}

// Aim completes "The cheapest that keeps…".
func (g Goal) Aim() string {
	if g.Target == 100 {
		return "every " + g.Noun()
	}
	return strconv.FormatFloat(g.Target, 'f', -1, 64) + "% of the " + g.Noun() + "s"
}

// Verdict sets the best result against full history, or says why there is none.
func (t Tuning) Verdict() string {
	best, full := t.Best(), t.FullHistory
	switch {
	case best == nil && !t.Meets(full):
		reason := "no message holds what the others expect"
		if full.Lost.Of(Forbidden) > 0 {
			reason = "it holds what is forbidden too"
		}
		return fmt.Sprintf("Not even full history keeps %s: it has %d of %d, because %s.", t.Aim(), full.Kept, full.Probes, reason)
	case best == nil:
		return fmt.Sprintf("None of these settings keeps %s. Full history does, for %s.", t.Aim(), t.Amount(full))
	case t.Meets(full) && t.Spend(full) == t.Spend(*best):
		return "Full history is the cheapest here: nothing else that was tried keeps as much for less."
	case t.Meets(full) && t.Spend(full) < t.Spend(*best):
		return fmt.Sprintf("Full history is cheaper still: %s, against %s.", t.Amount(full), t.Amount(*best))
	}
	return t.AgainstFullHistory(*best)
}

// Describe gives the figures of a result on a collection, in two lines.
func (g Goal) Describe(r Result) string {
	kept := prose.Number(r.Kept) + " of " + prose.Count(r.Probes, g.Noun()) + " kept"
	if lost := r.Lost.String(); lost != "" {
		kept += " (" + lost + ")"
	}
	spent := prose.Count(r.Tokens(), "token") + " in all"
	if spread := r.Spread; spread.Conversations > 1 {
		kept += fmt.Sprintf(", and %s of %s conversations lost nothing", prose.Number(spread.Whole), prose.Number(spread.Conversations))
		if spread.Unjudged > 0 {
			kept += " (" + prose.Number(spread.Unjudged) + " had nothing to lose)"
		}
		spent += fmt.Sprintf(", with a median of %s a conversation and a p95 of %s", prose.Number(spread.P50), prose.Number(spread.P95))
	}
	if cost, known := g.Prices.Cost(r.Bill); known {
		spent += fmt.Sprintf("; an estimated %s, with %d%% of the input cached", Money(cost), r.CachedPercent())
	}
	return kept + ".\n" + spent + "."
}

// NearMiss names what keeps nearly as much as the best for under half its spend, or is empty.
func (t Tuning) NearMiss() string {
	best := t.Best()
	for _, r := range slices.Backward(t.Frontier()) {
		if best != nil && 5*r.Kept >= 4*best.Kept && 2*t.Spend(r) < t.Spend(*best) {
			return fmt.Sprintf("If %d of %d will do, %s takes %s.", r.Kept, r.Probes, r.Settings.Label(), t.Amount(r))
		}
	}
	return ""
}

// AgainstFullHistory says how much more or less than the baseline a result spends.
func (t Tuning) AgainstFullHistory(r Result) string {
	return t.changeInSpend(t.FullHistory, r) + " than full history, which takes " + t.Amount(t.FullHistory) + "."
}

func (g Goal) changeInSpend(from, to Result) string {
	if g.ByMoney {
		return change(g.Spend(from), g.Spend(to), "cheaper", "dearer")
	}
	return change(g.Spend(from), g.Spend(to), "fewer tokens", "more tokens")
}

// AgainstCurrent says in one sentence what a result saves and loses, set against the user's own settings. Without those it is empty.
func (t Tuning) AgainstCurrent(r Result) string {
	now := t.Current
	if now == nil {
		return ""
	}
	if now.Settings == r.Settings {
		return "These are your current settings."
	}
	verb := "take"
	if t.ByMoney {
		verb = "are"
	}
	spend := verb + " " + strings.ToLower(t.changeInSpend(*now, r))
	kept := "keep as many " + t.Noun() + "s"
	if gained := r.Kept - now.Kept; gained > 0 {
		kept = "keep " + prose.Count(gained, "more "+t.Noun())
	} else if gained < 0 {
		kept = "lose " + prose.Count(-gained, "more "+t.Noun())
	}
	subject := "your current settings (" + now.Settings.Label() + ": "
	if now.Settings.IsRecorded() {
		subject = "your application as recorded ("
	}
	return fmt.Sprintf("Against %s%s kept for %s), these %s and %s.", subject, prose.Number(now.Kept), t.Amount(*now), spend, kept)
}

func change(from, to float64, less, more string) string {
	if to == from || from == 0 {
		return "No " + more
	}
	percent := 100 * math.Abs(to-from) / from
	text := prose.Number(int(percent)) + "% " // rounded down, so that nothing is ever 100% cheaper
	if percent < 1 {
		text = "Under 1% "
	}
	if to < from {
		return text + less
	}
	return text + more
}

// Amount words what a result spends.
func (g Goal) Amount(r Result) string {
	if g.ByMoney {
		return "an estimated " + Money(g.Spend(r))
	}
	return prose.Count(r.Tokens(), "token")
}

// FalseEconomy describes a result that sends fewer tokens than full history and yet costs more, for want of a prefix to cache:
// onShow, which may be nil, or else the first such result by tokens, starting with the frontier. It is empty if there is none.
func (t Tuning) FalseEconomy(onShow *Result) string {
	full := t.FullHistory
	fullCost, _ := t.Prices.Cost(full.Bill)
	byTokens := Tuning{Results: t.Results}
	candidates := slices.Concat(byTokens.Frontier(), byTokens.Ranked())
	if onShow != nil {
		candidates = slices.Insert(candidates, 0, *onShow)
	}
	for _, r := range candidates {
		if cost, _ := t.Prices.Cost(r.Bill); r.Tokens() < full.Tokens() && cost > fullCost && t.withoutCache(r) < t.withoutCache(full) {
			const description = "%s sends %s than full history and yet costs an estimated %s, against %s. " +
				"Its prompts %s, so a provider's cache serves %d%% of its input, and %d%% of full history's."
			reason := "are shorter or keep changing near their start"
			if !r.Settings.CacheRuleOf(r.Settings.Model).Takes(r.PeakPrompt) {
				reason = "are too short to be cached"
			}
			fewer := strings.ToLower(change(float64(full.Tokens()), float64(r.Tokens()), "fewer tokens", ""))
			return fmt.Sprintf(description,
				r.Settings.Label(), fewer, Money(cost), Money(fullCost), reason, r.CachedPercent(), full.CachedPercent())
		}
	}
	return ""
}

func (t Tuning) withoutCache(r Result) float64 {
	cost, _ := t.Prices.Cost(r.withoutCache())
	return cost
}

// CachedPercent is the share of the input that a provider's cache would serve.
func (b Bill) CachedPercent() int { return 100 * b.CachedTokens / max(1, b.InputTokens) }

// Caveat returns a warning if the built-in model writes the summary or notes under any of the settings, or else "".
func Caveat(all ...memory.Settings) string {
	for _, settings := range all {
		if memory.New(settings).WrittenByBuiltin() {
			return "Summaries and notes here are by the built-in model (rules, no LLM), and do not predict what a real model would keep."
		}
	}
	return ""
}

// ReplayCaveat says what no replay can know.
const ReplayCaveat = "The recorded replies stay fixed. A live model that lacked something might have asked again or gone another way."
