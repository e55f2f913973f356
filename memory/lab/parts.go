package lab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// part is one of the things that some settings combine.
type part struct {
	label   string
	without memory.Settings
}

// partsOf takes each out in turn, by giving it its value at the start of a search. It returns nil unless there are several.
func partsOf(s, start memory.Settings) (parts []part) {
	if s.Preset != "" {
		return nil
	}
	fields := []*policy.Field{policy.StrategyField}
	for _, step := range policy.Steps {
		if step.Switch != nil {
			fields = append(fields, step.Switch)
		}
	}
	for _, f := range fields {
		if f.Get(s) == f.Get(start) {
			continue
		}
		without := search{start: start}.with(s, choice{{f, f.Get(start)}})
		kept := strings.Split(policy.Label(without), " · ")
		words := slices.DeleteFunc(strings.Split(policy.Label(s), " · "), func(word string) bool { return slices.Contains(kept, word) })
		parts = append(parts, part{label: strings.Join(words, " · "), without: without})
	}
	if len(parts) < 2 {
		return nil
	}
	return parts
}

// Contribution is what one part of the verdict's choice adds to the others.
type Contribution struct {
	Part string `json:"part"`
	// Share is what it takes off the spend, as a share of that of the current settings. Lost is how many facts it loses.
	Share float64 `json:"share_saved"`
	Lost  int     `json:"lost"`
}

// ContributionsCaveat goes with them.
const ContributionsCaveat = "Each is measured by taking that part out, so they need not add up."

// Contributions has one for each part, the largest first, or none if the choice has only one.
func (t Tuning) Contributions() (all []Contribution) {
	for _, p := range t.sweep.withoutParts {
		if sum := t.sums[p.without]; sum != nil {
			without, with := sum.Result(), t.Verdict.Choice
			share := (t.Spend(without) - t.Spend(with)) / t.Spend(t.Current)
			all = append(all, Contribution{Part: p.label, Share: share, Lost: without.Kept - with.Kept})
		}
	}
	slices.SortStableFunc(all, func(a, b Contribution) int { return cmp.Compare(b.Share, a.Share) })
	return all
}

// Change is as in "-7.0%".
func (c Contribution) Change() string { return fmt.Sprintf("%+.1f%%", -100*c.Share) }

// Losses is as in "loses 3 needs".
func (c Contribution) Losses(noun string) string {
	if c.Lost < 0 {
		return "keeps " + prose.Count(-c.Lost, "more "+noun)
	}
	if c.Lost == 0 {
		return "loses nothing"
	}
	return "loses " + prose.Count(c.Lost, noun)
}
