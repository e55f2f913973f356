package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// manual has the text of each page by its path from the project's root, which becomes the test's folder.
func manual(t *testing.T) map[string]string {
	t.Chdir("..")
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, _ := filepath.Glob(pattern) // the pattern is valid
		for _, path := range paths {
			text, err := os.ReadFile(path)
			must(t, err)
			pages[path] = string(text)
		}
	}
	return pages
}

func TestTheManualShowsRealOutput(t *testing.T) {
	examples := 0
	for path, text := range manual(t) {
		for _, block := range strings.Split(text, "```console\n$ memplay ")[1:] {
			block, _, _ = strings.Cut(block, "```")
			command, want, _ := strings.Cut(block, "\n")
			if got := run(t, noVariables, "", strings.Fields(command)...); got.stdout != want {
				t.Errorf("%s: memplay %s prints:\n%s%s", path, command, got.stdout, got.stderr)
			}
			examples++
		}
	}
	if examples == 0 {
		t.Error("the manual has no example")
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, toAnchor := manual(t), strings.NewReplacer(" ", "-", ",", "", "'", "")
	for path, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(text, -1) {
			target, anchor := path, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			if anchor != "" && !strings.Contains(toAnchor.Replace(strings.ToLower(pages[target])), "#-"+anchor+"\n") {
				t.Errorf("%s: %s has no heading %q", path, target, anchor)
			}
		}
	}
}
