package lab

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"memplay/memory"
	"memplay/memory/transcript"
)

// TuningJSON is the output of tune --json.
type TuningJSON struct {
	Results     []ResultJSON `json:"results"`
	Best        *ResultJSON  `json:"best"`
	FullHistory ResultJSON   `json:"full_history"`
	// Current and Verdict are there if the user has named their settings.
	Current *ResultJSON `json:"current,omitempty"`
	Verdict string      `json:"verdict,omitempty"`
	Caveat  string      `json:"caveat"`
	// Suggested holds the probes, if the file had none.
	Suggested []transcript.Probe `json:"suggested_probes,omitempty"`
}

// ResultJSON is one result of a sweep.
type ResultJSON struct {
	Settings         *memory.Settings `json:"settings"`
	Kept             int              `json:"kept"`
	Probes           int              `json:"probes"`
	TotalTokens      int              `json:"total_tokens"`
	PeakPromptTokens int              `json:"peak_prompt_tokens"`
	Totals
	CachedTokens int      `json:"estimated_cached_tokens"`
	Cost         *float64 `json:"estimated_cost,omitempty"`
	Frontier     bool     `json:"frontier"`
	// Lost counts the probes that were not kept.
	Lost Losses `json:"lost_by_cause"`
	*Spread
}

// Report writes a result out, with its cost at the goal's prices.
func (g Goal) Report(r Result) ResultJSON {
	out := ResultJSON{
		Settings: memory.New(r.Settings).Settings, Kept: r.Kept, Probes: r.Probes,
		TotalTokens: r.Tokens(), PeakPromptTokens: r.PeakPrompt,
		Totals: r.Totals, CachedTokens: r.CachedTokens, Lost: r.Lost, Spread: r.Spread,
	}
	if cost, known := g.Prices.Cost(r.Bill); known {
		out.Cost = &cost
	}
	return out
}

// JSON reports the results in the order of the grid.
func (t Tuning) JSON() TuningJSON {
	frontier := t.Frontier()
	report := func(r Result) ResultJSON {
		out := t.Report(r)
		out.Frontier = r.In(frontier)
		return out
	}
	out := TuningJSON{Results: []ResultJSON{}, FullHistory: report(t.FullHistory), Caveat: ReplayCaveat}
	for _, r := range t.Results {
		out.Results = append(out.Results, report(r))
	}
	if best := t.Best(); best != nil {
		out.Best = new(report(*best))
	}
	if t.Current != nil && len(t.Results) > 0 {
		out.Current, out.Verdict = new(report(*t.Current)), t.AgainstCurrent(t.BestOrFullest())
	}
	return out
}

// In reports whether one of the results has r's settings.
func (r Result) In(results []Result) bool {
	return slices.ContainsFunc(results, func(other Result) bool { return other.Settings == r.Settings })
}

// WriteCSV writes a row for each result. A setting that its strategy ignores is left empty, and no cell holds a user's text.
func (t Tuning) WriteCSV(w io.Writer) error {
	rows := [][]string{{
		"strategy", "limit", "k", "summary_limit", "kept", "probes", "total_tokens", "peak_prompt_tokens",
		"input_tokens", "output_tokens", "calls", "estimated_cached_tokens", "estimated_cost", "frontier", "best",
	}}
	report := t.JSON()
	for _, r := range report.Results {
		s, strategy, cost := r.Settings, memory.StrategyNamed(r.Settings.Strategy), ""
		used := func(uses bool, value int) string {
			if !uses {
				return ""
			}
			return strconv.Itoa(value)
		}
		if r.Cost != nil {
			cost = strconv.FormatFloat(*r.Cost, 'f', -1, 64)
		}
		rows = append(rows, slices.Concat(
			[]string{
				s.Strategy,
				used(s.Knob() == "limit", s.Limit),
				used(strategy.Knob() == "k", s.K),
				used(strategy.Summarizes, s.SummaryLimit),
			},
			formatInts([]int{r.Kept, r.Probes, r.TotalTokens, r.PeakPromptTokens, r.InputTokens, r.OutputTokens, r.Calls, r.CachedTokens}),
			[]string{cost, strconv.FormatBool(r.Frontier), strconv.FormatBool(report.Best != nil && *report.Best.Settings == *s)},
		))
	}
	addColumns := func(cells func(Result) []string, heads ...string) {
		rows[0] = append(rows[0], heads...)
		for i, r := range t.Results {
			rows[i+1] = append(rows[i+1], cells(r)...)
		}
	}
	if slices.ContainsFunc(t.Results, func(r Result) bool { return r.Settings.Preset != "" }) {
		addColumns(func(r Result) []string { return presetCells(r.Settings) }, "preset", "preset_setting", "preset_value")
	}
	for _, list := range OtherLists {
		if t.varies(list) {
			addColumns(func(r Result) []string { return []string{list.valueIn(r.Settings)} }, list.Setting)
		}
	}
	if t.FullHistory.Spread != nil {
		addColumns(func(r Result) []string {
			return formatInts([]int{r.Spread.Conversations, r.Spread.Whole, r.Spread.P50, r.Spread.P95})
		}, "conversations", "conversations_whole", "p50", "p95")
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// varies reports whether two results of one strategy or preset differ in the list's setting.
func (t Tuning) varies(l List) bool {
	seen := map[string]string{}
	for _, r := range t.Results {
		choice, value := r.Settings.MenuChoice(), l.valueIn(r.Settings)
		if value == "" || r.Settings.Preset != "" && l.Setting == r.Settings.Knob() {
			continue
		}
		if seen[choice] != "" && seen[choice] != value {
			return true
		}
		seen[choice] = value
	}
	return false
}

// valueIn is empty if the settings ignore the list's.
func (l List) valueIn(s memory.Settings) string {
	if s.Ignores(l.Setting) {
		return ""
	}
	return l.Field().Get(s)
}

// presetCells names the preset, and the setting of it that a sweep varies.
func presetCells(s memory.Settings) []string {
	knob, varied := memory.FieldNamed(s.Knob())
	if s.Preset == "" || !varied {
		return []string{s.Preset, "", ""}
	}
	return []string{s.Preset, knob.Name, knob.Get(s)}
}
