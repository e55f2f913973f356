package formats_test

import (
	"os"
	"strings"
	"testing"

	"memplay/memory/formats"
)

func TestTheManualHasTheTableOfFormats(t *testing.T) {
	table := "| Tool | Where to get the file | What is kept |\n|---|---|---|\n"
	for _, f := range formats.Documented() {
		table += "| " + f.Name + " | " + f.Source + " | " + f.Kept + " |\n"
	}
	manual, err := os.ReadFile("../../docs/import.md")
	if err != nil || !strings.Contains(string(manual), "\n\n"+table+"\n") {
		t.Errorf("%v: docs/import.md should have this table:\n%s", err, table)
	}
}
