package function

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"memplay/memory/command"
	"memplay/memory/text/jsonforms"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// usage tells the commands in testdata how to call a function.
type usage struct {
	API                          API
	HasState, Compacts, WhenCold bool
	// Summaries are what the summariser answers, and Seconds the times of the requests.
	Summaries []string
	Seconds   []int64
}

// predict returns what the engine sends for each request.
func predict(t *testing.T, s memory.Settings, said conversation.Transcript) (prompts [][]conversation.ChatMessage, u usage) {
	m := policy.New(s)
	parts := source{Settings: m.Settings}
	u = usage{HasState: parts.HasState(), Compacts: parts.Compacts(), WhenCold: parts.WhenCold()}
	for range said.Turns() {
		m = m.Record(t.Context(), memtest.Offline().Roles(model.MayCall), said, func(p memory.Prompt) {
			if p.Memory.Summary.WrittenAt == p.Answer() {
				u.Summaries = append(u.Summaries, p.Memory.Summary.Text)
			}
			u.Seconds, prompts = append(u.Seconds, said[p.Answer()].Time.Unix()), append(prompts, p.Messages())
		}).After
	}
	return prompts, u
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

// functions runs those of one language, as one memory command.
type functions struct {
	*command.Runner
	language Language
	folder   string
	count    int
}

func startFunctions(t *testing.T, language Language) *functions {
	python, clients := os.Getenv("MEMPLAY_TEST_PYTHON"), os.Getenv("MEMPLAY_TEST_CLIENTS")
	if python == "" || clients == "" {
		t.Skip("run under .ci/libraries")
	}
	line := python + " testdata/command.py"
	if language == TypeScript {
		line = clients + "/node/bin/node --no-warnings --experimental-strip-types testdata/command.mjs"
	}
	runner, err := command.New(command.Config{Line: line, Workers: 1, Timeout: time.Minute, Stderr: os.Stderr})
	must(t, err)
	t.Cleanup(func() { must(t, runner.Close(context.Background())) })
	f := &functions{Runner: runner, language: language, folder: t.TempDir()}
	must(t, os.Symlink(filepath.Join(clients, "node_modules"), filepath.Join(f.folder, "node_modules")))
	return f
}

// check exports the settings, and wants the function to send what the engine does.
func (f *functions) check(t *testing.T, s memory.Settings, said conversation.Transcript, api API) {
	code, err := Write(s, said, f.language, api)
	must(t, err)
	want, u := predict(t, s, said)
	u.API = api
	usageText, err := json.Marshal(u)
	must(t, err)
	f.count++
	path := filepath.Join(f.folder, fmt.Sprint(f.count, map[Language]string{Python: ".py", TypeScript: ".mts"}[f.language]))
	must(t, errors.Join(os.WriteFile(path, []byte(code), 0o644), os.WriteFile(path+".json", usageText, 0o644)))

	s.Strategy = memory.AsCommand
	prompts, err := f.Prompts(t.Context(), "", path, policy.New(s).RecordedRequests(said, nil))
	must(t, err)
	verify.Equal(t, len(prompts), len(want))
	for i, sent := range prompts {
		got, wantMarks := conversation.Transcript(sent.Messages(said)).Messages(), []int{}
		if api == Anthropic {
			wantMarks = []int{0, len(got) - 1} // the last message, and the system prompt
		}
		verify.Equal(t, asFor(api, got), asFor(api, want[i]))
		verify.Equal(t, sent.Marks, wantMarks)
	}
}

// asFor allows for Anthropic's shape, in which arguments are parsed and written again, and the user's messages in a row are one.
func asFor(api API, messages []conversation.ChatMessage) (spelt []conversation.ChatMessage) {
	if api != Anthropic {
		return messages
	}
	for _, m := range messages {
		if last := len(spelt) - 1; m.Role == conversation.User && spelt[last].Role == conversation.User {
			spelt[last].Content += "\n" + m.Content
			continue
		}
		if calls := slices.Clone(m.Calls()); len(calls) > 0 {
			for i := range calls {
				calls[i].Arguments = jsonforms.Compact(calls[i].Arguments)
			}
			m = conversation.NewCallMessage(m.Content, calls...).Chat()
		}
		spelt = append(spelt, m)
	}
	return spelt
}

func TestFunctionsSendWhatWePredict(t *testing.T) {
	madeUp, recorded := memtest.AgentLog(1, 4), realConversations(t)
	for _, language := range []Language{Python, TypeScript} {
		t.Run(string(language), func(t *testing.T) {
			f := startFunctions(t, language)
			for i, text := range policies {
				t.Run(text, func(t *testing.T) {
					s := settingsOf(text)
					f.check(t, s, madeUp, OpenAI)
					f.check(t, s, madeUp, Anthropic)
					if len(recorded) > 0 && i%2 == 0 {
						f.check(t, s, recorded[i%len(recorded)], OpenAI)
					}
				})
			}
		})
	}
}

func TestEachPolicyOfTheseTestsChangesAPrompt(t *testing.T) {
	madeUp := memtest.AgentLog(1, 4)
	whole, _ := predict(t, settingsOf(policies[0]), madeUp)
	for _, text := range policies[1:] {
		if prompts, _ := predict(t, settingsOf(text), madeUp); reflect.DeepEqual(prompts, whole) {
			t.Errorf("%s changes no prompt, and so tests nothing", text)
		}
	}
}

func settingsOf(text string) memory.Settings {
	return memtest.Settings(strings.Fields("strategy buffer " + text)...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
