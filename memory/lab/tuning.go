package lab

import (
	"cmp"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Tuning is the results of a sweep, as far as it has come, with the verdict on them.
type Tuning struct {
	Goal
	// Results are in the order of the grid, which settles ties. There are none until FullHistory is in.
	Results     []Result
	FullHistory Result
	// Current is the result of what the user runs today. Until that is in, full history stands for it.
	Current          Result
	IsCurrentAssumed bool
	Accuracy         cost.Accuracy
	Verdict          Verdict

	sums  map[memory.Settings]*ResultSum
	sweep Sweep
	// reach is that of the search behind Results.
	reach reach
}

// Tuning judges the sums that are complete.
func (s Sweep) Tuning(sums map[memory.Settings]*ResultSum) Tuning { return s.Grown(sums).tuning(sums) }

func (s Sweep) tuning(sums map[memory.Settings]*ResultSum) Tuning {
	t := Tuning{Goal: s.Goal, sums: sums, sweep: s, reach: s.reach}
	full := sums[s.FullHistory]
	if full == nil {
		return t
	}
	t.FullHistory, t.Current = full.Result(), cmp.Or(sums[s.Current], full).Result()
	t.IsCurrentAssumed = s.IsCurrentAssumed || sums[s.Current] == nil
	t.Accuracy = full.Accuracy(t.Prices)
	for _, settings := range s.All {
		if sum := sums[settings]; sum != nil {
			t.Results = append(t.Results, sum.Result())
		}
	}
	if len(t.Results) > 0 {
		t.Verdict = t.decide()
	}
	return t
}

// FreeNotice is what to say if IsFree is true.
const FreeNotice = "The model costs nothing, so this ranks by tokens."

// Conversations is how many there are.
func (t Tuning) Conversations() int { return t.FullHistory.Spread.Conversations }

// Shortfalls lists the conversations that lost something under one of the results, those that lost most first.
func (t Tuning) Shortfalls(r Result) []Shortfall { return t.sums[r.Settings].shortfalls() }

// Ranked returns the results, the cheapest first, and of two as cheap the one that keeps more.
func (t Tuning) Ranked() []Result { return t.rank(t.Results) }

func (g Goal) rank(results []Result) []Result { return rankBy(g.Spend, results) }

func rankBy(spend func(Result) float64, results []Result) []Result {
	spends := make([]float64, len(results))
	order := make([]int, len(results))
	for i, r := range results {
		spends[i], order[i] = spend(r), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(spends[a], spends[b]), results[b].Kept-results[a].Kept) })
	ranked := make([]Result, len(results))
	for i, at := range order {
		ranked[i] = results[at]
	}
	return ranked
}

// Frontier returns the results that keep more than any cheaper one does, the cheapest first.
// The user's own command competes too, although no sweep lists it.
func (t Tuning) Frontier() []Result {
	if t.Current.Settings.IsCommand() {
		t.Results = append(slices.Clip(t.Results), t.Current)
	}
	return frontierOf(t.Ranked())
}

func frontierOf(ranked []Result) (frontier []Result) {
	for _, r := range ranked {
		if len(frontier) == 0 || r.Kept > frontier[len(frontier)-1].Kept {
			frontier = append(frontier, r)
		}
	}
	return frontier
}

// In reports whether one of the results has r's settings.
func (r Result) In(results []Result) bool {
	return slices.ContainsFunc(results, func(other Result) bool { return other.Settings == r.Settings })
}

func hasFault(r Result) bool { return r.Fault() != "" }

// Row stands for all the results that send the same prompts.
type Row struct {
	Result
	// Alike has the settings of the others.
	Alike []memory.Settings
}

// UsualRows is how many a table has unless more are asked for.
const UsualRows = 10

// Rows returns at most so many, or with 0 all, the cheapest first. It also returns how many there are in all.
// It chooses the current settings, the verdict and full history, then those without a fault that keep most for what they spend.
func (t Tuning) Rows(most int) (rows []Row, all int) {
	sound := slices.DeleteFunc(t.Ranked(), hasFault)
	frontier := frontierOf(sound)
	slices.Reverse(frontier)
	slices.SortStableFunc(sound, func(a, b Result) int { return b.Kept - a.Kept })

	var chosen []Result
	alike := map[uint64][]memory.Settings{}
	for _, r := range slices.Concat([]Result{t.Current, t.Verdict.Choice, t.FullHistory}, frontier, sound, t.Ranked()) {
		if alike[r.Prompts] == nil {
			chosen = append(chosen, r)
		}
		if !slices.Contains(alike[r.Prompts], r.Settings) {
			alike[r.Prompts] = append(alike[r.Prompts], r.Settings)
		}
	}
	for _, r := range t.rank(chosen[:min(len(chosen), cmp.Or(most, len(chosen)))]) {
		rows = append(rows, Row{Result: r, Alike: alike[r.Prompts][1:]})
	}
	return rows, len(chosen)
}

