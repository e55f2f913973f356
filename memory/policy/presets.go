package policy

import (
	"cmp"
	"slices"

	"memplay/memory"
)

// Preset is a row of general settings that reproduces the memory policy of a library.
type Preset struct {
	Name, Label, Explanation string
	// Library and Version name the Python package that it was checked against. They are empty if it follows a provider's description.
	Library, Version string
	// Knob is the setting to reach for first.
	Knob *Field

	strategy string
	counting memory.Counting
	// limit and summaryPrompt are left as they are if they are zero.
	limit         int
	summaryPrompt string
	// rules and clearing have their defaults if they are zero.
	rules    memory.Rules
	clearing memory.Clearing
}

// Presets is the table that menus, flags and validation read. Its numbers are the libraries' defaults, where those have one.
var Presets = []*Preset{
	{
		Name: "langchain-summarize", Label: "LangChain: summarise", Library: "langchain", Version: "1.7.1", Knob: Trigger,
		Explanation: "From the trigger on, replaces all but the last messages with a summary.",
		strategy:    "trim-summary", counting: memory.CountEstimate, summaryPrompt: longSummaryPrompt,
		rules: memory.Rules{
			Check: memory.CheckEachRequest, KeepBy: memory.KeepMessages, Keep: memory.Optional[int]{Value: 20, Set: true}, Cut: memory.CutAtCall,
			SummaryReads: 4000, LimitShare: 100,
		},
	},
	{
		Name: "langchain-trim", Label: "LangChain: trim", Library: "langchain-core", Version: "1.9.6", Knob: Limit,
		Explanation: "Sends the newest whole turns that fit the limit, with the system prompt.",
		strategy:    "trim", counting: memory.CountEstimate, limit: 4000,
		rules: memory.Rules{Check: memory.CheckEachRequest, Trigger: always, KeepBy: memory.KeepLimit, Cut: memory.CutAtUser, LimitShare: 100, LimitInstructions: true},
	},
	{
		Name: "langchain-clear-tools", Label: "LangChain: clear tools", Library: "langchain", Version: "1.7.1", Knob: clearTrigger,
		Explanation: "Above the trigger, replaces all but the last tool results with a placeholder.",
		strategy:    "buffer", counting: memory.CountEstimate,
		clearing: memory.Clearing{Clear: memory.ClearToPlaceholder, ClearTrigger: 100_000, ClearKeep: 3, ClearBy: memory.ClearByResults, ClearWhen: memory.ClearAlways},
	},
	{
		Name: AnthropicPreset, Label: "Anthropic: clear tool uses", Knob: clearTrigger,
		Explanation: "Above the trigger, the API replaces all but the last tool results with a placeholder.",
		strategy:    "buffer", counting: memory.CountChat,
		clearing: memory.Clearing{Clear: memory.ClearToPlaceholder, ClearTrigger: 100_000, ClearKeep: 3, ClearBy: memory.ClearByResults, ClearWhen: memory.ClearAlways},
	},
	{
		Name: "agents-session", Label: "OpenAI Agents: session limit", Library: "openai-agents", Version: "0.28.0", Knob: Keep,
		Explanation: "Loads the last items (texts, calls and results) at the start of each turn.",
		strategy:    "trim", counting: memory.CountChat,
		rules: memory.Rules{Check: memory.CheckAfterTurn, Trigger: always, KeepBy: memory.KeepItems, Cut: memory.CutAfterResults, LimitShare: 100},
	},
	{
		Name: "agents-trimmer", Label: "OpenAI Agents: trimmer", Library: "openai-agents", Version: "0.28.0", Knob: ClearKeep,
		Explanation: "Shortens long tool results to a preview, except in the last turns.",
		strategy:    "buffer", counting: memory.CountChat,
		clearing: memory.Clearing{Clear: memory.ClearToPreview, ClearKeep: 2, ClearBy: memory.ClearByTurns, ClearOver: 500, ClearWhen: memory.ClearAlways},
	},
	{
		Name: "llamaindex", Label: "LlamaIndex: memory", Library: "llama-index-core", Version: "0.14.26", Knob: Limit,
		Explanation: "Drops the oldest turns in batches while the history is over 70% of the limit.",
		strategy:    "trim", counting: memory.CountContent, limit: 30_000,
		rules: memory.Rules{Check: memory.CheckInputAndTurn, Trigger: always, KeepBy: memory.KeepFlush, Flush: 3000, Cut: memory.CutAtUserOrLast, LimitShare: 70},
	},
}

// AnthropicPreset follows the description of Anthropic's clear_tool_uses.
const AnthropicPreset = "anthropic-clear-tools"

func isAnthropics(row *memory.Settings) bool { return row.Preset == AnthropicPreset }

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

// WithoutPreset returns s with the defaults in place of what its preset has set, apart from the strategy and the limit.
func WithoutPreset(s memory.Settings) memory.Settings {
	p := PresetNamed(s.Preset)
	if p == nil {
		return s
	}
	s.Preset, s.Counting, s.Rules, s.Clearing = "", memory.CountChat, defaultRules, defaultClearing
	if s.SummaryPrompt == p.summaryPrompt {
		s.SummaryPrompt = defaultSummaryPrompt
	}
	return s
}

// withPreset returns s with the preset's row in place of any other's. A summary prompt that the user wrote stays.
func withPreset(s memory.Settings, p *Preset) memory.Settings {
	s = withStrategy(WithoutPreset(s), p.strategy)
	s.Preset, s.Counting = p.Name, p.counting
	s.Rules, s.Clearing, s.Limit = cmp.Or(p.rules, defaultRules), cmp.Or(p.clearing, defaultClearing), cmp.Or(p.limit, s.Limit)
	if p.summaryPrompt != "" && (s.SummaryPrompt == defaultSummaryPrompt || s.SummaryPrompt == smallSummaryPrompt) {
		s.SummaryPrompt = p.summaryPrompt
	}
	return s
}

// FollowsPreset reports whether s has a preset, and differs from its row only in what the library lets its user choose.
func FollowsPreset(s memory.Settings) bool {
	p := PresetNamed(s.Preset)
	if p == nil {
		return false
	}
	row := withPreset(s, p)
	return !slices.ContainsFunc(Fields, func(f *Field) bool {
		return !f.equal(&row, &s) && f != Limit && f != p.Knob && !f.LibraryOffers(row)
	})
}

// LibraryOffers reports whether the library behind the preset of some settings lets its user choose this one, besides its main setting.
func (f *Field) LibraryOffers(s memory.Settings) bool {
	return f.libraryOffers != nil && f.libraryOffers(&s)
}
