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
}

// JSON reports the results in the order of the grid.
func (t Tuning) JSON() TuningJSON {
	frontier := t.Frontier()
	report := func(r Result) ResultJSON {
		out := ResultJSON{
			Settings: memory.New(r.Settings).Settings, Kept: r.Kept, Probes: r.Probes,
			TotalTokens: r.Tokens(), PeakPromptTokens: r.PeakPrompt,
			Totals: r.Totals, CachedTokens: r.CachedTokens, Frontier: r.In(frontier),
		}
		if cost, known := t.Prices.Cost(r.Bill); known {
			out.Cost = &cost
		}
		return out
	}
	out := TuningJSON{Results: []ResultJSON{}, FullHistory: report(t.FullHistory)}
	for _, r := range t.Results {
		out.Results = append(out.Results, report(r))
	}
	if best := t.Best(); best != nil {
		out.Best = new(report(*best))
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
	if slices.ContainsFunc(t.Results, func(r Result) bool { return r.Settings.Preset != "" }) {
		rows[0] = append(rows[0], "preset", "preset_setting", "preset_value")
		for i, r := range t.Results {
			rows[i+1] = append(rows[i+1], presetCells(r.Settings)...)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// presetCells names the preset, and the setting of it that a sweep varies.
func presetCells(s memory.Settings) []string {
	knob, varied := memory.FieldNamed(s.Knob())
	if s.Preset == "" || !varied {
		return []string{s.Preset, "", ""}
	}
	return []string{s.Preset, knob.Name, knob.Get(s)}
}
