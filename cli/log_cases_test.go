package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memplay/memory/conversation"
	"memplay/memory/lab"
)

// logCase is the right reading of a log. What it leaves out is not checked.
type logCase struct {
	File            string
	Args            []string
	Turns, Requests int
	Inputs, Replies []string
	PromptHas       []string             `json:"prompt_has"`
	PromptLacks     []string             `json:"prompt_lacks"`
	LastInputHas    []string             `json:"last_input_has"`
	Usage           []conversation.Usage `json:"recorded_usage"`
	OutputHasAny    []string             `json:"output_has_any"`
	StderrLacks     []string             `json:"stderr_lacks"`
}

func TestLogsAreReadAsTheyWereSent(t *testing.T) {
	t.Chdir("../memory/formats/testdata/logs")
	var cases []logCase
	listed, err := os.ReadFile("cases.json")
	must(t, err)
	must(t, json.Unmarshal(listed, &cases))
	if files, _ := filepath.Glob("*"); len(cases) != len(files)-1 {
		t.Errorf("there are %d cases for %d files", len(cases), len(files)-1)
	}
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			file, err := os.ReadFile(c.File)
			must(t, err)
			r := run(t, noVariables, string(file), append([]string{"replay", "-", "--json", "--prompts", "--strategy", "buffer"}, c.Args...)...)
			turns := r.replay(t).Turns
			c.checkTurns(t, turns)
			last := turns[len(turns)-1]
			wantPhrases(t, last.Prompt.Text, c.PromptHas, c.PromptLacks)
			wantPhrases(t, last.Input, c.LastInputHas, nil)
			wantPhrases(t, r.stderr, nil, c.StderrLacks)
			isShown := func(text string) bool { return strings.Contains(last.Prompt.Text+r.stderr, text) }
			if c.OutputHasAny != nil && !slices.ContainsFunc(c.OutputHasAny, isShown) {
				t.Errorf("none of %q is in %s", c.OutputHasAny, r.stderr)
			}
		})
	}
}

func (c logCase) checkTurns(t *testing.T, turns []lab.TurnJSON) {
	var (
		inputs, replies []string
		usages          []conversation.Usage
	)
	for _, turn := range turns {
		inputs, replies = append(inputs, turn.Input), append(replies, turn.Reply)
		for _, r := range turn.Requests {
			usages = append(usages, r.Recorded)
		}
	}
	agrees := func(want, got int) bool { return want == 0 || want == got }
	hasUsage := func(want, got conversation.Usage) bool {
		return agrees(want.InputTokens, got.InputTokens) && agrees(want.OutputTokens, got.OutputTokens) &&
			agrees(want.CachedTokens, got.CachedTokens) && agrees(want.WrittenTokens, got.WrittenTokens)
	}
	if !agrees(c.Turns, len(turns)) || !agrees(c.Requests, len(usages)) || c.Usage != nil && !slices.EqualFunc(c.Usage, usages, hasUsage) ||
		c.Inputs != nil && !slices.Equal(c.Inputs, inputs) || c.Replies != nil && !slices.Equal(c.Replies, replies) {
		t.Errorf("got the inputs %q, the replies %q and the usages %+v", inputs, replies, usages)
	}
}
