package modeltable_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"memplay/memory/codegen/pymodel"
	"memplay/memory/model/modeltable"
)

func TestEveryRowCanBeFoundAndHasAPrice(t *testing.T) {
	all := modeltable.All()
	for _, want := range all {
		if got, listed := modeltable.Of(want.Spec); !listed || got != want || got.Rates.Input <= 0 {
			t.Errorf("%s: got %+v", want.Spec, got)
		}
	}
	if len(all) < 100 {
		t.Errorf("the table has %d rows", len(all))
	}
}

func TestNamesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"GPT-6-Luna": "openai:gpt-6-luna", "claude-haiku-5-5": "anthropic:claude-haiku-5-5",
		"gemini-4-carbon": "gemini:gemini-4-carbon", "vertex:google/gemini-4-carbon": "vertex:gemini-4-carbon", "builtin": "", "": "",
	} {
		if got, listed := modeltable.Find(" " + typed); got.Spec != want || listed != (want != "") {
			t.Errorf("%q: got %q", typed, got.Spec)
		}
	}
}

// After the table is renewed, this names the examples that need a newer model.
func TestNoExampleNamesAModelWithAnEndDate(t *testing.T) {
	files, _ := filepath.Glob("../../../docs/*.md")
	text := pymodel.StandIn
	for _, file := range append(files, "../../../README.md", "../../chat/connect/suggestions.go", "../../../cli/flags.go") {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		text += "\n" + string(content)
	}
	names := regexp.MustCompile(`(\w+:)?[\w.]*(gpt|claude|gemini|text-embedding)-[\w.-]*\w`).FindAllString(text, -1)
	// A way of counting is named after the model that had it.
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "gpt-3.5") })
	for _, name := range names {
		if row, _ := modeltable.Find(name); row.Ends != "" {
			t.Errorf("%s ends on %s", name, row.Ends)
		}
	}
	if len(names) < 10 {
		t.Errorf("only %q were found", names)
	}
}
