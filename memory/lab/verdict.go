package lab

import (
	"cmp"
	"slices"
	"strconv"

	"memplay/memory"
	"memplay/memory/policy"
)

// Verdict is what a sweep tells its user to do.
type Verdict struct {
	// Switch is true if Choice is to be run in place of the current settings. Otherwise Choice is those.
	Switch bool
	Choice Result
	// Best is the cheapest that can be relied on to meet the target, or nil. It is Choice, or sends the same prompts,
	// unless the current settings miss the target and all that meets it costs more.
	Best *Result
	// Margin is the share of the current spend that a saving must exceed.
	Margin float64
	// Holdout is that of the choices which passed, or else of the first that failed. It is nil for one conversation.
	Holdout *Holdout
	// firstHoldout is that of the cheapest choices, if they failed it and safer ones were tried.
	firstHoldout *Holdout
}

// Holdout is what tuning is worth on conversations that it has not seen. The best of many settings owes something to luck,
// so settings are chosen on each half of the conversations and scored on the other.
type Holdout struct {
	// Folds have the settings that were chosen on each half, with their result on the other.
	Folds [2]Result
	// Total sums the folds, and so covers each conversation once. It has no settings.
	Total Result
}

// leastMargin stands for the errors that no recording measures, and for all of them where there is no usage.
const leastMargin = 0.02

func (t Tuning) decide() Verdict {
	v := Verdict{Choice: t.Current}
	if t.ByMoney {
		v.Margin = max(leastMargin, t.Accuracy.Error)
	}
	saves := func(current, r Result) bool {
		return t.Spend(r) < (1-v.Margin)*t.Spend(current) && t.SpendWithRefetch(r) < (1-v.Margin)*t.SpendWithRefetch(current)
	}
	choice, holdout, first := t.choose(saves)
	v.Holdout, v.firstHoldout = holdout, first
	switch {
	case choice != nil:
		v.Switch, v.Choice, v.Best = true, *choice, choice
		return v
	case !slices.ContainsFunc(t.Results, t.Meets):
	case t.Meets(t.Current) && !hasFault(t.Current):
		v.Best = &t.Current
		if i := slices.IndexFunc(t.Results, func(r Result) bool { return r.Prompts == t.Current.Prompts }); i >= 0 && !t.Current.Settings.IsVerbatim() {
			v.Best = &t.Results[i]
		}
	default:
		atAnyCost := func(_, _ Result) bool { return true }
		v.Best, v.Holdout, first = t.choose(atAnyCost)
		if ladder := t.ladderOf(t.candidates(onAll, atAnyCost)); v.Best == nil && len(ladder) > 0 {
			v.Best = &ladder[len(ladder)-1] // none held on both halves, so this is the safest
		} else if v.Best != nil && saves(t.Current, *v.Best) { // it need not save on each half, since it also keeps more
			v.Switch, v.Choice = true, *v.Best
		}
	}
	if v.Holdout == nil && t.Conversations() > 1 {
		v.Holdout = cmp.Or(first, t.holdoutOf([2]Result{t.Current, t.Current}))
	}
	return v
}

// choose returns the cheapest result that meets the target, is worth a switch, and can be expected to be so on new conversations.
// For that, each half makes its own choice and is scored on the other. While that fails, a half at fault takes its next safer choice,
// and the final one is no less safe than theirs. The choice is nil if there is none, and so then is its holdout.
// firstFailed is the holdout of the halves' cheapest choices, if that failed.
func (t Tuning) choose(isWorthIt func(current, r Result) bool) (choice *Result, holdout, firstFailed *Holdout) {
	candidates := t.candidates(onAll, isWorthIt)
	if len(candidates) == 0 {
		return nil, nil, nil
	}
	if t.Conversations() == 1 {
		return &candidates[0], nil, nil
	}
	var ladders [2][]Result
	for half := range ladders {
		onHalf := t.candidates(func(r Result) Result { return t.sums[r.Settings].half(half) }, isWorthIt)
		ladders[half] = t.ladderOf(slices.DeleteFunc(onHalf, func(r Result) bool { return t.reach.closedTo[half][r.Settings] }))
		if len(ladders[half]) == 0 {
			return nil, nil, nil
		}
	}
	for isLeft := true; isLeft; isLeft = t.stepToSafer(&ladders, holdout, isWorthIt) {
		chosen := [2]Result{ladders[0][0], ladders[1][0]}
		holdout = t.holdoutOf(chosen)
		if !t.Meets(holdout.Total) || !isWorthIt(t.Current, holdout.Total) {
			firstFailed = cmp.Or(firstFailed, holdout)
			continue
		}
		if firstFailed == nil {
			return &candidates[0], holdout, nil
		}
		if i := slices.IndexFunc(candidates, func(r Result) bool { return t.isAsSafeAs(r, chosen) }); i >= 0 {
			return &candidates[i], holdout, firstFailed
		}
	}
	return nil, nil, firstFailed
}

