package lab

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
)

// Grid is what a sweep tries, as lists with commas or spaces between their values.
type Grid struct {
	Strategies string
	// Each strategy takes those of the three that shape it.
	Limits, Ks, SummaryLimits string
}

const mostSettings = 1000

// Suited fills each empty list with values that suit the conversation. A real summariser gets fewer,
// because each costs calls. If Limits is given, an empty SummaryLimits gets only the cap of base.
func (g Grid) Suited(t memory.Transcript, base memory.Settings) Grid {
	m := memory.New(base)
	m.Transcript = t
	size := m.SizeFrom(0)
	limits := 10
	ks := 6
	caps := []int{base.SummaryLimit}
	if m.Settings.Summarizer != memory.Builtin {
		limits, ks = 5, 3
	} else if len(split(g.Limits)) == 0 {
		caps = summaryCaps(size)
	}
	fill := func(list *string, values ...string) {
		if len(split(*list)) == 0 {
			*list = strings.Join(values, ", ")
		}
	}
	var strategies []string
	for _, s := range memory.Strategies {
		if !s.Niche {
			strategies = append(strategies, s.Name)
		}
	}
	if base.Preset != "" {
		strategies = append(strategies, base.Preset)
	}
	fill(&g.Strategies, strategies...)
	mostTokens, mostThings := rangeEnds(m)
	fill(&g.Limits, formatInts(geometricSteps(size/max(1, t.Turns()), min(mostTokens, 200_000), limits))...)
	fill(&g.Ks, formatInts(geometricSteps(1, min(mostThings, 1000), ks))...)
	fill(&g.SummaryLimits, formatInts(caps)...)
	return g
}

// rangeEnds returns a token limit and a count from which the memory would hold the whole conversation.
// A preset may be swept without full history beside it, so its ranges go one step further, and reach such a value.
func rangeEnds(m memory.Memory) (tokens, things int) {
	s, size := m.Settings, m.SizeFrom(0)
	if s.Preset == "" {
		return size, m.Transcript.Turns()
	}
	instructions := s.ShareOfLimit() - s.WindowLimit()
	return 2 * (size + instructions) * 100 / s.LimitShare, 2 * len(m.Transcript)
}

// geometricSteps returns at most n round numbers from low up to below high, with about the same ratio between neighbours.
func geometricSteps(low, high, n int) (picked []int) {
	var round []int
	for scale := 1; len(round) == 0 || scale < high; scale *= 10 {
		for _, tenths := range []int{10, 15, 20, 30, 50, 70} {
			if value := tenths * scale / 10; value >= low && (value < high || len(round) == 0) && !slices.Contains(round, value) {
				round = append(round, value)
			}
		}
	}
	if len(round) <= n {
		return round
	}
	for i := range n {
		picked = append(picked, round[int(math.Round(float64(i*(len(round)-1))/float64(n-1)))])
	}
	return picked
}

// summaryCaps go down in quarters from half of the conversation, or from 1,024.
func summaryCaps(size int) (caps []int) {
	top := 1024
	for top > 32 && top > size/2 {
		top /= 2
	}
	for c := top; c >= 32 && len(caps) < 3; c /= 4 {
		caps = slices.Insert(caps, 0, c)
	}
	return caps
}

func formatInts(values []int) (texts []string) {
	for _, v := range values {
		texts = append(texts, strconv.Itoa(v))
	}
	return texts
}

func split(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// A comma separates values, but it may also stand inside one. No value starts with 0, and nobody means a limit of under ten tokens.
var (
	commaBeforeZero = regexp.MustCompile(`,(0\d\d)\b`)
	commaAfterDigit = regexp.MustCompile(`\b([1-9]),(\d{3})\b`)
)

// valuesOf splits the list for a setting, and reads 1,500 or 12,000 in it as one number.
func valuesOf(setting, list string) []string {
	list = commaBeforeZero.ReplaceAllString(list, "$1")
	if !countsThings(setting) {
		list = commaAfterDigit.ReplaceAllString(list, "$1$2")
	}
	return split(list)
}

// Names reports whether the grid has the strategy.
func (g Grid) Names(strategy string) bool { return slices.Contains(split(g.Strategies), strategy) }

// Settings lists every combination once, each with the rest of base.
func (g Grid) Settings(base memory.Settings) (all []memory.Settings, err error) {
	lists := []struct{ name, values string }{{"limit", g.Limits}, {"k", g.Ks}, {"summary_limit", g.SummaryLimits}}
	for _, list := range lists {
		if _, err := vary([]memory.Settings{base}, list.name, list.values); err != nil {
			return nil, err
		}
	}
	strategies, err := g.startingPoints(base)
	if err != nil {
		return nil, err
	}
	for _, s := range strategies {
		family := []memory.Settings{s}
		if knob := s.Knob(); knob != "" {
			if family, err = vary(family, knob, *g.ListFor(knob)); err != nil {
				return nil, err
			}
		}
		if memory.StrategyNamed(s.Strategy).Summarizes {
			if family, err = vary(family, "summary_limit", g.SummaryLimits); err != nil {
				return nil, err
			}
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
	if countsThings(knob) {
		return &g.Ks
	}
	return &g.Limits
}

func countsThings(setting string) bool { return setting == "k" || strings.HasSuffix(setting, "keep") }

const errTooMany = memory.InputError("a sweep may try 1,000 settings; name fewer strategies or values")

// vary returns each of the settings with each of the values.
func vary(from []memory.Settings, name, values string) (varied []memory.Settings, err error) {
	field, _ := memory.FieldNamed(name)
	for _, s := range from {
		for _, value := range valuesOf(name, values) {
			if err := field.Set(&s, value); err != nil {
				return nil, err
			}
			if !slices.Contains(varied, s) {
				varied = append(varied, s)
			}
			if len(varied) > mostSettings {
				return nil, errTooMany
			}
		}
	}
	return varied, nil
}
