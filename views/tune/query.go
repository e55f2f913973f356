package tune

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/policy"
)

// Query is what the user has asked of a sweep. It lives in the page's URL, and whatever is empty has its default.
type Query struct {
	lab.SweepRequest
	// These three are for a collection, which has no settings of its own to hold them.
	PriceAs, CacheMarks, CacheLife string
	// Pick is the key of the result on show in place of the verdict's.
	Pick string
	// Rows is allRows if the table is to have every one.
	Rows string
}

const allRows = "all"

// texts has each field but the grid by its name in a query.
func (p *Query) texts() map[string]*string {
	return map[string]*string{
		"target": &p.Target, "rank": &p.Rank, "current": &p.Current, "pick": &p.Pick, "rows": &p.Rows,
		"price_as": &p.PriceAs, "cache_marks": &p.CacheMarks, "cache_life": &p.CacheLife,
	}
}

// ParseQuery reads a query or the page's form.
func ParseQuery(values url.Values) (p Query) {
	p.Strategies = strings.Join(values["strategies"], ",")
	for name, text := range p.texts() {
		*text = values.Get(name)
	}
	for _, f := range slices.Concat(lab.MainLists, lab.OtherLists) {
		p.Grid = p.With(f, values.Get(lab.ListName(f)))
	}
	return p
}

func (p Query) query() string {
	query := url.Values{"strategies": {p.Strategies}}
	for name, text := range p.texts() {
		query.Set(name, *text)
	}
	for _, f := range slices.Concat(lab.MainLists, lab.OtherLists) {
		query.Set(lab.ListName(f), p.List(f))
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return strings.TrimSuffix("?"+strings.ReplaceAll(query.Encode(), "%2C", ","), "?")
}

// resultKey tells the settings of one sweep apart.
func resultKey(s memory.Settings) string {
	key := fmt.Sprint(s.MenuChoice(), ",", s.Limit, ",", s.K, ",", s.SummaryLimit)
	usual := policy.WithChoice(policy.Defaults(), s.MenuChoice())
	for _, f := range policy.Fields {
		if value := f.Get(s); value != f.Get(usual) && f.ShapesPolicy() && !slices.Contains(lab.MainLists, f) && (f.Control != policy.Text || f.IsShort) {
			key += "," + f.Name + "-" + value
		}
	}
	return key
}

// currentKey is that of the current settings, which may differ from others in what resultKey leaves out.
const currentKey = "current"

func keyIn(sweep lab.Sweep, s memory.Settings) string {
	if s == sweep.Current {
		return currentKey
	}
	return resultKey(s)
}

// Picked finds the settings of the result that the plan asks to see.
func (p Query) Picked(sweep lab.Sweep) (s memory.Settings, found bool) {
	if p.Pick == currentKey {
		return sweep.Current, true
	}
	all := append(slices.Clip(sweep.All), sweep.FullHistory)
	i := slices.IndexFunc(all, func(s memory.Settings) bool { return p.Pick != "" && resultKey(s) == p.Pick })
	if i < 0 {
		return s, false
	}
	return all[i], true
}

// sweepChoice is a strategy or a preset that a sweep can try.
type sweepChoice struct{ name, label, explanation string }

// strategies are our own, and the rules of the base if it has any.
func (t Tuner) strategies() (choices []sweepChoice) {
	for _, s := range policy.Strategies {
		if !s.ByRules() || s.Name == t.Base.MenuChoice() {
			choices = append(choices, sweepChoice{name: s.Name, label: s.Label, explanation: s.Explanation})
		}
	}
	if t.Survey.ToolCalls > 0 {
		const explanation = "Shrinks, caps, clears and compacts tools' results, alone and together, and refines around the cheapest."
		choices = append(choices, sweepChoice{name: lab.SearchName, label: "Search for a combination", explanation: explanation})
	}
	return choices
}

func (t Tuner) presets() (choices []sweepChoice) {
	for _, preset := range policy.Presets {
		under := policy.WithChoice(t.Base, preset.Name)
		choices = append(choices, sweepChoice{name: preset.Name, label: policy.Title(under), explanation: preset.Explanation})
	}
	return choices
}

// triggers has the sweep start as the page loads, unless it has all of its results.
func (t Tuner) triggers() string {
	const always = "submit, change, revised from:document"
	if len(t.FinishedReplays.Left(t.Sweep)) == 0 {
		return always
	}
	return "load, " + always
}

// currentPlaceholder says what an empty field for the current settings stands for.
func (t Tuner) currentPlaceholder() string {
	const example = ", or as in: langchain-trim limit=3000"
	switch {
	case t.Plan.InUse != nil:
		return "The chat's own" + example
	case t.Survey.Traffic().HasRecordings:
		return "As recorded" + example
	}
	return "Full history" + example
}
