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

// buildWithTheManualsLayer builds memplay with the code of docs/adding.md, which changes two files.
func buildWithTheManualsLayer(t *testing.T) (program string) {
	manual, err := os.ReadFile("../docs/adding.md")
	must(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	layer, field, table := blocks[0][1], blocks[1][1], blocks[2][1]

	settings, err := os.ReadFile("../memory/settings.go")
	must(t, err)
	changed := strings.Replace(string(settings), "type Settings struct {\n", "type Settings struct {\n"+field, 1)
	changed = regexp.MustCompile(`var Layers = .*\n`).ReplaceAllLiteralString(changed, table)

	dir := t.TempDir()
	overlay := struct{ Replace map[string]string }{Replace: map[string]string{}}
	for name, source := range map[string]string{"layer_opening.go": layer, "settings.go": changed} {
		overlay.Replace["../memory/"+name] = filepath.Join(dir, name)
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

func TestTheLayerInTheManualWorksAsItStands(t *testing.T) {
	program, db, provider := buildWithTheManualsLayer(t), filepath.Join(t.TempDir(), "chats.db"), memtest.NewProvider(t)
	flags := []string{"--model", "builtin", "--strategy", "window", "--k", "1", "--opening"}
	server := startProgram(t, program, provider, db, flags...)
	server.do(t, http.MethodPost, "", `{"id": "c"}`)
	for _, input := range []string{"My cat is called Miso.", "It is raining.", "What is my cat called?"} {
		server.do(t, http.MethodPost, "/c/turns", `{"input": "`+input+`"}`)
	}
	_, err := server.post(t.Context(), http.DefaultClient, "", "/chats/c/facts", "question=Cat?&expect=called+Miso.")
	must(t, err)
	must(t, server.Process.Kill())
	_ = server.Wait() // it was killed

	server = startProgram(t, program, provider, db, flags...)
	page, err := server.send(t.Context(), http.DefaultClient, "", http.MethodGet, "/chats/c?turn=3", "")
	must(t, err)
	for what, want := range map[string]string{
		"button":          `id="toggle-opening"`,
		"prompt":          "How the conversation began:",
		"stored tokens":   `class="part-opening" x=`,
		"built-in answer": "(from the first turn)",
		"fact map":        `title="opening after turn 2"`,
	} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks the layer's %s: %s", what, want)
		}
	}
}
