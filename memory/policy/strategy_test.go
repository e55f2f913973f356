package policy_test

import (
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// tenEach returns turns whose messages each add ten tokens to a window.
func tenEach(turns int) []string {
	return slices.Repeat([]string{"one two three four five six"}, 2*turns)
}

func TestStrategies(t *testing.T) {
	type counts struct{ forgotten, summarized, window int }
	for _, tc := range []struct {
		settings string
		turns    int
		want     counts
		sentence string
	}{
		{"strategy none", 3, counts{6, 0, 0}, "This strategy keeps nothing, so 2 messages dropped out of memory."},
		{"strategy buffer limit 5", 3, counts{0, 0, 6}, "Full history has no limit, so nothing left it."},
		{
			"strategy window k 2", 3, counts{2, 0, 4},
			"The window has room for 2 exchanges and this turn made one more, so 2 messages dropped out of memory.",
		},
		{"strategy window k 5", 3, counts{0, 0, 6}, "The window has room for 5 exchanges and holds 3, so nothing left it."},
		{"strategy window k 0", 6, counts{12, 0, 0}, "room for 0 exchanges"},
		{
			"strategy token limit 63", 3, counts{0, 0, 6},
			"This turn took the window to 63 tokens, within its limit of 63, so nothing left it.",
		},
		{
			"strategy token limit 62", 3, counts{1, 0, 5},
			"This turn took the window to 63 tokens, over its limit of 62, so 1 message dropped out of memory.",
		},
		{"strategy token limit 62 evict exchange", 3, counts{2, 0, 4}, "so 2 messages dropped"},
		{"strategy token limit 62 prune_to 50", 3, counts{4, 0, 2}, "(pruning goes down to 31)"},
		{"strategy token limit 62 prune_to 50", 4, counts{4, 0, 4}, "nothing left it"},
		{"strategy token limit 0", 3, counts{6, 0, 0}, "The window is empty"},
		{
			"strategy token limit 2", 3, counts{6, 0, 0},
			"The window is empty: the last reply alone would take it to 13 tokens against its limit of 2",
		},
		{"strategy token limit 20 evict exchange", 3, counts{6, 0, 0}, "the last exchange alone would take it to 23 tokens"},
		{"strategy summary", 3, counts{0, 6, 0}, "so 2 messages moved into the summary."},
		{"strategy summary-buffer limit 43", 3, counts{0, 2, 4}, "so 2 messages moved into the summary."},
		{"strategy summary-buffer limit 0", 3, counts{0, 6, 0}, "The window is empty"},
		{"strategy summary-buffer limit 23 reset_every 3", 3, counts{6, 0, 0}, "Memory is reset after every 3 turns"},
		{"strategy summary-buffer limit 23 reset_every 3", 5, counts{6, 2, 2}, "moved into the summary"},
		{"strategy inline-summary k 3", 2, counts{0, 0, 4}, "The summary starts after 3 exchanges, so nothing left it."},
		{
			"strategy inline-summary k 3", 3, counts{0, 6, 0},
			"From 3 exchanges on, only a summary is kept, so 6 messages moved into the summary.",
		},
		{
			"strategy inline-summary k 3", 4, counts{0, 8, 0},
			"The reply brought a new summary with it, so 2 messages moved into the summary.",
		},
		{"strategy inline-summary k 2 reset_every 3", 4, counts{6, 0, 2}, "The summary starts after 2 exchanges"},
		{"strategy vector", 3, counts{6, 0, 0}, "so 2 messages can now only be recalled."},
		{"strategy entity k 1", 3, counts{4, 0, 2}, "room for 1 exchange"},
		{"strategy buffer reset_every 2", 3, counts{4, 0, 2}, "nothing left it"},
		{"strategy window k 3 reset_every 2", 3, counts{4, 0, 2}, "holds 1"},
	} {
		m := memtest.Replay(memtest.Settings(strings.Fields(tc.settings)...), tenEach(tc.turns)...)
		if got := (counts{m.SummaryStart, m.SummarizedCount(), len(m.Window())}); got != tc.want {
			t.Errorf("%s after %d turns: got %+v, want %+v", tc.settings, tc.turns, got, tc.want)
		}
		if (m.Summary.Text != "") != (tc.want.summarized > 0) {
			t.Errorf("%s after %d turns: the summary is %q", tc.settings, tc.turns, m.Summary.Text)
		}
		if !strings.Contains(policy.Explain(m), tc.sentence) {
			t.Errorf("%s after %d turns: explained as %q, want %q", tc.settings, tc.turns, policy.Explain(m), tc.sentence)
		}
	}
}

func TestSettingsOutOfRangeAreRefusedByName(t *testing.T) {
	for _, tc := range [][3]string{
		{"limit", "-1", `limit must be a whole number from 0 to 1,000,000, not "-1"`},
		{"limit", "1.5", "limit must be a whole number"},
		{"limit", "", "limit must be a whole number"},
		{"k", "-3", "k must be a whole number from 0 to 10,000"},
		{"prune_to", "101", "prune_to must be a whole number from 1 to 100"},
		{"temperature", "NaN", "temperature must be a number from 0 to 2"},
		{"summary_top_p", "1.1", "summary_top_p must be a number from 0 to 1"},
		{"strategy", "magic", "strategy must be one of none, buffer, window, token, summary, summary-buffer"},
		{"encoding", "gpt2", "encoding must be one of o200k_base, cl100k_base, p50k_base, r50k_base"},
		{"instructions", strings.Repeat("a", memory.MaxText+1), "instructions cannot be used: the text is over the limit of 256 KB"},
	} {
		field := policy.FieldNamed(tc[0])
		s := policy.Defaults()
		if err := field.Set(&s, tc[1]); err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("%s: got %v, want %q", tc[0], err, tc[2])
		}
		if s != policy.Defaults() {
			t.Errorf("a refused %s changed the settings", tc[0])
		}
	}
}

func TestEncodingFollowsTheModel(t *testing.T) {
	for _, tc := range []struct {
		settings, encoding string
		estimated          bool
	}{
		{"model builtin", "o200k_base", false},
		{"model openai:gpt-4", "cl100k_base", false},
		{"model openrouter:openai/gpt-4o", "o200k_base", false},
		{"model openai:gpt-4 encoding o200k_base", "o200k_base", true},
		{"model openai:my-local-7b", "o200k_base", true},
	} {
		s := policy.New(memtest.Settings(strings.Fields(tc.settings)...)).Settings
		if string(s.Encoding) != tc.encoding || s.Estimated() != tc.estimated {
			t.Errorf("%s: got %s, estimated %v", tc.settings, s.Encoding, s.Estimated())
		}
	}
}
