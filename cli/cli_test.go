package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memplay/cli"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

const example = "../memory/workshop/lessons/example.json"

type result struct {
	code           int
	stdout, stderr string
}

func noVariables(string) string { return "" }

func run(t *testing.T, getenv func(string) string, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	code := cli.Run(t.Context(), args, cli.Env{Getenv: getenv, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr})
	return result{code, stdout.String(), stderr.String()}
}

func (r result) replay(t *testing.T) (out lab.ReplayJSON) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &out); err != nil {
		t.Fatalf("%v in %+v", err, r)
	}
	return out
}

func TestReplayAsJSON(t *testing.T) {
	const file = `{"messages": [{"role": "system", "content": "Be brief."},
		{"role": "user", "content": "I land in Porto on 14 May."}, {"role": "assistant", "content": "Noted."}],
		"probes": [{"question": "When do I land?", "expect": ["14 May"]}]}`
	r := run(t, noVariables, file, "replay", "--json", "-", "--ask", "--prompts")
	out := r.replay(t)
	turn := out.Turns[0]
	verify.Equal(t, r.code, 0)
	verify.Equal(t, r.stderr, "")
	verify.Equal(t, turn.Prompt.Text, "System: Be brief.\nHuman: I land in Porto on 14 May.")
	verify.Equal(t, turn.Memory.WindowTokens, 23)
	if want := (lab.Totals{InputTokens: 7 + 13 + 3, OutputTokens: 3, Calls: 1}); out.Totals != want {
		t.Errorf("totals %+v, want %+v", out.Totals, want)
	}
	if p := out.Probes[0]; !p.Kept || p.Where != "window" || !strings.Contains(p.Answer, "14 May") {
		t.Errorf("got %+v", p)
	}

	out = run(t, noVariables, file, "replay", "-", "--json", "--instructions", "Mine.").replay(t)
	if out.Settings.Instructions != "Mine." || out.Turns[0].Prompt.Text != "" || out.Probes[0].Answer != "" {
		t.Errorf("got %+v", out)
	}
}

func TestReplayOnARealModelSaysTheCostAndCaches(t *testing.T) {
	p := memtest.NewProvider(t)
	db := filepath.Join(t.TempDir(), "cache.db")
	getenv := func(name string) string {
		return cmp.Or(p.Getenv(name), map[string]string{"MEMPLAY_DB": db, "MEMPLAY_SUMMARIZER": memtest.Writer}[name])
	}
	args := []string{"replay", example, "--strategy", "summary", "--json"}

	run(t, getenv, "", append(args, "--summarizer", "builtin")...)
	if _, err := os.Stat(db); err == nil {
		t.Error("the built-in model opened the database")
	}

	p.Script(memtest.OnSummary(memtest.Say("")))
	if r := run(t, getenv, "", args...); r.code != 1 || !strings.Contains(r.stderr, "16 messages pending") ||
		r.replay(t).Turns[0].Warning == "" {
		t.Errorf("with a failing summariser: %d %s", r.code, r.stderr)
	}
	p.Script(nil)
	first := run(t, getenv, "", args...)
	calls := len(p.Requests())
	second := run(t, getenv, "", args...)
	if !strings.HasPrefix(first.stderr, "Making up to 8 calls to real models") || calls != 5+8 {
		t.Errorf("after %d calls: %s", calls, first.stderr)
	}
	verify.Equal(t, len(p.Requests()), calls)
	verify.Equal(t, second.stderr, "")
	verify.Equal(t, second.replay(t).Totals, first.replay(t).Totals)
	if !second.replay(t).Turns[7].Calls[1].Cached {
		t.Fatalf("the second run made %d calls: %s", len(p.Requests())-calls, second.stderr)
	}
}

func TestARerunAfterOneFailureSaysWhatItWillSpend(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(func(memtest.Request) http.HandlerFunc {
		if len(p.Requests()) == 2 {
			return memtest.Say("")
		}
		return nil
	})
	args := []string{"replay", example, "--strategy", "summary", "--model", memtest.Writer, "--db", filepath.Join(t.TempDir(), "cache.db")}
	run(t, p.Getenv, "", args...)
	if r := run(t, p.Getenv, "", args...); !strings.HasPrefix(r.stderr, "Making up to 7 ") || len(p.Requests()) != 8+7 {
		t.Errorf("after %d calls: %s", len(p.Requests()), r.stderr)
	}
}

