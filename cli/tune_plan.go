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
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// planOptions are the flags that say what a sweep tries and what it looks for.
type planOptions struct {
	strategies, presets string
	// lists has what was typed for each setting that has a flag for a list, and vary the lists of any others.
	lists                 map[*policy.Field]*string
	vary                  []string
	target, rank, current string
}

func (o *planOptions) define(f *pflag.FlagSet) {
	const (
		strategiesHelp = "The strategies to try, as a `LIST` with commas (default: all but none, inline-summary, compact, trim and trim-summary). " +
			"The name search stands for a search of the policies for tool results, which is on if there are tool calls"
		presetsHelp = "The `LIST` of presets to try. Without --strategies it is all that is tried, and --limits is for each one's " +
			"main setting (default: all, if there are tool calls and no strategy is named)"
	)
	f.StringVar(&o.strategies, "strategies", "", strategiesHelp)
	f.StringVar(&o.presets, "presets", "", presetsHelp)
	f.StringArrayVar(&o.vary, "vary", nil, "Values to try for any setting, as `NAME=A,B`. Repeatable (default: ranges that suit the conversations)")
	o.lists = map[*policy.Field]*string{}
	for _, field := range lab.Sweepable {
		if field.Plural != "" {
			o.lists[field] = f.String(pluralFlag(field), "", "The same as --vary "+field.Flag()+"=`LIST`")
		}
	}
	f.StringVar(&o.target, "target", "100", "The `PERCENT` of probes to keep")
	f.StringVar(&o.rank, "rank", "money", "The `MEASURE` of cheapness: money or tokens. A model that is free ranks by tokens")
	const currentHelp = "The `SETTINGS` that you run today, such as \"langchain-trim limit=3000\" (default: the memory command, else as recorded, else full history)"
	f.StringVar(&o.current, "current", "", currentHelp)
}

func pluralFlag(f *policy.Field) string { return strings.ReplaceAll(f.Plural, "_", "-") }

// namedGrid has what the flags name. A single setting's flag, such as --limit, counts as a list of one value.
func (o *planOptions) namedGrid(s *study) (grid lab.Grid, err error) {
	presets := strings.Fields(strings.ReplaceAll(o.presets, ",", " "))
	if i := slices.IndexFunc(presets, func(name string) bool { return policy.PresetNamed(name) == nil }); i >= 0 {
		return grid, memory.Invalid("--presets names %q, which is none of %s", prose.Excerpt(presets[i], 40), policy.PresetField.ChoiceList())
	}
	grid.Strategies = o.strategies
	for field, list := range o.lists {
		grid = grid.With(field, *list)
	}
	for _, list := range o.vary {
		if grid, err = grid.Varying(list); err != nil {
			return grid, fmt.Errorf("--vary: %w", err)
		}
	}
	if s.Changed("preset") || s.Changed("strategy") {
		grid.Strategies = cmp.Or(grid.Strategies, s.settings.MenuChoice())
	}
	grid.Strategies = strings.Join(append([]string{grid.Strategies}, presets...), " ")
	grid.LimitsForEveryKnob = grid.List(policy.Limit) != "" && grid.List(policy.K) == "" && grid.HasOnlyPresets()
	for _, field := range slices.Concat(lab.MainLists, lab.OtherLists, policy.ForAgents) {
		if s.Changed(field.Flag()) && slices.Contains(lab.Sweepable, field) {
			grid = grid.With(field, cmp.Or(grid.List(field), field.Get(s.typed)))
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
	if s.settings.IsVerbatim() {
		s.settings = policy.FullHistory(s.settings)
	}
	sweep, err := c.SweepFor(lab.SweepRequest{Grid: grid, Target: o.target, Rank: o.rank, Current: o.current}, s.settings)
	if err != nil {
		return sweep, err
	}
	for _, sentence := range grid.Ambiguities() {
		fmt.Fprintln(s.env.Stderr, sentence)
	}
	warnOfIdleLists(s, grid, c.Suited(grid, s.settings), sweep.All)
	return sweep, nil
}

// warnOfIdleLists names each list of several values that was given and changes nothing.
func warnOfIdleLists(s *study, given, suited lab.Grid, all []memory.Settings) {
	for _, field := range lab.Sweepable {
		if slices.Contains(lab.MainLists, field) || !strings.ContainsAny(given.List(field), ", ") {
			continue
		}
		name := "vary " + field.Flag()
		if field.Plural != "" && s.Changed(pluralFlag(field)) {
			name = pluralFlag(field)
		}
		if same, _ := suited.With(field, "").Settings(s.settings); slices.Equal(same, all) {
			fmt.Fprintf(s.env.Stderr, "--%s applies to none of these strategies and presets.\n", name)
		}
	}
}
