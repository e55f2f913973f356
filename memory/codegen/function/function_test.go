package function

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// job is one function on one conversation, as the programs in testdata take it.
type job struct {
	Code, System                 string
	API                          API
	HasState, Compacts, WhenCold bool
	Messages                     json.RawMessage
	Requests                     []request
	Summaries                    []string

	name string
	want [][]conversation.ChatMessage
}

// request is made at a time in seconds, after so many of the messages.
type request struct{ Messages, Time int }

func newJob(t *testing.T, s memory.Settings, said conversation.Transcript, language Language, api API) job {
	code, err := Write(s, said, language, api)
	must(t, err)
	m := policy.New(s)
	parts := source{Settings: m.Settings}
	j := job{
		Code: code, System: s.Instructions, API: api, HasState: parts.HasState(), Compacts: parts.Compacts(), WhenCold: parts.WhenCold(),
		Summaries: []string{}, name: policy.Label(s) + " for " + string(api),
	}
	all := append([]conversation.ChatMessage{{Role: conversation.System, Content: s.Instructions}}, said.Messages()...)
	j.Messages, err = json.Marshal(all)
	if api == Anthropic {
		j.Messages, err = json.Marshal(inAnthropicShape(all))
	}
	must(t, err)
	for range said.Turns() {
		m = m.Record(t.Context(), memtest.Offline().Roles(model.MayCall), said, func(p memory.Prompt) {
			r := request{Messages: 1 + p.Answer(), Time: int(said[p.Answer()].Time.Unix())}
			if api == Anthropic {
				r.Messages = len(inAnthropicShape(all[:r.Messages]))
			}
			if p.Memory.Summary.WrittenAt == p.Answer() {
				j.Summaries = append(j.Summaries, p.Memory.Summary.Text)
			}
			j.Requests, j.want = append(j.Requests, r), append(j.want, p.Messages())
		}).After
	}
	return j
}

// policies each change the made-up agent's prompts, apart from the first.
var policies = []string{
	"",
	"results compact",
	"results table result_cap 301 clear_spare List",
	"result_cap 5",
	"clear_keep 2 clear_over 300 clear_trigger 3000",
	"clear preview clear_by turns clear_keep 1",
	"clear_batch 3000 clear_spare read,edit",
	"clear_when cold clear_keep 0",
	"clear_when cold clear_batch 6000 result_cap 1500 cache_life 5m",
	"strategy compact trigger 5000 keep 3 summary_limit 100",
	"strategy compact trigger 4000 keep 0 summary_limit 100 results table clear_batch 2500",
	"preset anthropic-clear-tools clear_trigger 5000",
}

// realConversations are the first few of the public airline ones, if those are there.
func realConversations(t *testing.T) (all []conversation.Transcript) {
	file, _ := os.ReadFile(filepath.Join(os.Getenv("MEMPLAY_TEST_DATA"), "airline.jsonl")) // the made-up conversation is tested anyway
	for line := range strings.Lines(string(file)) {
		scenario, err := formats.Read(strings.NewReader(line), 0, formats.UsualLimits)
		must(t, err)
		if all = append(all, scenario.Transcript); len(all) == 3 {
			break
		}
	}
	return all
}

func runnerOf(t *testing.T, language Language) *exec.Cmd {
	python, clients := os.Getenv("MEMPLAY_TEST_PYTHON"), os.Getenv("MEMPLAY_TEST_CLIENTS")
	if python == "" || clients == "" {
		t.Skip("run under .ci/libraries")
	}
	if language == Python {
		return exec.CommandContext(t.Context(), python, "testdata/run.py")
	}
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata")))
	must(t, os.Symlink(filepath.Join(clients, "node_modules"), filepath.Join(folder, "node_modules")))
	return exec.CommandContext(t.Context(), filepath.Join(clients, "node/bin/node"), "--experimental-strip-types", filepath.Join(folder, "run.mjs"))
}

func TestFunctionsSendWhatWePredict(t *testing.T) {
	for _, language := range []Language{Python, TypeScript} {
		t.Run(string(language), func(t *testing.T) {
			run, madeUp := runnerOf(t, language), memtest.AgentLog(1, 4)
			var jobs []job
			for i, text := range policies {
				s := memtest.Settings(strings.Fields("strategy buffer " + text)...)
				for _, api := range []API{OpenAI, Anthropic} {
					jobs = append(jobs, newJob(t, s, madeUp, language, api))
				}
				if i > 0 && reflect.DeepEqual(jobs[len(jobs)-1].want, jobs[0].want) {
					t.Errorf("%s changes no prompt, and so tests nothing", text)
				}
				if recorded := realConversations(t); len(recorded) > 0 && i%2 == 0 {
					jobs = append(jobs, newJob(t, s, recorded[i%len(recorded)], language, OpenAI))
				}
			}
			stdin, err := json.Marshal(jobs)
			must(t, err)
			var complaints strings.Builder
			run.Stdin, run.Stderr = bytes.NewReader(stdin), &complaints
			stdout, err := run.Output()
			var sent [][]json.RawMessage
			if err := cmp.Or(err, json.Unmarshal(stdout, &sent)); err != nil {
				t.Fatalf("%v\n%s", err, &complaints)
			}
			for i, j := range jobs {
				t.Run(j.name, func(t *testing.T) { j.check(t, sent[i]) })
			}
		})
	}
}

func (j job) check(t *testing.T, sent []json.RawMessage) {
	verify.Equal(t, len(sent), len(j.want))
	for i, want := range j.want {
		if j.API == Anthropic {
			checkAnthropicRequest(t, sent[i], want)
		} else {
			checkOpenAIRequest(t, sent[i], want)
		}
	}
}
