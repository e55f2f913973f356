package views

import (
	"fmt"
	"net/url"
	"strings"

	"memplay/internal/collection"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// CollectionURL is the address of a collection's page.
func CollectionURL(id string) string { return "/collections/" + url.PathEscape(id) }

// CollectionTuner is a sweep of a collection, as far as it has come.
type CollectionTuner struct {
	*collection.Stored
	Bar  Bar
	Plan Plan
	// Base has every setting that is not swept.
	Base  memory.Settings
	Goal  lab.Goal
	Sweep lab.Sweep
	// Tuning is what the sweep has found so far.
	Tuning collection.Tuning
	// Unpriced names the models that keep it from ranking by money.
	Unpriced []string
	// Calls is how many calls to real models wait for the user to confirm them.
	Calls int
}

func (t CollectionTuner) title() string { return "Tune: " + t.Head.Title }

func (t CollectionTuner) page() sweepPage {
	return sweepPage{
		path: CollectionURL(t.Head.ID), plan: t.Plan, goal: t.Goal, sweep: t.Sweep,
		suited: t.Suited(t.Plan.Grid, t.Base), base: t.Base, usesTools: true, isDone: len(t.Findings.Left(t.Sweep)) == 0,
	}
}

func (t CollectionTuner) origin() string {
	if t.IsWatched() {
		return "Calls that have come since this page was first opened are left out."
	}
	return t.Survey.Description()
}

// judgedBy says what the probes are.
func (t CollectionTuner) judgedBy() string {
	switch {
	case t.Suggests():
		return collection.SuggestedNotice
	case t.OfNeeds():
		return "A need is a value that the assistant used and that only an earlier message could have supplied. It counts at that request."
	}
	text := "Each conversation is judged by its own probes, or else by the values that its assistant took from earlier messages."
	if passedOver := t.Survey.NeedsPassedOver; passedOver > 0 {
		text += " In those with probes, that leaves out " + count(passedOver, "such value") + "."
	}
	return text
}

func (t CollectionTuner) otherSettingsNote() string {
	note := "The summariser is " + model.Label(memory.New(t.Base).Settings.Summarizer) + "."
	if t.Spent.Calls > 0 {
		note += fmt.Sprintf(" Sweeps of this collection have made %s to real models, for %s by our count.",
			count(t.Spent.Calls, "call"), count(t.Spent.Tokens, "token"))
	}
	return note
}

// mostShortfalls keeps the page of a large collection small.
const mostShortfalls = 200

// shortfalls returns the conversations that lost most under a result, and how many more lost something.
func (t CollectionTuner) shortfalls(r lab.Result) (listed []collection.Shortfall, more int) {
	all := t.Tuning.Shortfalls(r)
	listed = all[:min(len(all), mostShortfalls)]
	return listed, len(all) - len(listed)
}

func (p sweepPage) lossesURL(r lab.Result, position int) string {
	return p.pickURL(fmt.Sprint("/conversations/", position+1), r)
}

// checkCommand is what holds a user's CI to a result.
func (t CollectionTuner) checkCommand(r lab.Result) string {
	command := "memplay check FILE --all " + lab.Flags(r.Settings)
	if summarizer := memory.New(r.Settings).Settings.Summarizer; summarizer != memory.Builtin && lab.CallsRealModels(r.Settings) {
		command += " --summarizer " + summarizer
	}
	if r.Kept < r.Probes {
		command += fmt.Sprint(" --target ", 100*r.Kept/r.Probes)
	}
	return command
}

// numberIn is the end of a conversation's name, such as #3.
func numberIn(name string) string { return name[max(0, strings.LastIndex(name, "#")):] }
