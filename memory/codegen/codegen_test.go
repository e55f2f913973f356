package codegen

import (
	"strings"
	"testing"

	"memplay/memory/memtest"
)

func TestAStyleRefusesWhatItWouldLeaveOut(t *testing.T) {
	for _, tc := range []struct{ style, settings, named string }{
		{"current", "strategy token prune_to 50", "--prune-to 50"},
		{"classic", "strategy token prune_to 50", "--prune-to 50"},
		{"current", "strategy buffer recall 100", "--recall 100"},
		{"current", "strategy entity", "--strategy entity"},
		{"current", "strategy buffer result_cap 100", "--result-cap 100"},
		{"current", "strategy buffer clear_over 100", "--clear-over 100"},
		{"classic", "strategy buffer clear placeholder", "--clear placeholder"},
		{"python-openai", "strategy token", "--strategy token"},
		{"typescript-anthropic", "strategy buffer entities true", "--entities true"},
		{"python-anthropic", "strategy buffer reset_every 3", "--reset-every 3"},
	} {
		s := memtest.Settings(strings.Fields(tc.settings)...)
		style, _ := Choose(tc.style, s, nil)
		if _, err := style.Write(s, nil); err == nil || !strings.Contains(err.Error(), tc.named) {
			t.Errorf("%+v: got %v", tc, err)
		}
	}
}

func TestTheUsualStyleIsOneThatCanExpressTheSettings(t *testing.T) {
	for settings, want := range map[string]string{
		"preset langchain-trim":                     "current",
		"preset agents-trimmer":                     "current",
		"preset anthropic-clear-tools":              "python-anthropic",
		"strategy buffer results table":             "python-openai",
		"strategy compact model anthropic:claude-x": "python-anthropic",
	} {
		s := memtest.Settings(strings.Fields(settings)...)
		style, _ := Choose("", s, nil)
		if _, err := style.Write(s, nil); err != nil || style.Name != want {
			t.Errorf("%s: got %s, %v", settings, style.Name, err)
		}
	}
}

func TestAToolsNameStaysText(t *testing.T) {
	s := memtest.Settings("strategy", "buffer", "result_cap", "100", "clear_spare", "a\nimport\u2028os\"]")
	for _, style := range Styles[1:5] {
		p, err := style.Write(s, nil)
		if err != nil || !strings.Contains(p.Code, `["a","import","os\"]"]`) || strings.Contains(p.Code, "\nimport os") || strings.Contains(p.Code, "\u2028") {
			t.Errorf("%v\n%s", err, p.Code)
		}
	}
}
