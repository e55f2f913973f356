package experiment

import (
	"strings"

	"memplay/internal/prices"
	"memplay/memory"
	"memplay/memory/lab"
)

// Plan is a sweep as a person asks for it, on a page or with flags.
type Plan struct {
	// Grid has its empty lists filled.
	Grid lab.Grid
	// Target, Rank and Current are as they were typed, and may be empty.
	Target, Rank, Current string
	// IsWatched makes what was recorded the current settings, unless others were typed.
	IsWatched bool
}

// Planned is a plan worked out.
type Planned struct {
	Sweep lab.Sweep
	Goal  lab.Goal
	// Unpriced names the models that keep it from ranking by money as was asked. The goal then ranks by tokens.
	Unpriced []string
}

// WorkOut takes the settings that are not swept, and the prices that the person has given.
func (plan Plan) WorkOut(base memory.Settings, given lab.Prices) (p Planned, err error) {
	if p.Goal, err = lab.ParseGoal(plan.Target, plan.Rank, nil); err != nil {
		return p, err
	}
	all, err := plan.Grid.Settings(base)
	if err != nil {
		return p, err
	}
	p.Sweep = lab.NewSweep(all, base)
	if strings.TrimSpace(plan.Current) != "" {
		current, err := lab.ParseSettings(plan.Current, base)
		if err != nil {
			return p, err
		}
		p.Sweep.Current = &current
	} else if plan.IsWatched {
		p.Sweep.Current = new(base.Recorded())
	}
	p.Goal.Prices = prices.WithListed(given, lab.PricedModels(p.Sweep.Needed()...))
	if p.Goal.ByMoney {
		p.Unpriced = p.Goal.Prices.Missing(p.Sweep.Needed()...)
		p.Goal.ByMoney = p.Unpriced == nil
	}
	return p, nil
}
