package lab

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Grid is what a sweep tries, as lists with commas or spaces between their values.
type Grid struct {
	// Strategies may name presets too, and SearchName.
	Strategies string
	// lists has those of some settings, by name. It is never written to. Each applies wherever its setting does.
	lists lists
	// LimitsForEveryKnob has the list of limits serve even a main setting that is not in tokens.
	LimitsForEveryKnob bool
	// recallLimits, unless it is empty, takes the place of that list for a strategy whose limit is a budget for recall.
	recallLimits string
	// capsAreOurs is true if the user gave no list of summary caps, so that a strategy with a cap of its own keeps that.
	capsAreOurs bool
	workload    workload
}

type lists map[string]string

// MainLists are the settings whose lists get values that suit any conversation. The first two also serve a preset's main setting,
// if that has no list. Any other setting stays as it is if its list is empty.
var MainLists = []*policy.Field{policy.Limit, policy.K, policy.SummaryLimit}

// Sweepable lists the settings that a grid can vary. A step's switch comes before its options.
var Sweepable = slices.DeleteFunc(slices.Clone(policy.Fields), func(f *policy.Field) bool {
	return f.Control == policy.Text || f.Control == policy.ModelSpec || f == policy.StrategyField || f == policy.PresetField
})

// OtherLists are the rest of those that have a list of their own on a page.
var OtherLists = slices.DeleteFunc(slices.Clone(Sweepable), func(f *policy.Field) bool {
	return slices.Contains(MainLists, f) || f.Plural == "" && f.Try == nil && f.TryWithTools == nil && f.TryWithChats == nil
})

// ListName is that of a setting's list in a query.
func ListName(f *policy.Field) string { return cmp.Or(f.Plural, f.Name) }

// List returns that of a setting, as it was typed.
func (g Grid) List(f *policy.Field) string { return g.lists[f.Name] }

// With returns the grid with another list for a setting.
func (g Grid) With(f *policy.Field, list string) Grid {
	changed := lists{}
	maps.Copy(changed, g.lists)
	changed[f.Name] = list
	g.lists = changed
	return g
}

// Varying returns the grid with a list that is written as NAME=a,b.
func (g Grid) Varying(text string) (Grid, error) {
	name, list, _ := strings.Cut(text, "=")
	switch f := policy.FieldNamed(strings.ReplaceAll(strings.ToLower(strings.Trim(name, " -")), "-", "_")); {
	case f == nil || isEmpty(list):
		return g, memory.Invalid("a list to vary must be a setting with its values, as in limit=500,2000, not %q", prose.Excerpt(text, 40))
	case f == policy.StrategyField || f == policy.PresetField:
		g.Strategies += " " + list
		return g, nil
	case !slices.Contains(Sweepable, f):
		return g, memory.Invalid("%s is a text or a model, so it cannot be varied; run one sweep for each value", f.Name)
	default:
		return g.With(f, strings.TrimSpace(g.List(f)+" "+list)), nil
	}
}

const mostSettings = 1000

