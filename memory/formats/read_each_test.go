package formats

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestAnUnreadableConversationHidesNoOtherThatCanBeReached(t *testing.T) {
	const good = `{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}`
	list := good[len(`{"messages": `) : len(good)-1]
	lines := func(each ...string) string { return strings.Join(each, "\n") }
	for file, want := range map[string]string{
		lines(good, good[:40], "", good):                     "ok, line 2, ok",
		"\ufeff" + lines("oops", good+"\r", good):            "line 1, ok, ok",
		lines(good, strings.Replace(good, "Hi", "\xff", 1)):  "ok, line 2 is not UTF-8; save the file as UTF-8",
		lines(good, `{"messages": 5}`, good):                 "ok, line 2, ok",
		lines("[", good+",", `{"messages": [7]},`, good+"]"): "ok, line 3, ok",
		lines("[", good+",", "{oops},", good+"]"):            "ok, line 3",
		lines(list[:30], list, list):                         "line 1, ok, ok",
		lines(`{"messages":`, list, "}"):                     "ok",
		lines("User: Hi", "AI: Send this:", good):            "ok",
		lines("[", good, "]"):                                "ok",
		lines("User: Hi", "AI: Hello"):                       "ok",
		"":                                                   "the file is empty",
	} {
		var got []string
		err := ReadEach([]File{{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(file)), nil }}}, UsualLimits, func(_ string, _ *Scenario, fault error) error {
			place, _, _ := strings.Cut(strings.Replace(fmt.Sprint(fault), "<nil>", "ok", 1), ":")
			got = append(got, place)
			return nil
		})
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}

	broken := lines(good, good[:40], good)
	_, err := Read(strings.NewReader(broken), 0, UsualLimits)
	if choice, offered := errors.AsType[*Choice](err); !offered || choice.Total != 3 || choice.Listed[1].Problem == "" {
		t.Errorf("with no number, got %v", err)
	}
	if _, err := Read(strings.NewReader(broken), 3, UsualLimits); err != nil {
		t.Errorf("the one after the broken line: %v", err)
	}
}

func TestAProbesRequestCountsInTheFilesOwnMessages(t *testing.T) {
	const messages = `[{"role": "system", "content": "s"}, {"role": "user", "content": "a"}, {"role": "user", "content": "b"},
		{"role": "assistant", "content": "c"}, {"role": "user", "content": "d"}]`
	for probe, want := range map[string]string{
		`{"at": 3, "expect": ["a"], "forbid": ["z"]}`: "at 1, and 3 in the file",
		`{"at": 3, "forbid": ["A", "z"]}`:             "check their spelling: z.",
		`{"at": 2, "expect": ["a"]}`:                  "at 2 is not an assistant's message",
		`{"at": 0, "expect": ["a"]}`:                  "at 0 is a system message",
		`{"at": 5, "expect": ["a"]}`:                  "at 5 is out of range",
		`{"at": "3", "expect": ["a"]}`:                `"at" must be a whole number`,
		`{"at": 3, "evidence": [4]}`:                  "must come before",
		`{"at": 3, "forbid": [" "]}`:                  "an empty phrase",
		`{"at": 3, "expects": ["a"]}`:                 `the key "expects" is unknown`,
		`{"expect": ["a"]}`:                           `"question" is missing`,
	} {
		s, err := Read(strings.NewReader(`{"messages": `+messages+`, "probes": [`+probe+`]}`), 0, UsualLimits)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("at %d, and %d in the file", s.Probes[0].At, s.Probes[0].InFile(s.Sources).At) + strings.Join(s.Notices, "")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s", probe, got)
		}
	}
}