// isAsSafeAs compares a result with the halves' choices, as those were on their own halves. If they lost some needs there, it is held
// to as few. If they lost none, needs cannot tell safe from lucky, so it must send as much as either does.
func (t Tuning) isAsSafeAs(r Result, chosen [2]Result) bool {
	if kept := chosen[0].Kept + chosen[1].Kept; kept < r.Probes {
		return r.Kept >= kept
	}
	return r.Tokens() >= max(t.tokensInAll(chosen[0]), t.tokensInAll(chosen[1]))
}

// stepToSafer takes the first choice off each ladder whose fold fails in the way that the holdout does, or off both if neither does.
// It returns false if none of them has another.
func (t Tuning) stepToSafer(ladders *[2][]Result, h *Holdout, isWorthIt func(current, r Result) bool) (hasStepped bool) {
	var fails [2]bool
	for half, fold := range h.Folds {
		fails[half] = !t.Meets(fold)
		if t.Meets(h.Total) {
			fails[half] = !isWorthIt(t.sums[t.Current.Settings].half(1-half), fold)
		}
		fails[half] = fails[half] && len(ladders[half]) > 1
	}
	for half, ladder := range ladders {
		if len(ladder) > 1 && (fails[half] || !fails[1-half]) {
			ladders[half], hasStepped = ladder[1:], true
		}
	}
	return hasStepped
}

func onAll(r Result) Result { return r }

// candidates are the results that have no fault and that, on some part of the conversations, meet the target and are worth a switch.
// They are given as on that part, the cheapest first.
func (t Tuning) candidates(onPart func(Result) Result, isWorthIt func(current, r Result) bool) (found []Result) {
	current := onPart(t.Current)
	for _, whole := range t.Results {
		if r := onPart(whole); !hasFault(whole) && t.Meets(r) && isWorthIt(current, r) {
			found = append(found, r)
		}
	}
	return rankBy(t.spendToChooseBy, found)
}

// ladderOf takes ranked results. It starts with the cheapest, and each next is the cheapest that sends more and keeps no less.
// Those that differ from the first only in their numbers come before any other, since a small step is less likely to be luck.
func (t Tuning) ladderOf(ranked []Result) (ladder []Result) {
	isOtherKind := func(r Result) bool { return withoutNumbers(r.Settings) != withoutNumbers(ranked[0].Settings) }
	for _, r := range slices.Concat(slices.DeleteFunc(slices.Clone(ranked), isOtherKind), ranked) {
		if last := len(ladder) - 1; last < 0 || t.tokensInAll(r) > t.tokensInAll(ladder[last]) && r.Kept >= ladder[last].Kept {
			ladder = append(ladder, r)
		}
	}
	return ladder
}

// withoutNumbers keeps of each only whether it is 0.
func withoutNumbers(s memory.Settings) memory.Settings {
	for _, f := range Sweepable {
		if f.Control == policy.Whole && f.Get(s) != "" && f.Number(&s) > 0 {
			_ = f.Set(&s, strconv.Itoa(f.Max)) // that is in its range
		}
	}
	return s
}

// tokensInAll is what a result's settings send in all the conversations. A half may be too short to tell a limit from a higher one.
func (t Tuning) tokensInAll(r Result) int {
	halves := &t.sums[r.Settings].halves
	return halves[0].Tokens() + halves[1].Tokens()
}

// holdoutOf takes what was chosen on each half.
func (t Tuning) holdoutOf(chosen [2]Result) *Holdout {
	h := &Holdout{}
	var scores []score
	for half, r := range chosen {
		sum, other := t.sums[r.Settings], 1-half
		h.Folds[half] = sum.half(other)
		h.Total.Add(h.Folds[half])
		scores = append(scores, sum.scoresOf(other)...)
	}
	h.Total.Spread = spreadOf(scores)
	return h
}
