package cli_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memplay/memory/memtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildWithTheManualsStep builds memplay with the code of docs/contributing.md, which is one file and one line.
func buildWithTheManualsStep(t *testing.T) (program string) {
	manual, err := os.ReadFile("../docs/contributing.md")
	must(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	step, line := blocks[0][1], blocks[1][1]
	steps, err := os.ReadFile("../memory/policy/steps.go")
	must(t, err)
	changed := regexp.MustCompile(`(?s)(var Steps = .*?\n)}`).ReplaceAllString(string(steps), "${1}"+line+"}")

	dir := t.TempDir()
	overlay := struct{ Replace map[string]string }{Replace: map[string]string{}}
	for name, source := range map[string]string{"step_todo.go": step, "steps.go": changed} {
		overlay.Replace["../memory/policy/"+name] = filepath.Join(dir, name)
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600))
	}
	overlayJSON, err := json.Marshal(overlay)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlayJSON, 0o600))

	program = filepath.Join(dir, "memplay")
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", program, "memplay")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func TestTheStepInTheManualWorksAsItStands(t *testing.T) {
	program, db, provider := buildWithTheManualsStep(t), filepath.Join(t.TempDir(), "chats.db"), memtest.NewProvider(t)
	flags := []string{"--model", "builtin", "--strategy", "none", "--todo", "60"}
	server := startProgram(t, program, provider, db, flags...)
	server.do(t, http.MethodPost, "", `{"id": "c"}`)
	for _, input := range []string{"My cat is called Miso.", "It is raining.", "What is my cat called?"} {
		server.do(t, http.MethodPost, "/c/turns", `{"input": "`+input+`"}`)
	}
	_, err := server.post(t.Context(), http.DefaultClient, "", "/chats/c/facts", "question=Cat?&expect=called+Miso.")
	must(t, err)
	must(t, server.Process.Kill())
	_ = server.Wait() // it was killed

	server = startProgram(t, program, provider, db, "--model", "builtin", "--model", memtest.Talker, "--summarizer", memtest.Talker)
	server.do(t, http.MethodPatch, "/c", `{"settings": {"summarizer": "`+memtest.Talker+`", "todo": 50}}`)
	server.do(t, http.MethodPost, "/c/turns", `{"input": "I must buy milk."}`)
	output := func(args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Env = []string{"HOME=" + t.TempDir()}
		text, _ := command.CombinedOutput() // what it lacks is reported below
		return string(text)
	}
	page := server.page(t, "/chats/c?turn=3")
	for what, text := range map[string][2]string{
		"button":          {page, `id="toggle-todo"`},
		"setting":         {page, "To-do cap"},
		"prompt":          {page, "Still to do:"},
		"stored tokens":   {page, `class="part-todo" x=`},
		"built-in answer": {page, "(from the to-do list)"},
		"fact map":        {page, `title="to-do after turn 2"`},
		"bill":            {server.page(t, "/chats/c/calls"), "To-do"},
		"paid call":       {server.page(t, "/chats/c/calls/8"), "Update this list of open tasks"},
		"flag":            {output("help", "settings"), "--todo N"},
		"sweep":           {output("tune", bakery, "--rows", "0"), "todo 60"},
	} {
		if !strings.Contains(text[0], text[1]) {
			t.Errorf("the step's %s is missing: %s", what, text[1])
		}
	}
}
