package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/text/prose"
)

// planOptions are the flags that say what a sweep tries and what it looks for.
type planOptions struct {
	grid                  lab.Grid
	presets               string
	target, rank, current string
}

var defaultLists = map[string]string{
	"limit":         "a range that suits the conversation",
	"k":             "a range that suits the conversation",
	"summary_limit": "a range for a chat without tools or --limits, else just --summary-limit",
	"prune_to":      "100 and 50 if there are tool calls and no strategy is named",
	"clear":         "off and placeholder if there are tool calls and no strategy is named",
}

func (o *planOptions) define(f *pflag.FlagSet) {
	const (
		strategiesHelp = "The strategies to try, as a `LIST` with commas (default: all but none, inline-summary, trim and trim-summary)"
		presetsHelp    = "The `LIST` of presets to try. Without --strategies it is all that is tried, and --limits is for each one's " +
			"main setting (default: all, if there are tool calls and no strategy is named)"
	)
	f.StringVar(&o.grid.Strategies, "strategies", "", strategiesHelp)
	f.StringVar(&o.presets, "presets", "", presetsHelp)
	for _, list := range lab.Lists {
		help := "The `LIST` of values to try for --" + flagName(list.Field())
		if usual, has := defaultLists[list.Setting]; has {
			help += " (default: " + usual + ")"
		}
		f.StringVar(list.In(&o.grid), pluralFlag(list), "", help)
	}
	f.StringVar(&o.target, "target", "100", "The `PERCENT` of probes to keep")
	f.StringVar(&o.rank, "rank", "money", "The `MEASURE` of cheapness: money or tokens. A model that is free ranks by tokens")
	const currentHelp = "The `SETTINGS` that you run today, such as \"langchain-trim limit=3000\" (default: as recorded, else full history)"
	f.StringVar(&o.current, "current", "", currentHelp)
}

func pluralFlag(list lab.List) string { return strings.ReplaceAll(list.Plural, "_", "-") }

// namedGrid has what the flags name. A single setting's flag, such as --limit, counts as a list of one value.
func (o *planOptions) namedGrid(s *study) (lab.Grid, error) {
	grid, presets := o.grid, strings.Fields(strings.ReplaceAll(o.presets, ",", " "))
	if i := slices.IndexFunc(presets, func(name string) bool { return memory.PresetNamed(name) == nil }); i >= 0 {
		known, _ := memory.FieldNamed("preset")
		return grid, memory.Invalid("--presets names %q, which is none of %s", prose.Excerpt(presets[i], 40), known.ChoiceList())
	}
	if s.Changed("preset") || s.Changed("strategy") {
		grid.Strategies = cmp.Or(grid.Strategies, s.settings.MenuChoice())
	}
	grid.Strategies = strings.Join(append([]string{grid.Strategies}, presets...), " ")
	grid.LimitsForEveryKnob = o.grid.Limits != "" && o.grid.Ks == "" && grid.HasOnlyPresets()
	for _, list := range lab.Lists {
		if field := list.Field(); s.Changed(flagName(field)) {
			*list.In(&grid) = cmp.Or(*list.In(&grid), field.Get(s.typed))
		}
	}
	return grid, nil
}

// plan works the flags out for some conversations.
func (o *planOptions) plan(s *study, c *collection.Collection) (lab.Sweep, error) {
	grid, err := o.namedGrid(s)
	if err != nil {
		return lab.Sweep{}, err
	}
	s.settings = s.settings.WithoutRecording()
	sweep, err := c.Plan(lab.Plan{Grid: grid, Target: o.target, Rank: o.rank, Current: o.current}, s.settings)
	if err != nil {
		return sweep, err
	}
	for _, sentence := range grid.Ambiguities() {
		fmt.Fprintln(s.env.Stderr, sentence)
	}
	warnOfIdleLists(s, c.Suited(grid, s.settings), sweep.All)
	return sweep, nil
}

// warnOfIdleLists names each list of several values that was given and changes nothing.
func warnOfIdleLists(s *study, grid lab.Grid, all []memory.Settings) {
	for _, list := range lab.OtherLists {
		without := grid
		*list.In(&without) = ""
		if !s.Changed(pluralFlag(list)) || !strings.ContainsAny(*list.In(&grid), ", ") {
			continue
		}
		if same, _ := without.Settings(s.settings); slices.Equal(same, all) {
			fmt.Fprintf(s.env.Stderr, "--%s applies to none of these strategies and presets.\n", pluralFlag(list))
		}
	}
}
