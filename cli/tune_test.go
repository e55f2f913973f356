package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/policy"
	"memplay/storage/sqlite"
)

const bakery = "../docs/examples/bakery.txt"

func (r result) tuning(t *testing.T) (out lab.TuningJSON) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &out); err != nil {
		t.Fatalf("%v in %+v", err, r)
	}
	return out
}

func TestEachTunedResultEqualsItsReplay(t *testing.T) {
	r := run(t, noVariables, "", "tune", example, "--strategies", "token,summary-buffer", "--limits", "60,400", "--format", "text", "--json")
	out := r.tuning(t)
	verify.Equal(t, r.code, 0)
	verify.Equal(t, len(out.Results), 4)
	verify.Equal(t, out.Best.Settings.Strategy, "token")
	verify.Equal(t, out.Best.Settings.Limit, 400)
	if !strings.Contains(r.stderr, "do not predict") {
		t.Fatalf("got %+v", r)
	}
	for _, got := range out.Results {
		settings := []string{"--instructions", "", "--format", "text", "--strategy", got.Settings.Strategy, "--limit", strconv.Itoa(got.Settings.Limit)}
		replay := run(t, noVariables, "", append([]string{"replay", example, "--json"}, settings...)...).replay(t)
		kept, peak := 0, 0
		for _, p := range replay.Probes {
			if p.Kept {
				kept++
			}
		}
		for _, turn := range replay.Turns {
			peak = max(peak, turn.Prompt.Tokens)
		}
		verify.Equal(t, *got.Settings, *replay.Settings)
		verify.Equal(t, got.TotalTokens, replay.Totals.Tokens())
		verify.Equal(t, got.Kept, kept)
		verify.Equal(t, got.PeakPromptTokens, peak)
	}
}

