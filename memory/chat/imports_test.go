package chat_test

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyReleasedNamesImportTheLab(t *testing.T) {
	files, _ := filepath.Glob("*.go") // the pattern is valid
	var importers []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			if spec.Path.Value == `"memplay/memory/lab"` && !strings.HasSuffix(name, "_test.go") {
				importers = append(importers, name)
			}
		}
	}
	if got := strings.Join(importers, ", "); got != "deprecated.go" {
		t.Errorf("the lab is imported by %s", got)
	}
}
