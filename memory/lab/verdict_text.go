package lab

import (
	"fmt"
	"slices"
	"strings"

	"memplay/memory/cost"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Advice is a verdict in words.
type Advice struct {
	Do    string `json:"do"`
	Saves string `json:"saves"`
	Risks string `json:"risks"`
}

func (a Advice) String() string { return a.Do + " " + a.Saves + " " + a.Risks }

// Advice words the verdict.
func (t Tuning) Advice() Advice {
	v, now := t.Verdict, t.Current
	if v.Switch {
		return Advice{Do: "Switch to " + policy.Label(v.Choice.Settings) + ".", Saves: t.saving(), Risks: t.risksOfSwitching()}
	}
	keep := "Keep what you have"
	switch {
	case t.IsCurrentAssumed:
		keep += " (taken to be full history)"
	case !now.Settings.IsRecorded():
		keep += " (" + policy.Label(now.Settings) + ")"
	}
	if v.Best != nil && v.Best.Prompts != now.Prompts {
		do := fmt.Sprintf("%s only if you accept what it loses, and otherwise switch to %s to keep %s.", keep, policy.Label(v.Best.Settings), t.Aim())
		if now.Malformed > 0 {
			do = "Mend your command, or switch to " + policy.Label(v.Best.Settings) + "."
		}
		return Advice{
			Do: do,
			Saves: fmt.Sprintf("Those settings %s: %s for each 1,000 conversations, against %s%s.",
				t.changeInSpend(now, *v.Best), t.perThousand(t.Spend(*v.Best)), t.perThousand(t.Spend(now)), t.doubtOfHoldout()),
			Risks: t.risksOfStaying(),
		}
	}
	stays := fmt.Sprintf("You stay at %s for each 1,000 conversations, because %s.", t.perThousand(t.Spend(now)), t.whyNoSwitch())
	return Advice{Do: keep + ".", Saves: stays, Risks: t.risksOfStaying()}
}

// doubtOfHoldout is empty unless the holdout missed the target.
func (t Tuning) doubtOfHoldout() string {
	if h := t.Verdict.Holdout; h != nil && !t.Meets(h.Total) {
		return ", and may lose some too, since no choice held on conversations that it was not made on"
	}
	return ""
}

// SavingPerThousand is what the verdict takes off the spend of 1,000 conversations.
func (t Tuning) SavingPerThousand() float64 {
	return 1000 * (t.Spend(t.Current) - t.Spend(t.Verdict.Choice)) / float64(t.Conversations())
}

func (t Tuning) perThousand(spend float64) string {
	amount := t.amount(1000 * spend / float64(t.Conversations()))
	if t.ByMoney {
		return "an estimated " + amount
	}
	return amount
}

func (t Tuning) saving() string {
	now, then := t.Spend(t.Current), t.Spend(t.Verdict.Choice)
	text := fmt.Sprintf("That saves %s for each 1,000 conversations, which is %s of the %s for %s", t.perThousand(now-then),
		percentChange(now, then), t.amount(1000*now/float64(t.Conversations())), NameOf(t.Current.Settings))
	if t.Accuracy.IsKnown() && t.ByMoney {
		text += ", where we allow for an error of " + t.margin()
	}
	return text + "."
}

func (t Tuning) margin() string { return fmt.Sprintf("%.0f%%", 100*t.Verdict.Margin) }

func (t Tuning) risksOfSwitching() string {
	v := t.Verdict
	text := "It keeps " + t.keptOf(v.Choice)
	switch {
	case v.Holdout == nil && v.Choice.Prompts == t.FullHistory.Prompts:
	case v.Holdout == nil:
		text += ", but it was chosen on this one conversation and may lose some in others"
	case v.firstHoldout != nil && !t.Meets(v.firstHoldout.Total):
		text += fmt.Sprintf(". On conversations that they were not chosen on, the cheapest choices kept only %s, and safer ones like this kept %s",
			prose.Number(v.firstHoldout.Total.Kept), prose.Number(v.Holdout.Total.Kept))
	default:
		text += ", and choices made on half of the conversations kept " + prose.Number(v.Holdout.Total.Kept) + " on the other half"
	}
	if refetch := t.RefetchNote(v.Choice); refetch != "" {
		text += ". " + strings.ToUpper(refetch[:1]) + refetch[1:]
	}
	if policy.Results.Get(v.Choice.Settings) == policy.ResultsTable {
		text += ". A table holds every value, but is untested on your model until --ask has tried it"
	}
	if now, then := t.Prices.Cost(t.Current.Bill), t.Prices.Cost(v.Choice.Bill); then > now { // it was ranked by tokens
		text += ". In money it costs " + percentChange(now, then) + " more"
	}
	// An agent that works on free text takes much from its history that is no id or name.
	if requests := t.FullHistory.Calls; t.OfNeeds && v.Choice.Probes < requests/10 {
		text += fmt.Sprintf(". So few needs in %s say little about what else would be lost", prose.Count(requests, "request"))
	}
	if policy.WrittenByBuiltin(policy.New(v.Choice.Settings)) {
		text += ". A real model's summaries or notes may keep less than the built-in model's"
	}
	return text + "."
}

// RefetchNote is a clause on what a result's losses would cost to make good, or is empty if it has none.
func (t Tuning) RefetchNote(r Result) string {
	now, refetch := t.Prices.Cost(t.Current.Bill), t.Prices.Cost(r.Refetch)
	if refetch == 0 {
		return ""
	}
	left := "which leaves no saving"
	if then := t.Prices.Cost(r.Bill) + refetch; then < now {
		left = "which leaves a saving of " + percentChange(now, then)
	}
	return fmt.Sprintf("fetching the lost ones again would cost about %s for each 1,000 conversations, %s", cost.Money(1000*refetch/float64(t.Conversations())), left)
}

// whyNoSwitch says what is wrong with the cheapest result that meets the target.
func (t Tuning) whyNoSwitch() string {
	others := slices.DeleteFunc(t.Ranked(), func(r Result) bool { return r.Prompts == t.Current.Prompts || !t.Meets(r) })
	if len(others) == 0 {
		return "nothing that sends other prompts keeps " + t.Aim()
	}
	cheapest, now := others[0], t.Spend(t.Current)
	if i := slices.IndexFunc(others, func(r Result) bool { return !hasFault(r) }); i >= 0 && (t.Spend(others[i]) < now || t.Spend(cheapest) >= now) {
		cheapest = others[i]
	}
	subject := fmt.Sprintf("the cheapest other settings that keep %s (%s) ", t.Aim(), policy.Label(cheapest.Settings))
	change, failed := t.changeInSpend(t.Current, cheapest), t.Verdict.firstHoldout
	switch {
	case t.Spend(cheapest) >= now:
		return subject + change
	case hasFault(cheapest):
		return subject + cheapest.Fault()
	case t.Spend(cheapest) >= (1-t.Verdict.Margin)*now:
		return subject + change + ", which is within our error of " + t.margin()
	case t.SpendWithRefetch(cheapest) >= (1-t.Verdict.Margin)*t.SpendWithRefetch(t.Current):
		return subject + change + ", but " + t.RefetchNote(cheapest)
	case failed != nil && !t.Meets(failed.Total):
		return subject + change + ", but the cheapest choices on half of the conversations kept only " + t.keptOf(failed.Total) +
			" on the other half, and safer ones saved too little"
	}
	return subject + change + ", but a choice made on half of the conversations did not save that on the other half"
}

func (t Tuning) risksOfStaying() string {
	now := t.Current
	var faults []string
	if !t.Meets(now) {
		faults = append(faults, "miss the target with "+t.keptOf(now)+t.whyNotEvenFullHistory())
	}
	if hasFault(now) {
		faults = append(faults, now.Fault())
	}
	if faults == nil {
		return "It risks nothing new, and keeps " + t.keptOf(now) + "."
	}
	return "Your settings " + strings.Join(faults, " and ") + "."
}

func (t Tuning) whyNotEvenFullHistory() string {
	switch full := t.FullHistory; {
	case t.Meets(full):
		return ""
	case full.Lost.Of(Forbidden) > 0:
		return " (not even full history meets it, since it holds what is forbidden too)"
	case full.Lost.Of(Cause(policy.InEarlierChat)) > 0:
		return " (not even full history meets it, since it sends nothing of earlier chats)"
	}
	return " (not even full history meets it, since no message holds what the others expect)"
}
