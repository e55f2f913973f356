package web_test

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"memplay/memory/workshop/room"
)

func zipped(t *testing.T, name, content string) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	file, err := w.Create(name)
	must(t, err)
	_, err = io.WriteString(file, content)
	must(t, err)
	must(t, w.Close())
	return archive.String()
}

func nestedResults(depth int) string {
	return `[{"role": "user", "content": ` + strings.Repeat(
		`[{"type": "tool_result", "content": `,
		depth,
	) + `"4"` + strings.Repeat(
		"}]",
		depth,
	) + "}]"
}

func TestAnImportOverALimitIsRefusedByName(t *testing.T) {
	s := newServer(t)
	presenter, ana := s.becomeWorkshop(room.Config{}), s.join("Ana")
	message := `{"role": "user", "content": "Hi"},{"role": "assistant", "content": "Hi"},`
	for _, tc := range []struct {
		as         *server
		file, want string
	}{
		{as: ana, file: zipped(t, "conversations.json", strings.Repeat(" ", 21<<20)), want: "20 MB"},
		{as: ana, file: "[" + strings.Repeat(message, 2501) + `{"role": "user", "content": "Hi"}]`, want: "5,000 messages"},
		{as: presenter, file: "[" + strings.Repeat(message, 25_001), want: "50,000 messages"},
		{as: presenter, file: `{"messages": [{"role": "user", "content": "` + strings.Repeat("a", 33<<20), want: "32 MB"},
		{as: presenter, file: `[{"role": "user", "content": "` + strings.Repeat("a", 1<<20) + `"}]`, want: "256 KB"},
		{as: presenter, file: "{" + strings.Repeat(`"a": 1,`, 10_001), want: "10,000 keys"},
		{as: presenter, file: nestedResults(9), want: "limit of 8"},
		{as: presenter, file: nestedResults(4900), want: "limit of 8"},
	} {
		if a := tc.as.do("POST", "/api/import", tc.file); a.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(a.body, tc.want) {
			t.Errorf("%.50q: got %d %.200s, want 413 and %q", tc.file, a.StatusCode, a.body, tc.want)
		}
	}
	call[session](presenter, http.StatusCreated, "POST", "/api/import", nestedResults(8))
}
