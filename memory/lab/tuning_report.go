package lab

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/policy"
)

// TuningJSON is the output of tune --json.
type TuningJSON struct {
	// Verdict has the three sentences of Recommendation.
	Verdict        string             `json:"verdict"`
	Recommendation RecommendationJSON `json:"recommendation"`
	Recorded       *cost.RecordedJSON `json:"recorded,omitempty"`
	Rank           string             `json:"rank"`
	Results        []ResultJSON       `json:"results"`
	Best           *ResultJSON        `json:"best"`
	FullHistory    ResultJSON         `json:"full_history"`
	Current        ResultJSON         `json:"current"`
	Holdout        *HoldoutJSON       `json:"holdout"`
	Caveat         string             `json:"caveat"`
	// Suggested holds the probes, if one conversation had none.
	Suggested []formats.Probe `json:"suggested_probes,omitempty"`
}

// RecommendationJSON is the verdict. Its saving is in dollars or in tokens, as the rank is.
type RecommendationJSON struct {
	Switch bool   `json:"switch"`
	Flags  string `json:"flags"`
	Advice
	Saving float64        `json:"saving_per_1000"`
	Margin float64        `json:"margin"`
	Tips   []Tip          `json:"tips,omitempty"`
	Parts  []Contribution `json:"parts,omitempty"`
	// Program is for the logs of a program that has only settings.
	Program *ProgramAdvice `json:"program,omitempty"`
}

// HoldoutJSON sums its folds.
type HoldoutJSON struct {
	Kept        int     `json:"kept"`
	Probes      int     `json:"probes"`
	TotalTokens int     `json:"total_tokens"`
	Cost        float64 `json:"estimated_cost"`
	*Spread
	MeetsTarget bool          `json:"meets_target"`
	Folds       [2]ResultJSON `json:"folds"`
}

// ResultJSON is one result of a sweep.
type ResultJSON struct {
	Settings         *memory.Settings `json:"settings"`
	Kept             int              `json:"kept"`
	Probes           int              `json:"probes"`
	TotalTokens      int              `json:"total_tokens"`
	PeakPromptTokens int              `json:"peak_prompt_tokens"`
	Totals
	// EstimatedInput is the input as providers would count it, and CachedTokens is a share of that.
	EstimatedInput int `json:"estimated_input_tokens"`
	CachedTokens   int `json:"estimated_cached_tokens"`
	cost.JSON
	RefetchCost float64 `json:"refetch_cost"`
	// WithoutTask and OverContext count the requests that keep the settings from being recommended.
	WithoutTask int  `json:"requests_without_task"`
	OverContext int  `json:"requests_over_context"`
	Frontier    bool `json:"frontier"`
	// Lost counts the probes that were not kept.
	Lost Losses `json:"lost_by_cause"`
	*Spread
}

// Report writes a result out, with its cost at the goal's prices.
func (g Goal) Report(r Result) ResultJSON {
	billed := r.Bill.Tokens()
	return ResultJSON{
		Settings: policy.New(r.Settings).Settings, Kept: r.Kept, Probes: r.Probes, Lost: r.Lost, Spread: r.Spread,
		TotalTokens: r.Tokens(), PeakPromptTokens: r.PeakPrompt, Totals: r.Totals,
		EstimatedInput: billed.Input(), CachedTokens: billed[cost.Read], JSON: g.Prices.Report(r.Estimate),
		WithoutTask: r.WithoutTask, OverContext: r.OverContext, RefetchCost: g.Prices.Cost(r.Refetch),
	}
}

