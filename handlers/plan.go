package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/internal/prices"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/views"
)

// planIn reads a plan from the query or the form.
func planIn(c echo.Context) (views.Plan, error) {
	values, err := form(c)
	if err == nil && values.Has("ticked") && !values.Has("strategies") {
		err = memory.InputError("tick at least one strategy")
	}
	return views.ParsePlan(values), err
}

// planned is a plan worked out.
type planned struct {
	sweep lab.Sweep
	goal  lab.Goal
	// unpriced names the models that keep it from ranking by money.
	unpriced []string
}

// workOut takes the plan's grid with its empty lists filled.
func workOut(plan views.Plan, suited lab.Grid, base memory.Settings, given lab.Prices) (p planned, err error) {
	if p.goal, err = lab.ParseGoal(plan.Target, plan.Rank, nil); err != nil {
		return p, err
	}
	all, err := suited.Settings(base)
	if err != nil {
		return p, err
	}
	p.sweep = lab.NewSweep(all, base)
	if strings.TrimSpace(plan.Current) != "" {
		current, err := lab.ParseSettings(plan.Current, base)
		if err != nil {
			return p, err
		}
		p.sweep.Current = &current
	}
	p.goal.Prices = prices.WithListed(given, lab.PricedModels(p.sweep.Needed()...))
	if p.goal.ByMoney {
		p.unpriced = p.goal.Prices.Missing(p.sweep.Needed()...)
		p.goal.ByMoney = p.unpriced == nil
	}
	return p, nil
}
