package memtest

import (
	"bufio"
	"net/http"
	"strings"
	"testing"
)

// Events is a response that is still arriving.
type Events struct {
	t     testing.TB
	lines *bufio.Reader
}

// Listen takes the results of a request, and closes the response when the test ends.
func Listen(t testing.TB, response *http.Response, err error) Events {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return Events{t: t, lines: bufio.NewReader(response.Body)}
}

// Until reads up to the line that holds text, and returns all that it read.
func (e Events) Until(text string) string {
	e.t.Helper()
	var read strings.Builder
	for {
		line, err := e.lines.ReadString('\n')
		read.WriteString(line)
		if strings.Contains(line, text) {
			return read.String()
		}
		if err != nil {
			e.t.Errorf("the stream ended without %q", text)
			return read.String()
		}
	}
}
