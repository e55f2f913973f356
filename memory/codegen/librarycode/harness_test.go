package librarycode

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
)

// job is a Job of testdata/harness.py.
type job struct {
	Package     string       `json:"package"`
	Code        string       `json:"code"`
	URL         string       `json:"url"`
	Inputs      []string     `json:"inputs"`
	Results     []toolResult `json:"results"`
	CountsCalls bool         `json:"counts_calls"`

	model *scriptedModel
}

type toolResult struct {
	Tool      string `json:"tool"`
	Arguments string `json:"arguments"`
	Text      string `json:"text"`
}

// newJob leaves the program as it is, unless it spells out a provider's address, which becomes that of the scripted model.
func newJob(t *testing.T, s memory.Settings, transcript conversation.Transcript) *job {
	program := write(t, s)
	j := &job{Package: program.Library.Package, Results: []toolResult{}, model: newScriptedModel(transcript)}
	server := httptest.NewServer(j.model)
	t.Cleanup(server.Close)
	j.URL = server.URL + "/v1"
	j.Code = strings.ReplaceAll(program.Code, "https://openrouter.ai/api/v1", j.URL)
	if strings.Count(j.Code, `="http`) != strings.Count(j.Code, j.URL) {
		t.Fatalf("the program would call another server:\n%s", j.Code)
	}
	calls := map[string]conversation.ToolCall{}
	for _, m := range transcript {
		for _, call := range m.Calls() {
			calls[call.ID] = call
		}
		switch m.Role {
		case conversation.User:
			j.Inputs = append(j.Inputs, m.Content)
		case conversation.Tool:
			j.Results = append(j.Results, toolResult{Tool: calls[m.CallID].Name, Arguments: calls[m.CallID].Arguments, Text: m.Content})
		}
	}
	return j
}

// runJobs takes one process for all, because importing the libraries is slow. It returns each job's traceback, or "".
func runJobs(t *testing.T, interpreter string, jobs []*job) (failures []string) {
	stdin, err := json.Marshal(jobs)
	must(t, err)
	var complaints bytes.Buffer
	run := exec.CommandContext(t.Context(), interpreter, "testdata/harness.py")
	run.Stdin, run.Stderr = bytes.NewReader(stdin), &complaints
	run.Env = append(os.Environ(), "OPENAI_API_KEY="+memtest.Key, "OPENROUTER_API_KEY="+memtest.Key, "NO_PROXY=127.0.0.1",
		"OPENAI_AGENTS_DISABLE_TRACING=1", "LANGSMITH_TRACING=false", "LANGCHAIN_TRACING_V2=false")
	out, err := run.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	must(t, json.Unmarshal(out, &failures))
	return failures
}
