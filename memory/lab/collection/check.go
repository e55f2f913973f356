package collection

import (
	"encoding/json"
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
	// Baseline is an earlier check, or nil. The total may be Tolerance percent above that one's.
	Baseline  *Baseline
	Tolerance float64
}

// Baseline is what a later check needs of a CheckJSON.
type Baseline struct {
	TotalTokens *int    `json:"total_tokens"`
	Lost        *[]Loss `json:"lost"`
	// Conversations is 0 if the file does not say.
	Conversations int `json:"conversations"`
}

// ParseBaseline reads the output of check --json.
func ParseBaseline(text []byte) (*Baseline, error) {
	var b Baseline
	if err := memory.DescribeJSON(json.Unmarshal(text, &b)); err != nil {
		return nil, err
	}
	if b.TotalTokens == nil || b.Lost == nil {
		return nil, memory.InputError(`it lacks "total_tokens" or "lost", so it is not the output of memplay check --json`)
	}
	return &b, nil
}

// keys name a loss by its conversation's content and by its name, so that it is known again if either has stayed.
func (l Loss) keys() [2]string {
	at, _ := json.Marshal(l.At) // a number or null
	probe := fmt.Sprintf(" %s %q %q %d %q", at, l.Question, l.Expect, l.Evidence, l.Forbid)
	return [2]string{l.Digest + probe, l.Conversation + probe}
}

// markNew sets New on the losses that the baseline lacks, and counts them.
func (b *Baseline) markNew(lost [][]Loss) (marked int) {
	known := map[string]bool{}
	for _, loss := range *b.Lost {
		for _, key := range loss.keys() {
			known[key] = true
		}
	}
	for _, losses := range lost {
		for i, loss := range losses {
			if keys := loss.keys(); !known[keys[0]] && !known[keys[1]] {
				losses[i].New = true
				marked++
			}
		}
	}
	return marked
}

// Condition is one thing that a check requires.
type Condition struct {
	Name    string `json:"name"`
	Met     bool   `json:"met"`
	Finding string `json:"finding"`
	// Inconclusive is true if it is met only because nothing could be tested.
	Inconclusive bool `json:"inconclusive,omitempty"`
}

// Check is a result held to some limits.
type Check struct {
	ResultWithLosses
	Limits     Limits
	Survey     Survey
	Conditions []Condition
	// Asked is nil unless requests were sent again.
	Asked *Asked
}

// Check holds a result of the collection, and any answers, to the limits.
func (c *Collection) Check(j ResultWithLosses, asked *Asked, limits Limits) Check {
	check := Check{ResultWithLosses: j, Limits: limits, Survey: c.Survey, Asked: asked}
	require := func(name string, met bool, finding string) {
		check.Conditions = append(check.Conditions, Condition{Name: name, Met: met, Finding: finding})
	}
	require("target", limits.Meets(j.Result), fmt.Sprintf("%s of %s kept, and the target is %s",
		prose.Number(j.Kept), prose.Count(j.Probes, limits.Noun()), limits.Aim()))
	total := prose.Count(j.Tokens(), "token")
	if ceiling := limits.MaxTokens; ceiling.Set {
		require("max-tokens", j.Tokens() <= ceiling.Value, total+", and the ceiling is "+prose.Number(ceiling.Value))
	}
	if baseline := limits.Baseline; baseline != nil {
		newlyLost := baseline.markNew(j.Losses)
		require("baseline-losses", newlyLost == 0, prose.Count(newlyLost, limits.Noun())+" newly lost since the baseline")
		if now := j.Spread.Conversations; now < baseline.Conversations { // or the missing ones' tokens would hide a rise
			require("baseline-conversations", false, fmt.Sprintf("%s, and the baseline has %s; if you have removed some, save it again",
				prose.Count(now, "conversation"), prose.Number(baseline.Conversations)))
		}
		require("baseline-tokens", float64(100*j.Tokens()) <= (100+limits.Tolerance)*float64(*baseline.TotalTokens),
			fmt.Sprintf("%s, and the baseline has %s with a tolerance of %g%%", total, prose.Number(*baseline.TotalTokens), limits.Tolerance))
	}
	if asked != nil {
		check.Conditions = append(check.Conditions, asked.condition(limits.Goal))
	}
	if skipped := len(c.Survey.Skipped); skipped > 0 {
		require("readable", false, prose.Count(skipped, "conversation")+" could not be read")
	}
	return check
}

// Passed reports whether every condition is met.
func (c Check) Passed() bool {
	return !slices.ContainsFunc(c.Conditions, func(condition Condition) bool { return !condition.Met })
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
		Asked: c.Asked, Caveat: lab.ReplayCaveat,
	}
}
