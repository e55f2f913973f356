package handlers

import (
	"github.com/labstack/echo/v4"

	"memplay/internal/experiment"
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

// workOut takes the plan's grid with its empty lists filled.
func workOut(plan views.Plan, suited lab.Grid, base memory.Settings, given lab.Prices, isWatched bool) (experiment.Planned, error) {
	asked := experiment.Plan{Grid: suited, Target: plan.Target, Rank: plan.Rank, Current: plan.Current, IsWatched: isWatched}
	return asked.WorkOut(base, given)
}
