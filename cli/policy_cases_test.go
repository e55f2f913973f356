package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"memplay/memory/memtest"
)

// policyCases is what the libraries themselves sent on some recorded conversations.
type policyCases struct {
	Summary string
	Bills   []struct {
		Conversation, Calls int
		Input               int `json:"input_tokens"`
		Output              int `json:"output_tokens"`
	}
	Cases []struct {
		Settings     map[string]json.RawMessage
		Conversation int
		Calls        []recordedRequest
	}
	conversations []string
}

type recordedRequest struct {
	Message     int
	WindowStart int `json:"window_start"`
	Cleared     []int
	Summarized  bool
	TextCut     bool `json:"text_cut"`
}

type replayedRequests struct {
	Turns  []struct{ Requests []recordedRequest }
	Totals struct {
		Calls  int
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

func (r replayedRequests) all() (requests []recordedRequest) {
	for _, turn := range r.Turns {
		for _, request := range turn.Requests {
			if len(request.Cleared) == 0 {
				request.Cleared = nil
			}
			requests = append(requests, request)
		}
	}
	return requests
}

func readPolicyCases(t *testing.T) (c policyCases) {
	dir := os.Getenv("MEMPLAY_TEST_POLICIES")
	if dir == "" {
		t.Skip("set MEMPLAY_TEST_POLICIES to a folder with airline.jsonl and policy-cases.json")
	}
	cases, err := os.ReadFile(filepath.Join(dir, "policy-cases.json"))
	must(t, err)
	must(t, json.Unmarshal(cases, &c))
	conversations, err := os.ReadFile(filepath.Join(dir, "airline.jsonl"))
	must(t, err)
	c.conversations = strings.Split(string(conversations), "\n")
	return c
}

func replayRequests(t *testing.T, getenv func(string) string, file string, flags ...string) (replayed replayedRequests) {
	t.Helper()
	r := run(t, getenv, file, append([]string{"replay", "-", "--json"}, flags...)...)
	if err := json.Unmarshal([]byte(r.stdout), &replayed); err != nil || r.code != 0 {
		t.Fatal(flags, err, r.stderr)
	}
	return replayed
}

func TestEachPresetSendsWhatItsLibraryDid(t *testing.T) {
	c, provider, db := readPolicyCases(t), memtest.NewProvider(t), filepath.Join(t.TempDir(), "db")
	provider.Script(memtest.Always(memtest.Say(c.Summary)))
	matched := 0
	for _, recorded := range c.Cases {
		flags := []string{"--db", db, "--summarizer", memtest.Writer}
		for name, value := range recorded.Settings {
			flags = append(flags, fmt.Sprintf("--%s=%s", strings.ReplaceAll(name, "_", "-"), strings.Trim(string(value), `"`)))
		}
		got := replayRequests(t, provider.Getenv, c.conversations[recorded.Conversation], flags...).all()
		if !reflect.DeepEqual(got, recorded.Calls) {
			t.Errorf("conversation %d with %v:\n got %v\nwant %v", recorded.Conversation, flags[4:], got, recorded.Calls)
			continue
		}
		matched += len(got)
	}
	t.Logf("%d calls match", matched)
	if matched == 0 {
		t.Error("the file has no recorded calls")
	}
}

func TestFullHistoryIsBilledAsItWas(t *testing.T) {
	c := readPolicyCases(t)
	if len(c.Bills) == 0 {
		t.Fatal("the file has no bills")
	}
	for _, want := range c.Bills {
		got := replayRequests(t, memtest.NewProvider(t).Getenv, c.conversations[want.Conversation], "--strategy", "buffer").Totals
		if got.Calls != want.Calls || got.Input != want.Input || got.Output != want.Output {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
