package snippet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func write(t *testing.T, settings memory.Settings, transcript conversation.Transcript) string {
	t.Helper()
	code, err := LangChain(settings, transcript)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestEachStrategyHasAMemory(t *testing.T) {
	for _, s := range policy.Strategies {
		if code := write(t, memtest.Settings("strategy", s.Name), nil); strings.Contains(code, "memory=memory") == (s.Name == "none" || s.Name == policy.CompactName) {
			t.Errorf("%s:\n%s", s.Name, code)
		}
	}
}

func TestSettingsWithNoEquivalentAreStated(t *testing.T) {
	plain := []string{"strategy", "token", "model", "openai:gpt-4o"}
	if code := write(t, memtest.Settings(plain...), nil); strings.Contains(code, "No equivalent") {
		t.Errorf("got\n%s", code)
	}
	for _, pair := range [][]string{
		{"evict", "exchange"}, {"counting", "plain"},
		{"top_k", "5"}, {"agent", "true"}, {"model", "bedrock:x"}, {"strategy", "inline-summary"},
	} {
		if code := write(t, memtest.Settings(append(plain, pair...)...), nil); !strings.Contains(code, "\n# - "+pair[0]) {
			t.Errorf("%v:\n%s", pair, code)
		}
	}
}

const awkward = "Say \"\"\"{name}\"\"\" \\N{x} \\\n'); raise SystemExit(3) #\r\u2028\x00 京🎉"

func TestTextStaysInsideItsString(t *testing.T) {
	s := memtest.Settings("instructions", awkward, "summary_prompt", awkward, "model", "openai:"+awkward, "summarizer", "vertex:"+awkward)
	code := write(t, s, nil)
	if strings.ContainsAny(code, "\r\u2028\x00") || strings.Contains(code, "\n')") || !strings.Contains(code, "{{name}}") {
		t.Errorf("got\n%s", code)
	}
}

// converse runs each snippet in one process, since importing LangChain takes seconds. It then has the snippet's chain
// forget the greeting, and says the inputs.
const converse = `
import json, os, sys
for job in json.load(sys.stdin):
    print(job["Name"], file=sys.stderr)
    os.environ["OPENAI_BASE_URL"] = job["URL"]
    names = {"__name__": "__main__"}
    exec(job["Code"], names)
    chain = names["chain"]
    if chain.memory:
        chain.memory.clear()
    for line in job["Inputs"]:
        chain.predict(input=line)
`

type snippetJob struct {
	Name, Code, URL string
	Inputs          []string
	settings        memory.Settings
	lastRequest     []conversation.ChatMessage
}

func TestSnippetsRunOnLangChain(t *testing.T) {
	interpreter := os.Getenv("MEMPLAY_TEST_PYTHON")
	if interpreter == "" {
		t.Skip("run under .ci/libraries")
	}
	var inputs, texts []string
	for i := range 7 {
		inputs = append(inputs, fmt.Sprint("Line ", i, strings.Repeat(" of Größe 京", i%3), "."))
		texts = append(texts, inputs[i], "Fine.")
	}
	cases := [][]string{
		{"strategy", "token", "encoding", "cl100k_base", "counting", "chat-0301", "model", "openai:my-local-7b"},
		{"strategy", "window", "format", "text"}, {"strategy", "buffer", "instructions", ""},
		{"strategy", "summary-buffer", "instructions", awkward, "summary_prompt", awkward, "temperature", "0", "summary_top_p", "0.5"},
		{"strategy", "summary-buffer", "recall", "100", "entities", "true"}, {"strategy", "entity", "recall", "100", "format", "text"},
		{"strategy", "token", "model", "openrouter:a/b"},
	}
	for _, s := range policy.Strategies {
		if s.Name != policy.CompactName { // only a function can express that
			cases = append(cases, []string{"strategy", s.Name})
		}
	}
	var jobs []*snippetJob
	for _, pairs := range cases {
		job := &snippetJob{Name: fmt.Sprintf("%.50q", pairs), Inputs: inputs}
		job.settings = memtest.Settings(append([]string{"limit", "45", "k", "2"}, pairs...)...)
		server := httptest.NewServer(unstreamed(func(request []conversation.ChatMessage) { job.lastRequest = request }))
		t.Cleanup(server.Close)
		job.URL = server.URL + "/v1"
		job.Code = strings.ReplaceAll(write(t, job.settings, memtest.Transcript(texts...)), "https://openrouter.ai/api", server.URL)
		jobs = append(jobs, job)
	}

	stdin, _ := json.Marshal(jobs) // texts always encode
	run := exec.CommandContext(t.Context(), interpreter, "-c", converse)
	run.Env = append(os.Environ(), "OPENAI_API_KEY="+memtest.Key, "OPENROUTER_API_KEY="+memtest.Key, "NO_PROXY=127.0.0.1")
	var complaints strings.Builder // always some, because LangChain deprecates these classes
	run.Stdin, run.Stderr = bytes.NewReader(stdin), &complaints
	if out, err := run.Output(); err != nil || string(out) != strings.Repeat("Fine.\n", len(jobs)) {
		t.Fatalf("%v\n%s%s", err, out, &complaints)
	}
	for _, job := range jobs {
		t.Run(job.Name, func(t *testing.T) {
			checkLastPrompt(t, memtest.Replay(job.settings, texts[:len(texts)-2]...), inputs, job.lastRequest)
		})
	}
}

// checkLastPrompt wants the instructions, the inputs that our window holds, and others only if they are recalled.
func checkLastPrompt(t *testing.T, ours memory.Memory, inputs []string, request []conversation.ChatMessage) {
	t.Helper()
	var sent string
	for _, m := range request {
		sent += m.Content + "\n"
	}
	var held []int
	for i, input := range inputs[:len(inputs)-1] {
		if strings.Contains(sent, input) {
			held = append(held, 2*i)
		}
	}
	window := slices.DeleteFunc([]int{0, 2, 4, 6, 8, 10}, func(i int) bool { return i < ours.WindowStart })
	lacksWindow := slices.ContainsFunc(window, func(i int) bool { return !slices.Contains(held, i) })
	if holdsMore := len(held) > len(window); lacksWindow || holdsMore != policy.Recalls(ours) ||
		!strings.Contains(sent, ours.Settings.Instructions) {
		t.Errorf("our window has the inputs %v, and LangChain sent %v:\n%s", window, held, sent)
	}
}

// unstreamed is an OpenAI-style server that says "Fine." to everything, and reports each request for a reply.
func unstreamed(replying func([]conversation.ChatMessage)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []conversation.ChatMessage
			Input    json.RawMessage
			Limit    int `json:"max_completion_tokens"`
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if request.Limit > 0 {
			replying(request.Messages)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(
			w,
			`{"choices": [{"message": {"role": "assistant", "content": "Fine."}, "finish_reason": "stop"}], `+
				`"data": [{"index": 0, "embedding": [1, %d]}]}`,
			len(request.Input),
		)
	}
}