// Tags says what is notable about a row.
func (t Tuning) Tags(row Row) (tags []string) {
	switch row.Settings {
	case t.Current.Settings:
		tags = append(tags, "now")
	case t.Verdict.Choice.Settings:
		tags = append(tags, "recommended")
	}
	if fault := row.ShortFault(); fault != "" {
		tags = append(tags, fault)
	}
	if len(row.Alike) > 0 {
		tags = append(tags, prose.Number(len(row.Alike))+" more alike")
	}
	return tags
}

// Change is how a result's spend differs from that of the current settings, as in "-7%".
func (t Tuning) Change(r Result) string {
	now := t.Spend(t.Current)
	if r.Prompts == t.Current.Prompts || now == 0 {
		return "0%"
	}
	percent := 100 * (t.Spend(r) - now) / now
	if percent > -10 && percent < 10 {
		return fmt.Sprintf("%+.1f%%", percent)
	}
	return fmt.Sprintf("%+.0f%%", percent)
}

// AgainstCurrent says what a result saves and loses, set against the user's own settings.
func (t Tuning) AgainstCurrent(r Result) string {
	kept := "keep as many " + t.Noun() + "s"
	switch gained := r.Kept - t.Current.Kept; {
	case r.Prompts == t.Current.Prompts:
		return "These settings send the same prompts as " + NameOf(t.Current.Settings) + "."
	case gained > 0:
		kept = "keep " + prose.Count(gained, "more "+t.Noun())
	case gained < 0:
		kept = "lose " + prose.Count(-gained, "more "+t.Noun())
	}
	return fmt.Sprintf("Against %s, these settings %s and %s.", NameOf(t.Current.Settings), t.changeInSpend(t.Current, r), kept)
}

// Unjudged says how many conversations have no probe, or is empty if all have.
func (t Tuning) Unjudged() string {
	if spread := t.FullHistory.Spread; spread.Unjudged > 0 {
		return fmt.Sprintf("Of the %s, %s had nothing to lose.", prose.Count(spread.Conversations, "conversation"), prose.Number(spread.Unjudged))
	}
	return ""
}

// NearMiss names what keeps nearly as much as the verdict's choice for under half its spend, or all but 1% of it for clearly less. It may be empty.
func (t Tuning) NearMiss() string {
	choice := t.Verdict.Choice
	for _, r := range slices.Backward(frontierOf(slices.DeleteFunc(t.Ranked(), hasFault))) {
		isMuchCheaper := 5*r.Kept >= 4*choice.Kept && 2*t.Spend(r) < t.Spend(choice)
		isNearlyWhole := t.Target == 100 && 100*r.Kept >= 99*choice.Kept && t.SpendWithRefetch(r) < 0.95*t.SpendWithRefetch(choice)
		if r.Kept < choice.Kept && (isMuchCheaper || isNearlyWhole) {
			return fmt.Sprintf("If %s will do, %s would %s than that.", t.keptOf(r), policy.Label(r.Settings), t.changeInSpend(choice, r))
		}
	}
	return ""
}

// FalseEconomy describes the result that looks best by its tokens, if it costs more than the current settings.
func (t Tuning) FalseEconomy() string {
	byTokens := t.Goal
	byTokens.ByMoney = false
	tempting := slices.DeleteFunc(byTokens.rank(t.Results), func(r Result) bool { return hasFault(r) || !t.Meets(r) })
	return FalseEconomy(t.Prices, t.Current, tempting[:min(1, len(tempting))]...)
}

// CostNotes say how the cost of a result was arrived at, and how far it can be trusted.
func CostNotes(r Result, prices cost.Prices, accuracy cost.Accuracy) []string {
	if !accuracy.IsKnown() {
		return append(PriceNotes(r, prices), UncalibratedCaveat)
	}
	return append(accuracy.Sentences(), PriceNotes(r, prices)...)
}