func split(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// A comma separates values, but it may also stand inside one. No value starts with 0, and nobody means a limit of under ten tokens.
var (
	commaBeforeZero = regexp.MustCompile(`,(0\d\d)\b`)
	commaAfterDigit = regexp.MustCompile(`\b([1-9]),(\d{3})\b`)
)

// wholeThousands matches a number such as 64,000, with any comma after it.
var wholeThousands = regexp.MustCompile(`\b\d+(?:,0\d\d)+\b,?`)

// looksLikeOneNumber matches two values that could as well be one with a comma in it.
var looksLikeOneNumber = regexp.MustCompile(`\b\d\d,\d{3}\b|(?:^|\s)\d{3},\d{3}(?:$|,?\s)`)

// hasLargeValues reports whether a comma in the setting's list may stand inside a number.
func hasLargeValues(f *policy.Field) bool {
	return f.Unit == policy.Tokens || f.Unit == policy.Characters
}

// valuesOf splits the list for a setting, and reads 1,500 or 12,000 in it as one number.
func valuesOf(f *policy.Field, list string) []string {
	list = commaBeforeZero.ReplaceAllString(list, "$1")
	if hasLargeValues(f) {
		list = commaAfterDigit.ReplaceAllString(list, "$1$2")
	}
	return split(list)
}

// Ambiguities has a sentence for each list in which a comma was read as a separator, although it may stand inside a number.
func (g Grid) Ambiguities() (sentences []string) {
	for _, f := range Sweepable {
		typed := wholeThousands.ReplaceAllString(g.List(f), " ")
		pair := strings.Trim(looksLikeOneNumber.FindString(typed), ", ")
		if pair != "" && hasLargeValues(f) {
			first, second, _ := strings.Cut(pair, ",")
			sentences = append(sentences, fmt.Sprintf("In the list of %s, %s is read as two values, %s and %s. For one number, write %[3]s%[4]s.",
				strings.ReplaceAll(ListName(f), "_", " "), pair, first, second))
		}
	}
	return sentences
}

// Names reports whether the grid has the strategy.
func (g Grid) Names(strategy string) bool { return slices.Contains(split(g.Strategies), strategy) }

// HasOnlyPresets reports whether the grid names presets and no strategy of our own.
func (g Grid) HasOnlyPresets() bool {
	isOwn := func(name string) bool { return policy.PresetNamed(name) == nil }
	return !isEmpty(g.Strategies) && !slices.ContainsFunc(split(g.Strategies), isOwn)
}

// Settings lists every combination once, each with the rest of base.
func (g Grid) Settings(base memory.Settings) (all []memory.Settings, err error) {
	for _, f := range Sweepable {
		if _, err := vary(base, f, g.List(f)); err != nil {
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

// startingPoints is base with each of the grid's strategies and presets.
func (g Grid) startingPoints(base memory.Settings) (all []memory.Settings, err error) {
	for _, name := range split(g.Strategies) {
		if name == SearchName {
			continue
		}
		s := policy.WithChoice(base, name)
		if err := policy.Validate(s); err != nil {
			return nil, err
		}
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all, nil
}

const errTooMany = memory.InputError("a sweep may try 1,000 settings; name fewer strategies or values")

// vary returns s with each of the values, or as it is if there are none.
func vary(s memory.Settings, f *policy.Field, values string) (varied []memory.Settings, err error) {
	if isEmpty(values) {
		return []memory.Settings{s}, nil
	}
	for _, value := range valuesOf(f, values) {
		if err := f.Set(&s, value); err != nil {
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

// family is one strategy or preset with each combination of the values that apply to it. Its main setting varies slowest.
func (g Grid) family(start memory.Settings) (family []memory.Settings, err error) {
	if start.Preset == "" {
		start = policy.WithImpliedSwitches(start, func(f *policy.Field) bool { return !isEmpty(g.List(f)) })
	}
	knob, family := policy.Knob(start), []memory.Settings{start}
	if start.Strategy == policy.CompactName && g.capsAreOurs {
		g = g.With(policy.SummaryLimit, "")
	}
	if knob != nil {
		if family, err = vary(start, knob, g.knobList(start, knob)); err != nil {
			return nil, err
		}
	}
	for _, f := range Sweepable {
		if isEmpty(g.List(f)) || f == knob {
			continue
		}
		var varied []memory.Settings
		for _, s := range family {
			variants := []memory.Settings{s}
			if variesBesideKnob(f, s) {
				variants, _ = vary(s, f, g.List(f)) // the values have been checked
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

func (g Grid) knobList(s memory.Settings, knob *policy.Field) string {
	if policy.StrategyOf(&s).Recalls() && g.recallLimits != "" {
		return g.recallLimits
	}
	return cmp.Or(g.List(knob), g.List(g.StandInFor(knob)))
}

// StandInFor returns the setting whose list serves a main setting that has none of its own:
// the limit for one that is in tokens, and k for one that counts turns or messages.
func (g Grid) StandInFor(knob *policy.Field) *policy.Field {
	if knob.CountsThings() && !g.LimitsForEveryKnob {
		return policy.K
	}
	return policy.Limit
}

// variesBesideKnob leaves a preset's memory as its library has it, apart from what the library lets its user choose.
func variesBesideKnob(f *policy.Field, s memory.Settings) bool {
	switch {
	case f == policy.Limit || f == policy.K || !f.InUse(s):
		return false
	case s.Preset != "":
		return f.LibraryOffers(s) || f.Affects&(policy.OnReply|policy.OnPrice) != 0
	}
	return true
}