func TestBadUsageExitsWithTwo(t *testing.T) {
	for command, want := range map[string]string{
		"frobnicate":                     `there is no command "frobnicate"`,
		"replay":                         "replay takes one FILE",
		"replay missing.json":            "missing.json",
		"replay .":                       "is a directory",
		"replay -":                       "standard input: the file is empty",
		"replay - --limit -1":            "--limit must be a whole number from 0 to 1,000,000",
		"replay - --summary-top-p 2":     "--summary-top-p must be a number from 0 to 1",
		"replay - --colour":              "unknown flag: --colour",
		"replay - --model openai:gpt-4o": "set OPENAI_API_KEY",
		"replay - --conversation 0":      "counts from 1",
		"replay - --price 1,2":           "--price takes three amounts",
		"replay " + example + " --price openai:x=1,2,3": "none of the models here",
		"tune " + example + " --target 101":             "target must be a percentage",
		"tune " + example + " --limits 10,x":            "limit must be a whole number",
		"tune " + example + " --json --csv":             "choose one",
		"serve --addr 8080":                             "--addr must be HOST:PORT",
		"--addr 0.0.0.0:0":                              "use a loopback address",
		"--budget 5":                                    "--budget needs --workshop",
		"--workshop --room-budget -1":                   "--room-budget cannot be negative",
		"--workshop --join-code -":                      "--join-code must have",
		"--ttl -1h":                                     "--ttl cannot be negative",
		"--ttl soon":                                    "--ttl",
		"--new-link":                                    "--new-link needs --public-url",
		"--public-url play.test":                        "--public-url must be",
		"--addr 127.0.0.1:0 --db mysql://h/db":          "--db must be the path",
	} {
		if r := run(t, noVariables, "", strings.Fields(command)...); r.code != 2 || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: got %+v, want %q", command, r, want)
		}
	}
}

func TestHelpAndVersion(t *testing.T) {
	for command, want := range map[string]string{
		"--help":        "--ttl",
		"help replay":   "--prompts",
		"replay -h":     "summary-buffer",
		"help settings": "--clear-overs LIST",
		"help tune":     "--vary NAME=A,B",
		"help check":    "Examples:",
		"help import":   "--db",
		"version":       "memplay ",
	} {
		if r := run(t, noVariables, "", strings.Fields(command)...); r.code != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("%s: got %+v", command, r)
		}
	}
}

func TestADeadEmbedderFailsTheReplayAndSparesTheSummariser(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(memtest.On(memtest.Request.IsEmbedding, memtest.Refuse(404, "")))
	r := run(t, p.Getenv, "", "replay", example, "--strategy", "summary", "--recall", "100", "--json",
		"--summarizer", memtest.Writer, "--embedder", memtest.Embedder, "--db", filepath.Join(t.TempDir(), "cache.db"))
	if r.code != 1 || !strings.Contains(r.stderr, "memplay: Recall fell back on keywords") || r.replay(t).Probes[0].Warning == "" {
		t.Errorf("got %d: %s", r.code, r.stderr)
	}
	if summaries, embeddings := len(p.Summaries()), len(p.Of(memtest.Request.IsEmbedding)); summaries != 8 || embeddings != 5 {
		t.Errorf("made %d summary calls and %d embedding calls", summaries, embeddings)
	}
}

func TestEveryLayerIsForecastAndCached(t *testing.T) {
	p := memtest.NewProvider(t)
	args := []string{"replay", "--entities", example, "--strategy", "inline-summary", "--recall", "100", "--json",
		"--model", memtest.Writer, "--embedder", memtest.Embedder, "--db", filepath.Join(t.TempDir(), "cache.db")}
	first := run(t, p.Getenv, "", args...)
	calls := len(p.Requests())
	if second := run(t, p.Getenv, "", args...); !strings.HasPrefix(first.stderr, fmt.Sprintf("Making up to %d calls", calls)) ||
		len(p.Requests()) != calls || second.replay(t).Totals != first.replay(t).Totals {
		t.Errorf("%d calls and then %d, after saying: %s", calls, len(p.Requests())-calls, first.stderr)
	}
	if r := run(t, p.Getenv, "", append(args, "--agent", "--ask")...); !strings.Contains(r.stderr, "2 questions, in up to 10 calls") {
		t.Errorf("an agent's questions were announced as: %s", r.stderr)
	}
}
