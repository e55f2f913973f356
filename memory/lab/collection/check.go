package collection

import (
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
)

// Limits are what a check holds settings to.
type Limits struct {
	// Goal has the target and the prices.
	lab.Goal
	// MaxTokens is the ceiling of the total, if it is set.
	MaxTokens memory.Optional[int]
	// MaxCost is that of the estimate, in dollars.
	MaxCost memory.Optional[float64]
	// Baseline is an earlier check, or nil. Tokens and money may be Tolerance percent above that one's.
	Baseline  *Baseline
	Tolerance float64
	// ByRates is true if the baseline is of other conversations.
	ByRates bool
}

// Condition is one thing that a check requires.
type Condition struct {
	Name    string `json:"name"`
	Met     bool   `json:"met"`
	Finding string `json:"finding"`
	// Inconclusive is true if it could not be tested.
	Inconclusive bool `json:"inconclusive,omitempty"`
}

// Mark is a word for how it came out.
func (c Condition) Mark() string {
	switch {
	case !c.Met:
		return "FAIL"
	case c.Inconclusive:
		return "?"
	}
	return "ok"
}

// Check is a result held to some limits.
type Check struct {
	ResultWithLosses
	Limits     Limits
	Survey     Survey
	Conditions []Condition
	// Asked is nil unless requests were sent again.
	Asked *Asked
	// Rates is nil unless the limits are by rates.
	Rates []Rate
}

// Check holds a result of the collection, and any answers, to the limits.
func (c *Collection) Check(j ResultWithLosses, asked *Asked, limits Limits) Check {
	check := Check{ResultWithLosses: j, Limits: limits, Survey: c.Survey, Asked: asked}
	check.require("target", limits.Meets(j.Result), fmt.Sprintf("%s of %s kept, and the target is %s",
		prose.Number(j.Kept), prose.Count(j.Probes, limits.Noun()), limits.Aim()))
	check.requireNoFaults()
	if ceiling := limits.MaxTokens; ceiling.Set {
		check.require("max-tokens", j.Tokens() <= ceiling.Value, prose.Count(j.Tokens(), "token")+", and the ceiling is "+prose.Number(ceiling.Value))
	}
	if ceiling, total := limits.MaxCost, limits.Prices.Cost(j.Bill); ceiling.Set {
		check.require("max-cost", total <= ceiling.Value, "an estimated "+cost.Money(total)+", and the ceiling is "+cost.Money(ceiling.Value))
	}
	switch {
	case limits.ByRates:
		check.holdToRates()
	case limits.Baseline != nil:
		check.holdToBaseline()
	}
	if asked != nil {
		check.Conditions = append(check.Conditions, asked.condition(limits.Goal))
	}
	if skipped := len(c.Survey.Skipped); skipped > 0 {
		check.require("readable", false, prose.Count(skipped, "conversation")+" could not be read")
	}
	return check
}

func (c *Check) require(name string, met bool, finding string) {
	c.Conditions = append(c.Conditions, Condition{Name: name, Met: met, Finding: finding})
}

// requireNoFaults adds a condition for each kind of fault that there is, which names its first request.
func (c *Check) requireNoFaults() {
	all := slices.Concat(c.Faults...)
	for _, kind := range []lab.FaultKind{lab.Unpaired, lab.ToolMissing, lab.TaskLost, lab.OverContext} {
		faults := slices.DeleteFunc(slices.Clone(all), func(f Fault) bool { return f.Kind != kind })
		if len(faults) == 1 {
			c.require(string(kind), false, faults[0].String())
		} else if len(faults) > 1 {
			c.require(string(kind), false, faults[0].String()+" (and "+prose.Number(len(faults)-1)+" more like it)")
		}
	}
	if slices.ContainsFunc(all, isOfInstructions) && c.Asked == nil {
		const finding = "the instructions differ from the recording's, and needs cannot judge that; --ask can"
		c.Conditions = append(c.Conditions, Condition{Name: "instructions", Met: true, Inconclusive: true, Finding: finding})
	}
}

func isOfInstructions(f Fault) bool { return f.Kind == lab.OtherInstructions }

// FaultsIn lists those that fail the conversation at a position.
func (r ResultWithLosses) FaultsIn(position int) []Fault {
	return slices.DeleteFunc(slices.Clone(r.Faults[position]), isOfInstructions)
}

// Passed reports whether every condition is met.
func (c Check) Passed() bool {
	return !slices.ContainsFunc(c.Conditions, func(condition Condition) bool { return !condition.Met })
}

// Outcome is "passed" or "failed".
func (c Check) Outcome() string {
	if c.Passed() {
		return "passed"
	}
	return "failed"
}

// CheckJSON is the output of check --json.
type CheckJSON struct {
	Passed      bool             `json:"passed"`
	Settings    *memory.Settings `json:"settings"`
	Kept        int              `json:"kept"`
	Probes      int              `json:"probes"`
	TotalTokens int              `json:"total_tokens"`
	cost.JSON
	Recorded *cost.RecordedJSON `json:"recorded,omitempty"`
	*lab.Spread
	Conditions []Condition `json:"conditions"`
	Lost       []Loss      `json:"lost"`
	Faults     []Fault     `json:"faults"`
	Rates      []Rate      `json:"rates,omitempty"`
	Skipped    []Skipped   `json:"skipped"`
	Asked      *Asked      `json:"ask,omitempty"`
	Caveat     string      `json:"caveat"`
}

// JSON reports the check.
func (c Check) JSON() CheckJSON {
	r := c.Limits.Report(c.Result)
	return CheckJSON{
		Passed: c.Passed(), Settings: r.Settings, Kept: r.Kept, Probes: r.Probes, TotalTokens: r.TotalTokens, Spread: r.Spread,
		JSON: r.JSON, Recorded: c.Accuracy.JSON(),
		Conditions: c.Conditions, Lost: append([]Loss{}, slices.Concat(c.Losses...)...), Skipped: append([]Skipped{}, c.Survey.Skipped...),
		Faults: slices.DeleteFunc(append([]Fault{}, slices.Concat(c.Faults...)...), isOfInstructions), Rates: c.Rates,
		Asked: c.Asked, Caveat: lab.ReplayCaveat,
	}
}
