package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// importCase is the right reading of a file as some tool saves it.
type importCase struct {
	Name, File string
	Args       []string
	Turns      []struct {
		Input      *string
		InputHas   []string `json:"input_has"`
		InputLacks []string `json:"input_lacks"`
		ReplyHas   []string `json:"reply_has"`
		ReplyLacks []string `json:"reply_lacks"`
	}
	HistoryHas   []string `json:"history_has"`
	HistoryLacks []string `json:"history_lacks"`
	RefusalHas   []string `json:"refusal_has"`
}

func wantPhrases(t *testing.T, text string, has, lacks []string) {
	t.Helper()
	for _, phrase := range slices.Concat(has, lacks) {
		if strings.Contains(text, phrase) != slices.Contains(has, phrase) {
			t.Errorf("%q is wrong about %q", text, phrase)
		}
	}
}

func TestFilesAsPeoplesToolsSaveThem(t *testing.T) {
	const dir = "../memory/formats/testdata/imports"
	var cases []importCase
	listed, err := os.ReadFile(filepath.Join(dir, "cases.json"))
	must(t, err)
	must(t, json.Unmarshal(listed, &cases))
	if files, _ := os.ReadDir(dir); len(cases) != len(files)-1 {
		t.Errorf("there are %d cases for %d files", len(cases), len(files)-1)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			replay := []string{"replay", filepath.Join(dir, c.File), "--json", "--prompts", "--strategy", "buffer"}
			r := run(t, noVariables, "", append(replay, c.Args...)...)
			if c.Turns == nil {
				wantPhrases(t, r.stderr, c.RefusalHas, nil)
				if r.code != 2 {
					t.Errorf("got %+v", r)
				}
				return
			}
			turns := r.replay(t).Turns
			if len(turns) != len(c.Turns) {
				t.Fatalf("got %+v", turns)
			}
			for i, want := range c.Turns {
				if want.Input != nil && turns[i].Input != *want.Input {
					t.Errorf("input %d is %q", i+1, turns[i].Input)
				}
				wantPhrases(t, turns[i].Input, want.InputHas, want.InputLacks)
				wantPhrases(t, turns[i].Reply, want.ReplyHas, want.ReplyLacks)
			}
			wantPhrases(t, turns[len(turns)-1].Prompt.Text, c.HistoryHas, c.HistoryLacks)
		})
	}
}
