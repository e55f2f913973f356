package collection

import (
	"context"
	"fmt"

	"memplay/memory/lab"
)

// Report is what a sweep or a check comes to, for someone who is to approve a change.
type Report struct {
	lab.Tuning
	// Check is nil for a sweep, whose verdict then stands.
	Check *Check
	// Chosen is the result of the settings that were checked, or that the verdict names.
	Chosen lab.Result
	Survey Survey
	// Losses and Faults have a line for each of Chosen's. Losses that a baseline lacks come first, and lines that are alike are one.
	Losses, Faults []string
	// Asked is nil unless requests were sent again.
	Asked *Asked
	// ShowsValues is false unless the report may quote the conversations.
	ShowsValues bool
}

// ReportOnSweep takes one that has results.
func (c *Collection) ReportOnSweep(ctx context.Context, t lab.Tuning, showsValues bool) (Report, error) {
	chosen, err := c.Judge(ctx, t.Verdict.Choice.Settings)
	return c.report(t, chosen, showsValues), err
}

// ReportOnCheck sets the settings that were checked beside full history and what was recorded.
func (c *Collection) ReportOnCheck(ctx context.Context, check Check, showsValues bool) (Report, error) {
	goal := check.Limits.Goal
	goal.ByMoney = true
	sweep := lab.SweepOfOne(check.Settings, goal, c.Survey.Traffic().HasRecordings)
	var finished FinishedReplays
	_, err := c.Tune(ctx, sweep, &finished, func(int) bool { return true }) // the check has made every call
	r := c.report(finished.Tuning(sweep), check.ResultWithLosses, showsValues)
	r.Check, r.Asked = &check, check.Asked
	return r, err
}

func (c *Collection) report(t lab.Tuning, chosen ResultWithLosses, showsValues bool) Report {
	r := Report{Tuning: t, Chosen: chosen.Result, Survey: c.Survey, ShowsValues: showsValues}
	var newlyLost, lost []string
	for position, listed := range c.Survey.Listed {
		name := listed.Name
		if c.billOf != nil && !showsValues { // a stored one may be named after its first message
			name = fmt.Sprint("Conversation ", position+1)
		}
		for _, loss := range chosen.Losses[position] {
			line := loss.Masked(name)
			if showsValues {
				line = loss.String()
			}
			if loss.New {
				newlyLost = append(newlyLost, line)
			} else {
				lost = append(lost, line)
			}
		}
		for _, fault := range chosen.FaultsIn(position) {
			fault.Conversation = name
			r.Faults = append(r.Faults, fault.String())
		}
	}
	r.Losses = withRunsCounted(append(newlyLost, lost...))
	return r
}

func withRunsCounted(lines []string) (counted []string) {
	for len(lines) > 0 {
		line, times := lines[0], 1
		for times < len(lines) && lines[times] == line {
			times++
		}
		if times > 1 {
			line += fmt.Sprintf(", %d times", times)
		}
		counted, lines = append(counted, line), lines[times:]
	}
	return counted
}
