package views

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
)

const tuneIntro = "A sweep replays one conversation with many strategies and limits, and names the cheapest that keeps its facts."

// Plan is what the user has asked of a sweep. It lives in the page's URL, and whatever is empty has its default.
type Plan struct {
	lab.Grid
	Target, Rank string
	// Pick is the key of the result on show in place of the best.
	Pick string
}

// ParsePlan reads a query or the page's form.
func ParsePlan(values url.Values) Plan {
	return Plan{
		Grid: lab.Grid{
			Strategies:    strings.Join(values["strategies"], ","),
			Limits:        values.Get("limits"),
			Ks:            values.Get("ks"),
			SummaryLimits: values.Get("summary_limits"),
		},
		Target: values.Get("target"), Rank: values.Get("rank"), Pick: values.Get("pick"),
	}
}

func (p Plan) query() string {
	query := url.Values{
		"strategies": {p.Strategies}, "limits": {p.Limits}, "ks": {p.Ks}, "summary_limits": {p.SummaryLimits},
		"target": {p.Target}, "rank": {p.Rank}, "pick": {p.Pick},
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return strings.TrimSuffix("?"+strings.ReplaceAll(query.Encode(), "%2C", ","), "?")
}

// Tuner is a sweep as far as it has come.
type Tuner struct {
	Study
	Plan  Plan
	Goal  lab.Goal
	Sweep lab.Sweep
	// Unpriced names the models that keep it from ranking by money.
	Unpriced []string
	// Calls is how many calls to real models wait for the user to confirm them.
	Calls int
	// Deprecated: The page itself tells whether a sweep is running.
	Running bool
}

func (t Tuner) title() string { return "Tune: " + title(t.Chat.Head) }

func (t Tuner) url(rest string) string {
	t.Plan.Pick = ""
	return InTune.of(t.Chat.Head) + rest + t.Plan.query()
}

func resultKey(r lab.Result) string {
	s := r.Settings
	key := fmt.Sprint(s.MenuChoice(), ",", s.Limit, ",", s.K, ",", s.SummaryLimit)
	if knob, found := memory.FieldNamed(s.Knob()); found && s.Preset != "" {
		key += "," + knob.Get(s)
	}
	return key
}

// Picks reports whether r is the result that the plan asks to see.
func (p Plan) Picks(r lab.Result) bool { return resultKey(r) == p.Pick }

func (t Tuner) pickURL(r lab.Result) string {
	t.Plan.Pick = resultKey(r)
	return InTune.of(t.Chat.Head) + t.Plan.query()
}

// sweepChoice is a strategy or a preset that a sweep can try.
type sweepChoice struct{ name, strategy, label, explanation string }

// choices are our own strategies, and the chat's preset or rules if it has any.
func (t Tuner) choices() (choices []sweepChoice) {
	current := t.Chat.Settings
	for _, s := range memory.Strategies {
		if !s.ByRules || s.Name == current.MenuChoice() {
			choices = append(choices, sweepChoice{name: s.Name, strategy: s.Name, label: s.Label, explanation: s.Explanation})
		}
	}
	if p := memory.PresetNamed(current.Preset); p != nil {
		choices = append(choices, sweepChoice{name: p.Name, strategy: current.Strategy, label: current.Title(), explanation: p.Explanation})
	}
	return choices
}

// suited has the values that an empty list stands for.
func (t Tuner) suited() lab.Grid { return t.Plan.Suited(t.Chat.Memory.Transcript, t.Chat.Settings) }

// outcome is a tuning with what the page shows of it.
type outcome struct {
	lab.Tuning
	frontier []lab.Result
	best     *lab.Result
	// shown is the picked result, or the best, or failing that the one that keeps most.
	shown            lab.Result
	heading, verdict string
}

func (t Tuner) outcome(tuning lab.Tuning) outcome {
	o := outcome{Tuning: tuning, frontier: tuning.Frontier(), best: tuning.Best(), verdict: tuning.Verdict()}
	picked := slices.IndexFunc(o.Results, t.Plan.Picks)
	switch {
	case picked >= 0 && !o.isBest(o.Results[picked]):
		o.shown, o.heading, o.verdict = o.Results[picked], "Selected", o.AgainstFullHistory(o.Results[picked])
	case o.best != nil && len(o.Results) < len(t.Sweep.All):
		o.shown, o.heading = *o.best, "Cheapest so far that keeps "+o.Aim()
	case o.best != nil:
		o.shown, o.heading = *o.best, "Cheapest that keeps "+o.Aim()
	default:
		o.shown, o.heading = o.frontier[len(o.frontier)-1], "The most that any of these keeps"
	}
	return o
}

func (o outcome) isBest(r lab.Result) bool { return o.best != nil && o.best.Settings == r.Settings }

// compareURL sets a result beside full history and the chat's own settings.
func (t Tuner) compareURL(o outcome) string {
	var lanes []memory.Settings
	for _, s := range []memory.Settings{o.FullHistory.Settings, t.Chat.Settings, o.shown.Settings} {
		if !slices.ContainsFunc(lanes, func(other memory.Settings) bool { return other.Label() == s.Label() }) {
			lanes = append(lanes, s)
		}
	}
	return Comparison{Study: t.Study}.link("", lanes, 0)
}

func (t Tuner) otherSettingsNote() string {
	note := "Every other setting is the chat's, and its summariser is " + model.Label(t.Chat.Memory.Settings.Summarizer) + "."
	if edit := t.Chat.Edit(); edit != nil {
		note += " Every summary starts from your edit after turn " + number(edit.Turn) + "."
	}
	return note
}
