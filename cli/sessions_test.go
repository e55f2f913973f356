package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// exchangesOfClaudeCode is a session's log with an exchange for each topic. A topic gives the same ids in every session.
func exchangesOfClaudeCode(session string, topics ...string) (log string) {
	const exchange = `{"type": "user", "sessionId": %[1]q, "uuid": "u-%[2]s", "parentUuid": %[3]s, "message": {"role": "user", "content": %[2]q}}
{"type": "assistant", "sessionId": %[1]q, "uuid": "a-%[2]s", "parentUuid": "u-%[2]s", "message": {"id": "msg_%[2]s", "role": "assistant", ` +
		`"content": "About %[2]s.", "usage": {"input_tokens": 100, "output_tokens": 5}}}
`
	parent := "null"
	for _, topic := range topics {
		log += fmt.Sprintf(exchange, session, topic, parent)
		parent = `"a-` + topic + `"`
	}
	return log
}

func TestEachSessionCountsOnceHoweverItsFilesAreGiven(t *testing.T) {
	first, resumed := exchangesOfClaudeCode("1", "cats", "dogs"), exchangesOfClaudeCode("2", "cats", "dogs", "mice")
	other := exchangesOfClaudeCode("3", "tea")
	dir := t.TempDir()
	folder, joined := filepath.Join(dir, "logs"), filepath.Join(dir, "all.jsonl")
	files := []string{filepath.Join(folder, "1.jsonl"), filepath.Join(folder, "2.jsonl"), filepath.Join(folder, "3.jsonl")}
	for i, log := range []string{first, resumed, other} {
		writeFile(t, files[i], log)
	}
	writeFile(t, joined, first+other+resumed)
	for _, args := range [][]string{files, {folder}, {joined, "--all"}} {
		r := run(t, noVariables, "", append([]string{"import", "--db", filepath.Join(dir, "db")}, args...)...)
		if !strings.HasPrefix(r.stdout, "/collections/") || !strings.Contains(r.stderr, "Imported 2 conversations") {
			t.Errorf("%v: got %+v", args, r)
		}
	}
}

func TestAFolderNamesWhatItLeavesOut(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "logs", "1.jsonl"), exchangesOfClaudeCode("1", "cats"))
	writeFile(t, filepath.Join(dir, "logs", "2.jsonl.gz"), "packed")
	r := run(t, noVariables, "", "import", "--db", filepath.Join(dir, "db"), filepath.Join(dir, "logs"))
	if r.code != 0 || !strings.Contains(r.stderr, "2.jsonl.gz: It is left out") {
		t.Errorf("got %+v", r)
	}
}
