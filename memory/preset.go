package memory

import "slices"

// Preset is a row of general settings that reproduces the memory policy of a library.
type Preset struct {
	Name, Label, Explanation string
	// Library and Version name the Python package that it was checked against.
	Library, Version string
	// Knob names the setting to reach for first.
	Knob string

	strategy string
	counting Counting
	// limit and summaryPrompt are left as they are if they are zero.
	limit         int
	summaryPrompt string
	// rules and clearing have their defaults if they are zero.
	rules    Rules
	clearing Clearing
}

// Presets is the table that menus, flags and validation read. Its numbers are the libraries' defaults, where those have one.
var Presets = []*Preset{
	{
		Name: "langchain-summarize", Label: "LangChain: summarise", Library: "langchain", Version: "1.7.1", Knob: "trigger",
		Explanation: "From the trigger on, replaces all but the last messages with a summary.",
		strategy:    "trim-summary", counting: CountEstimate, summaryPrompt: longSummaryPrompt,
		rules: Rules{
			Check: CheckEachRequest, KeepBy: KeepMessages, Keep: Optional[int]{Value: 20, Set: true}, Cut: CutAtCall,
			SummaryReads: 4000, LimitShare: 100,
		},
	},
	{
		Name: "langchain-trim", Label: "LangChain: trim", Library: "langchain-core", Version: "1.9.6", Knob: "limit",
		Explanation: "Sends the newest whole turns that fit the limit, with the system prompt.",
		strategy:    "trim", counting: CountEstimate, limit: 4000,
		rules: Rules{Check: CheckEachRequest, Trigger: always, KeepBy: KeepLimit, Cut: CutAtUser, LimitShare: 100, LimitInstructions: true},
	},
	{
		Name: "langchain-clear-tools", Label: "LangChain: clear tools", Library: "langchain", Version: "1.7.1", Knob: "clear_trigger",
		Explanation: "Above the trigger, replaces all but the last tool results with a placeholder.",
		strategy:    "buffer", counting: CountEstimate,
		clearing: Clearing{Clear: ClearToPlaceholder, ClearTrigger: 100_000, ClearKeep: 3, ClearBy: ClearByResults},
	},
	{
		Name: "agents-session", Label: "OpenAI Agents: session limit", Library: "openai-agents", Version: "0.28.0", Knob: "keep",
		Explanation: "Loads the last items (texts, calls and results) at the start of each turn.",
		strategy:    "trim", counting: CountChat,
		rules: Rules{Check: CheckAfterTurn, Trigger: always, KeepBy: KeepItems, Cut: CutAfterResults, LimitShare: 100},
	},
	{
		Name: "agents-trimmer", Label: "OpenAI Agents: trimmer", Library: "openai-agents", Version: "0.28.0", Knob: "clear_keep",
		Explanation: "Shortens long tool results to a preview, except in the last turns.",
		strategy:    "buffer", counting: CountChat,
		clearing: Clearing{Clear: ClearToPreview, ClearKeep: 2, ClearBy: ClearByTurns, ClearOver: 500},
	},
	{
		Name: "llamaindex", Label: "LlamaIndex: memory", Library: "llama-index-core", Version: "0.14.26", Knob: "limit",
		Explanation: "Drops the oldest turns in batches while the history is over 70% of the limit.",
		strategy:    "trim", counting: CountContent, limit: 30_000,
		rules: Rules{Check: CheckInputAndTurn, Trigger: always, KeepBy: KeepFlush, Flush: 3000, Cut: CutAtUserOrLast, LimitShare: 70},
	},
}

// PresetNamed looks a preset up, and returns nil if there is none.
func PresetNamed(name string) *Preset {
	if i := slices.IndexFunc(Presets, func(p *Preset) bool { return p.Name == name }); i >= 0 {
		return Presets[i]
	}
	return nil
}

func presetChoices() []Choice {
	choices := []Choice{{Value: "", Label: "None"}}
	for _, p := range Presets {
		choices = append(choices, Choice{Value: p.Name, Label: p.Label})
	}
	return choices
}

// With returns s with the preset's row in place of any other's. A summary prompt that the user wrote stays.
func (s Settings) With(p *Preset) Settings {
	s = s.WithoutPreset()
	s.Preset, s.Strategy, s.Counting, s.Rules, s.Clearing = p.Name, p.strategy, p.counting, p.rules, p.clearing
	s.fillNewerSettings()
	if p.limit > 0 {
		s.Limit = p.limit
	}
	if p.summaryPrompt != "" && (s.SummaryPrompt == defaultSummaryPrompt || s.SummaryPrompt == smallSummaryPrompt) {
		s.SummaryPrompt = p.summaryPrompt
	}
	return s
}

// WithoutPreset returns s with the defaults in place of what its preset has set, apart from the strategy and the limit.
func (s Settings) WithoutPreset() Settings {
	p := PresetNamed(s.Preset)
	if p == nil {
		return s
	}
	s.Preset, s.Counting, s.Rules, s.Clearing = "", CountChat, defaultRules, defaultClearing
	if s.SummaryPrompt == p.summaryPrompt {
		s.SummaryPrompt = defaultSummaryPrompt
	}
	return s
}

// FollowsPreset reports whether s has a preset, and differs from its row only in numbers that the library lets its user choose.
func (s Settings) FollowsPreset() bool {
	p := PresetNamed(s.Preset)
	if p == nil {
		return false
	}
	row := s.With(p)
	row.Limit, row.Keep, row.Flush, row.SummaryReads = s.Limit, s.Keep, s.Flush, s.SummaryReads
	row.ClearKeep = s.ClearKeep
	if row.ClearOver > 0 {
		row.ClearOver = s.ClearOver
	}
	knob, _ := FieldNamed(p.Knob)
	knob.copy(&row, &s)
	row.SummaryPrompt = s.SummaryPrompt
	return row == s
}