func TestAMissedTargetExitsWithOne(t *testing.T) {
	args := []string{"tune", example, "--strategy", "token", "--limit", "150", "--json"}
	if r := run(t, noVariables, "", args...); r.code != 1 || !strings.Contains(r.stdout, `"best": null`) || len(r.tuning(t).Results) != 1 {
		t.Errorf("got %+v", r)
	}
	if r := run(t, noVariables, "", append(args, "--target", "50")...); r.code != 0 || r.tuning(t).Best.Kept != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestTheFlagOfAPresetsMainSettingIsAListOfOne(t *testing.T) {
	for _, p := range policy.Presets {
		knob := p.Knob
		flag := "--" + p.Knob.Flag()
		results := run(t, noVariables, "", "tune", example, "--preset", p.Name, flag, "77", "--summary-limit", "99", "--json").tuning(t).Results
		if len(results) != 1 || knob.Get(*results[0].Settings) != "77" {
			t.Errorf("%s %s 77 gave %d results: %+v", p.Name, flag, len(results), results)
		}
	}
}

func TestAPresetsSweepTakesLimitsOrReachesTheWholeConversation(t *testing.T) {
	const withTools = "../memory/workshop/lessons/tools.json"
	for _, p := range policy.Presets {
		args := []string{"tune", withTools, "--preset", p.Name, "--summary-limit", "99", "--json"}
		if r := run(t, noVariables, "", args...); r.code != 0 {
			t.Errorf("%s: %s", p.Name, r.stderr)
		}
		knob := p.Knob
		results := run(t, noVariables, "", append(args, "--limits", "77")...).tuning(t).Results
		if len(results) != 1 || knob.Get(*results[0].Settings) != "77" {
			t.Errorf("%s --limits 77 gave %d results: %+v", p.Name, len(results), results)
		}
	}
}

func TestAFlagThatAPresetIgnoresIsPointedOut(t *testing.T) {
	for preset, want := range map[string]bool{"agents-session": true, "langchain-summarize": true, "llamaindex": false} {
		r := run(t, noVariables, "", "replay", example, "--preset", preset, "--limit", "500")
		if r.code != 0 || strings.Contains(r.stderr, "--limit has no effect") != want {
			t.Errorf("%s: exit %d, %s", preset, r.code, r.stderr)
		}
	}
}

func TestTuneByMoneyAsCSV(t *testing.T) {
	args := strings.Fields(
		"tune " + bakery + " --strategies buffer,token --limits 700 --target 10 --csv --cache-min 100 --cache-step 1 --price 1,0.1,4",
	)
	for rank, best := range map[string]string{"tokens": "token", "money": "buffer"} {
		rows, err := csv.NewReader(strings.NewReader(run(t, noVariables, "", append(args, "--rank", rank)...).stdout)).ReadAll()
		if err != nil || len(rows) != 3 {
			t.Fatal(rows, err)
		}
		for _, row := range rows[1:] {
			if (row[len(row)-1] == "true") != (row[0] == best) {
				t.Errorf("by %s: got %q", rank, rows)
			}
		}
	}
}

func TestARepeatedSweepMakesNoNewCalls(t *testing.T) {
	p := memtest.NewProvider(t)
	args := []string{
		"tune",
		example,
		"--json",
		"--target",
		"0",
		"--model",
		memtest.Writer,
		"--embedder",
		memtest.Embedder,
		"--db",
		filepath.Join(t.TempDir(), "cache.db"),
	}
	first := run(t, p.Getenv, "", args...)
	calls := len(p.Requests())
	if !strings.HasPrefix(first.stderr, fmt.Sprintf("Making up to %d calls", calls)) {
		t.Errorf("%d calls, after saying: %s", calls, first.stderr)
	}
	if second := run(t, p.Getenv, "", args...); len(p.Requests()) != calls || second != (result{0, first.stdout, ""}) {
		t.Errorf("the second sweep made %d calls: %s", len(p.Requests())-calls, second.stderr)
	}
}

func TestAFailingModelEndsTheSweep(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(memtest.Always(memtest.Refuse(http.StatusUnauthorized, "")))
	r := run(t, p.Getenv, "", "tune", example, "--json", "--model", memtest.Writer, "--db", filepath.Join(t.TempDir(), "cache.db"))
	verify.Equal(t, r.code, 1)
	verify.Equal(t, len(p.Requests()), 3)
	if !strings.Contains(r.stderr, "OPENAI_API_KEY") || len(r.tuning(t).Results) == 0 {
		t.Fatalf("after %d calls: %d %s", len(p.Requests()), r.code, r.stderr)
	}
}

func TestSettingsComeFromFlagsThenTheFileAndModelsFromFlagsAlone(t *testing.T) {
	const file = `{"settings": {"strategy": "token", "limit": 9, "model": "openai:x"}, "messages": [{"role": "user", "content": "a"}]}`
	if s := run(t, noVariables, file, "replay", "-", "--json", "--limit", "7").replay(t).Settings; s.Strategy != "token" || s.Limit != 7 ||
		s.Model != "builtin" {
		t.Errorf("got %+v", s)
	}
}

func TestAFileOfManyIsListed(t *testing.T) {
	const file = `[{"role": "user", "content": "First\u001b[2J"}]` + "\n" + `[{"role": "user", "content": "Second"}]`
	if r := run(t, noVariables, file, "replay", "-"); r.code != 2 || !strings.Contains(r.stderr, "1  First[2J (1 turn)") ||
		!strings.Contains(r.stderr, "--conversation N") {
		t.Errorf("got %+v", r)
	}
	db := filepath.Join(t.TempDir(), "chats.db")
	r := run(t, noVariables, file, "import", "-", "--conversation", "2", "--db", db, "--k", "9")
	store, err := sqlite.Open(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	c, err := chat.NewService(chat.Config{Store: store}).Get(t.Context(), strings.TrimPrefix(strings.TrimSpace(r.stdout), "/chats/"))
	if err != nil || c.Title != "Second" || c.Settings.K != 9 {
		t.Errorf("got %+v, %v after %+v", c, err, r)
	}
}

func TestAPassingFailureNeverChangesAResult(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(func(memtest.Request) http.HandlerFunc {
		if len(p.Requests()) == 3 {
			return memtest.Say("")
		}
		return nil
	})
	args := []string{
		"tune",
		example,
		"--strategies",
		"summary,buffer",
		"--json",
		"--model",
		memtest.Writer,
		"--db",
		filepath.Join(t.TempDir(), "cache.db"),
	}
	if r := run(t, p.Getenv, "", args...); r.code != 1 || !strings.Contains(r.stderr, "has no result: in turn 3") ||
		len(r.tuning(t).Results) != 1 {
		t.Errorf("got %d %s", r.code, r.stderr)
	}
	if r := run(t, p.Getenv, "", args...); r.code != 0 || len(p.Requests()) != 8+1 {
		t.Errorf("after %d calls: %s", len(p.Requests()), r.stderr)
	}
}

func TestEmbeddingsAreForecastBeyondOneBatch(t *testing.T) {
	p := memtest.NewProvider(t)
	conversation, probes := memtest.LongConversation(1, 70, 5)
	var file strings.Builder
	scenario := &formats.Scenario{Transcript: conversation, Probes: probes}
	if err := scenario.WriteJSON(&file, memtest.Settings("strategy", "vector")); err != nil {
		t.Fatal(err)
	}
	r := run(t, p.Getenv, file.String(), "replay", "-", "--embedder", memtest.Embedder, "--db", filepath.Join(t.TempDir(), "cache.db"))
	if !strings.HasPrefix(r.stderr, fmt.Sprintf("Making up to %d calls", len(p.Requests()))) {
		t.Errorf("%d calls, after saying: %.80s", len(p.Requests()), r.stderr)
	}
}

func TestAnySettingCanBeVaried(t *testing.T) {
	csvOf := func(flags ...string) result {
		return run(t, noVariables, "", append([]string{"tune", bakery, "--csv", "--target", "0", "--strategies", "token"}, flags...)...)
	}
	if plural, varied := csvOf("--limits", "200,400"), csvOf("--vary", "limit=200", "--vary", "LIMIT=400"); plural.stdout != varied.stdout {
		t.Errorf("--limits gives %+v, and --vary %+v", plural, varied)
	}
	if r := csvOf("--limit", "200", "--vary", "evict=message,exchange"); strings.Count(r.stdout, "\ntoken,200") != 2 {
		t.Errorf("got %+v", r)
	}
	for list, want := range map[string]string{
		"limits=3": "a setting with its values", "limit": "a setting with its values", "evict=all": "evict must be one of",
		"instructions=a,b": "cannot be varied",
	} {
		if r := csvOf("--vary", list); r.code != 2 || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: got %+v", list, r)
		}
	}
}
