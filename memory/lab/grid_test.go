package lab

import (
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func TestEachListAppliesWhereItsSettingDoes(t *testing.T) {
	for grid, want := range map[*Grid][]string{
		{Strategies: "token window", lists: lists{"limit": "900", "k": "2", "prune_to": "100,50"}}: {
			"--strategy token --limit 900", "--strategy token --limit 900 --prune-to 50", "--strategy window --k 2",
		},
		{Strategies: "buffer langchain-trim agents-trimmer", lists: lists{"limit": "900", "clear_keep": "1"}}: {
			"--strategy buffer --clear placeholder --clear-keep 1", "--preset langchain-trim --limit 900", "--preset agents-trimmer --clear-keep 1",
		},
		{Strategies: "buffer", lists: lists{"clear": "off preview", "clear_trigger": "0 500"}}: {
			"--strategy buffer", "--strategy buffer --clear preview", "--strategy buffer --clear preview --clear-trigger 500",
		},
		{Strategies: "langchain-summarize agents-session llamaindex", lists: lists{"limit": "8", "flush": "2"}, LimitsForEveryKnob: true}: {
			"--preset langchain-summarize --trigger 8 --summary-limit 256", "--preset agents-session --keep 8",
			"--preset llamaindex --limit 8 --flush 2",
		},
		{Strategies: "langchain-summarize langchain-trim", lists: lists{"limit": "900", "trigger": "700", "keep": "4"}}: {
			"--preset langchain-summarize --trigger 700 --summary-limit 256 --keep 4", "--preset langchain-trim --limit 900",
		},
	} {
		all, err := grid.Settings(policy.Defaults())
		var got []string
		for _, s := range all {
			got = append(got, Flags(s))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v: got %q, %v", grid, got, err)
		}
	}
}

func TestSweptSettingsHaveLabelsOfTheirOwnAndAreReadBackFromTheirFlags(t *testing.T) {
	base := policy.Defaults()
	grid := Grid{lists: lists{"limit": "500", "k": "2", "clear": "off placeholder preview", "clear_trigger": "0 90", "clear_over": "100 500", "recall": "0 80"}}
	all, err := grid.Suited(booking(), base).Settings(base)
	if err != nil || !slices.ContainsFunc(all, func(s memory.Settings) bool { return s.Preset != "" }) {
		t.Fatal(err, len(all))
	}
	labels := map[string]bool{}
	for _, s := range all {
		if read, err := ParseSettings(Flags(s), base); err != nil || read != s || labels[policy.Label(s)] {
			t.Errorf("%s, labelled %s, is read as %s: %v", Flags(s), policy.Label(s), Flags(read), err)
		}
		labels[policy.Label(s)] = true
	}
}

func TestCurrentSettingsAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"LangChain-Trim limit=3,000":         "LangChain: trim · 3,000",
		"--preset=agents-session, --keep 12": "OpenAI Agents: session limit · keep 12",
		"token limit 500 entities":           "Token window · 500 · entities",
		"summary":                            "Summary only · cap 256",
		"token,limit=12,500":                 "Token window · 12,500",
		"trim-it":                            `"trim-it" is no strategy`,
		"limit=5":                            "must name a strategy or a preset",
		"token limit":                        "limit has no value",
		"token limit=many":                   "many",
	} {
		s, err := ParseSettings(text, memtest.Settings("summary_limit", "40"))
		if err == nil && policy.Label(s) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %s, %v", text, policy.Label(s), err)
		}
	}
}