// JSON reports the results in the order of the grid. There must be one.
func (t Tuning) JSON() TuningJSON {
	frontier := t.Frontier()
	report := func(r Result) ResultJSON {
		out := t.Report(r)
		out.Frontier = r.In(frontier)
		return out
	}
	v, advice := t.Verdict, t.Advice()
	out := TuningJSON{
		Verdict: advice.String(), Recorded: t.Accuracy.JSON(), Rank: "tokens",
		FullHistory: report(t.FullHistory), Current: report(t.Current), Caveat: ReplayCaveat,
		Recommendation: RecommendationJSON{
			Switch: v.Switch, Flags: Flags(v.Choice.Settings), Advice: advice, Saving: t.SavingPerThousand(), Margin: v.Margin,
			Tips: t.Tips(), Parts: t.Contributions(), Program: t.ProgramAdvice(),
		},
	}
	if t.ByMoney {
		out.Rank = "money"
	}
	for _, r := range t.Results {
		out.Results = append(out.Results, report(r))
	}
	if v.Best != nil {
		out.Best = new(report(*v.Best))
	}
	if h := v.Holdout; h != nil {
		out.Holdout = &HoldoutJSON{
			Kept: h.Total.Kept, Probes: h.Total.Probes, TotalTokens: h.Total.Tokens(), Cost: t.Prices.Cost(h.Total.Bill), Spread: h.Total.Spread,
			MeetsTarget: t.Meets(h.Total), Folds: [2]ResultJSON{t.Report(h.Folds[0]), t.Report(h.Folds[1])},
		}
	}
	return out
}

// WriteCSV writes a row for each result. A setting that its strategy ignores is left empty, and no cell holds a user's text.
func (t Tuning) WriteCSV(w io.Writer) error {
	rows := [][]string{{
		"strategy", "limit", "k", "summary_limit", "kept", "probes", "total_tokens", "peak_prompt_tokens",
		"input_tokens", "output_tokens", "calls", "estimated_cached_tokens", "estimated_cost", "frontier", "best",
	}}
	frontier := t.Frontier()
	for _, result := range t.Results {
		r := t.Report(result)
		s, strategy := r.Settings, policy.StrategyNamed(r.Settings.Strategy)
		isBest := t.Verdict.Best != nil && t.Verdict.Best.Settings == result.Settings
		used := func(uses bool, value int) string {
			if !uses {
				return ""
			}
			return strconv.Itoa(value)
		}
		rows = append(rows, slices.Concat(
			[]string{
				s.Strategy,
				used(policy.Knob(*s) == policy.Limit, s.Limit),
				used(strategy.Knob == policy.K, s.K),
				used(strategy.Summarizes(), s.SummaryLimit),
			},
			formatInts([]int{r.Kept, r.Probes, r.TotalTokens, r.PeakPromptTokens, r.InputTokens, r.OutputTokens, r.Calls, r.CachedTokens}),
			[]string{strconv.FormatFloat(r.Cost, 'f', -1, 64), strconv.FormatBool(result.In(frontier)), strconv.FormatBool(isBest)},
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
	for _, f := range Sweepable {
		if !slices.Contains(MainLists, f) && t.varies(f) {
			addColumns(func(r Result) []string { return []string{valueIn(r.Settings, f)} }, f.Name)
		}
	}
	if len(t.Results) > 0 && t.Conversations() > 1 {
		addColumns(func(r Result) []string {
			return formatInts([]int{r.Spread.Conversations, r.Spread.Whole, r.Spread.P50, r.Spread.P95})
		}, "conversations", "conversations_whole", "p50", "p95")
	}
	if t.Accuracy.IsKnown() { // the cached tokens are then a share of more than the file holds
		addColumns(func(r Result) []string { return formatInts([]int{r.Bill.Tokens().Input()}) }, "estimated_input_tokens")
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// varies reports whether two results of one strategy or preset differ in a setting.
func (t Tuning) varies(f *policy.Field) bool {
	seen := map[string]string{}
	for _, r := range t.Results {
		choice, value := r.Settings.MenuChoice(), valueIn(r.Settings, f)
		if value == "" || r.Settings.Preset != "" && f == policy.Knob(r.Settings) {
			continue
		}
		if seen[choice] != "" && seen[choice] != value {
			return true
		}
		seen[choice] = value
	}
	return false
}

// valueIn is empty if the setting has no effect.
func valueIn(s memory.Settings, f *policy.Field) string {
	if !f.InUse(s) {
		return ""
	}
	return f.Get(s)
}

// presetCells names the preset, and the setting of it that a sweep varies.
func presetCells(s memory.Settings) []string {
	knob := policy.Knob(s)
	if s.Preset == "" || knob == nil {
		return []string{s.Preset, "", ""}
	}
	return []string{s.Preset, knob.Name, knob.Get(s)}
}
