package lab

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
)

// Grid is what a sweep tries, as lists with commas or spaces between their values.
type Grid struct {
	// Strategies may name presets too.
	Strategies string
	// Each strategy takes those of the three that shape it. Limits and Ks also serve a preset's main setting, if that has no list.
	Limits, Ks, SummaryLimits string
	// Each of these applies wherever its setting does.
	PruneTos, Recalls, Triggers, Keeps, Flushes   string
	Clears, ClearTriggers, ClearKeeps, ClearOvers string
	// LimitsForEveryKnob has Limits serve even a main setting that is not in tokens.
	LimitsForEveryKnob bool
	// RecallLimits, unless it is empty, takes the place of Limits for a strategy whose limit is a budget for recall.
	RecallLimits string
}

// List is one of a grid's lists of values.
type List struct {
	// Setting is the name of the setting, and Plural that of the list in a query, and with - for _ as a flag.
	Setting, Plural string
	In              func(*Grid) *string
}

// Lists has every setting that can be swept. Clearing is turned on or off before its numbers are varied.
var Lists = slices.Concat(MainLists, OtherLists)

// MainLists are those that have default values for any conversation.
var MainLists = []List{
	{Setting: "limit", Plural: "limits", In: func(g *Grid) *string { return &g.Limits }},
	{Setting: "k", Plural: "ks", In: func(g *Grid) *string { return &g.Ks }},
	{Setting: "summary_limit", Plural: "summary_limits", In: func(g *Grid) *string { return &g.SummaryLimits }},
}

// OtherLists leave their settings as they are if they are empty.
var OtherLists = []List{
	{Setting: "prune_to", Plural: "prune_tos", In: func(g *Grid) *string { return &g.PruneTos }},
	{Setting: "recall", Plural: "recalls", In: func(g *Grid) *string { return &g.Recalls }},
	{Setting: "trigger", Plural: "triggers", In: func(g *Grid) *string { return &g.Triggers }},
	{Setting: "keep", Plural: "keeps", In: func(g *Grid) *string { return &g.Keeps }},
	{Setting: "flush", Plural: "flushes", In: func(g *Grid) *string { return &g.Flushes }},
	{Setting: "clear", Plural: "clears", In: func(g *Grid) *string { return &g.Clears }},
	{Setting: "clear_trigger", Plural: "clear_triggers", In: func(g *Grid) *string { return &g.ClearTriggers }},
	{Setting: "clear_keep", Plural: "clear_keeps", In: func(g *Grid) *string { return &g.ClearKeeps }},
	{Setting: "clear_over", Plural: "clear_overs", In: func(g *Grid) *string { return &g.ClearOvers }},
}

// Field describes the list's setting.
func (l List) Field() memory.Field {
	field, _ := memory.FieldNamed(l.Setting)
	return field
}

const mostSettings = 1000

func split(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// A comma separates values, but it may also stand inside one. No value starts with 0, and nobody means a limit of under ten tokens.
var (
	commaBeforeZero = regexp.MustCompile(`,(0\d\d)\b`)
	commaAfterDigit = regexp.MustCompile(`\b([1-9]),(\d{3})\b`)
)

// valuesOf splits the list for a setting, and reads 1,500 or 12,000 in it as one number.
func valuesOf(setting, list string) []string {
	list = commaBeforeZero.ReplaceAllString(list, "$1")
	if !countsThings(setting) && setting != "prune_to" {
		list = commaAfterDigit.ReplaceAllString(list, "$1$2")
	}
	return split(list)
}

// wholeThousands matches a number such as 64,000, with any comma after it.
var wholeThousands = regexp.MustCompile(`\b\d+(?:,0\d\d)+\b,?`)

// looksLikeOneNumber matches two values that could as well be one with a comma in it.
var looksLikeOneNumber = regexp.MustCompile(`\b\d\d,\d{3}\b|(?:^|\s)\d{3},\d{3}(?:$|,?\s)`)

// Ambiguities has a sentence for each list in which a comma was read as a separator, although it may stand inside a number.
func (g Grid) Ambiguities() (sentences []string) {
	for _, list := range Lists {
		typed := wholeThousands.ReplaceAllString(*list.In(&g), " ")
		pair := strings.Trim(looksLikeOneNumber.FindString(typed), ", ")
		if pair != "" && !countsThings(list.Setting) && list.Setting != "prune_to" {
			first, second, _ := strings.Cut(pair, ",")
			sentences = append(sentences, fmt.Sprintf("In the list of %s, %s is read as two values, %s and %s. For one number, write %[3]s%[4]s.",
				strings.ReplaceAll(list.Plural, "_", " "), pair, first, second))
		}
	}
	return sentences
}

// Names reports whether the grid has the strategy.
func (g Grid) Names(strategy string) bool { return slices.Contains(split(g.Strategies), strategy) }

// HasOnlyPresets reports whether the grid names presets and no strategy of our own.
func (g Grid) HasOnlyPresets() bool {
	isOwn := func(name string) bool { return memory.PresetNamed(name) == nil }
	return !isEmpty(g.Strategies) && !slices.ContainsFunc(split(g.Strategies), isOwn)
}

// Settings lists every combination once, each with the rest of base.
func (g Grid) Settings(base memory.Settings) (all []memory.Settings, err error) {
	for _, list := range Lists {
		if _, err := list.vary(base, *list.In(&g)); err != nil {
			return nil, err
		}
	}
	strategies, err := g.startingPoints(base)
	if err != nil {
		return nil, err
	}
	for _, s := range strategies {
		family, err := g.family(s)
		if err != nil {
			return nil, err
		}
		all = append(all, family...)
		if len(all) > mostSettings {
			return nil, errTooMany
		}
	}
	return all, nil
}

// family is one strategy or preset with each combination of the values that apply to it. Its main setting varies slowest.
func (g Grid) family(start memory.Settings) (family []memory.Settings, err error) {
	if start.Preset == "" && isEmpty(g.Clears) && !isEmpty(g.ClearTriggers+g.ClearKeeps+g.ClearOvers) && !start.Clears() {
		start.Clear = memory.ClearToPlaceholder
	}
	if memory.StrategyNamed(start.Strategy).Recalls {
		g.Limits = cmp.Or(g.RecallLimits, g.Limits)
	}
	knob := start.Knob()
	family = []memory.Settings{start}
	if i := slices.IndexFunc(Lists, func(l List) bool { return l.Setting == knob }); i >= 0 {
		if family, err = Lists[i].vary(start, cmp.Or(*Lists[i].In(&g), *g.ListFor(knob))); err != nil {
			return nil, err
		}
	}
	for _, list := range Lists {
		var varied []memory.Settings
		for _, s := range family {
			variants := []memory.Settings{s}
			if list.Setting != knob && list.appliesBesideKnob(s) {
				variants, _ = list.vary(s, *list.In(&g)) // the values have been checked
			}
			varied = append(varied, variants...)
		}
		if len(varied) > mostSettings {
			return nil, errTooMany
		}
		family = varied
	}
	return family, nil
}

// appliesBesideKnob leaves a preset as its library has it, apart from the numbers that the library lets its user choose.
func (l List) appliesBesideKnob(s memory.Settings) bool {
	switch {
	case l.Setting == "summary_limit":
		return memory.StrategyNamed(s.Strategy).Summarizes
	case l.Setting == "limit" || l.Setting == "k" || s.Ignores(l.Setting):
		return false
	case s.Preset != "":
		return l.Setting == "keep" || l.Setting == "flush" || l.Setting == "clear_keep" || l.Setting == "clear_over" && s.ClearOver > 0
	}
	return true
}

// startingPoints is base with each of the grid's strategies and presets.
func (g Grid) startingPoints(base memory.Settings) (all []memory.Settings, err error) {
	for _, name := range split(g.Strategies) {
		s := base.WithChoice(name)
		if err := s.Validate(); err != nil {
			return nil, err
		}
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all, nil
}

// ListFor returns the list that holds the values to try for a strategy's main setting:
// Limits for a setting that is in tokens, and Ks for one that counts turns or messages.
func (g *Grid) ListFor(knob string) *string {
	if countsThings(knob) && !g.LimitsForEveryKnob {
		return &g.Ks
	}
	return &g.Limits
}

func countsThings(setting string) bool { return setting == "k" || strings.HasSuffix(setting, "keep") }

const errTooMany = memory.InputError("a sweep may try 1,000 settings; name fewer strategies or values")

// vary returns s with each of the values, or as it is if there are none.
func (l List) vary(s memory.Settings, values string) (varied []memory.Settings, err error) {
	if isEmpty(values) {
		return []memory.Settings{s}, nil
	}
	for _, value := range valuesOf(l.Setting, values) {
		if err := l.Field().Set(&s, value); err != nil {
			return nil, err
		}
		if !slices.Contains(varied, s) {
			varied = append(varied, s)
		}
		if len(varied) > mostSettings {
			return nil, errTooMany
		}
	}
	return varied, nil
}
