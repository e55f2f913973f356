//go:build linux

package cli_test

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// exportLayout writes a file of conversations that each have one long turn. Its entry takes a number, the input and the reply.
type exportLayout struct{ name, opening, entry, separator, closing string }

var exportLayouts = []exportLayout{
	{name: "ChatGPT", opening: "[", separator: ",", closing: "]", entry: `{"title": "%d", "current_node": "b", "mapping": {
		"a": {"message": {"author": {"role": "user"}, "content": {"parts": [%q]}}},
		"b": {"parent": "a", "message": {"author": {"role": "assistant"}, "content": {"parts": [%q]}}}}}`},
	{name: "Claude", opening: "[", separator: ",", closing: "]", entry: `{"name": "%d", "chat_messages": [
		{"sender": "human", "text": %q}, {"sender": "assistant", "content": [{"type": "text", "text": %q}]}]}`},
	{name: "OpenWebUI", opening: "[", separator: ",", closing: "]", entry: `{"title": "%d", "chat": {"history": {"currentId": "b",
		"messages": {"a": {"role": "user", "content": %q}, "b": {"parentId": "a", "role": "assistant", "content": %q}}}}}`},
	{name: "Grok", opening: `{"conversations": [`, separator: ",", closing: "]}", entry: `{"conversation": {"title": "%d"}, "responses": [
		{"response": {"sender": "human", "message": %q}}, {"response": {"sender": "assistant", "message": %q}}]}`},
	{name: "Langfuse", separator: "\n", entry: `{"id": "t", "timestamp": 1778752800, "sessionId": "%d", "input": %q, "output": %q}`},
	{name: "Takeout", opening: "[", separator: ",", closing: "]",
		entry: `{"header": "Gemini Apps", "time": 1%05d0000, "title": %q, "safeHtmlItem": [{"html": %q}]}`},
	{name: "CSV", opening: "session,role,content\n", separator: "\n", entry: "%d,user,%q\n,assistant,%q"},
}

func (l exportLayout) write(b *testing.B, megabytes int) (path string) {
	path = filepath.Join(b.TempDir(), "export")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out, text := bufio.NewWriter(file), strings.Repeat("Prompted words about the trip. ", 600)
	before := l.opening
	for i := range megabytes << 20 / (2 * len(text)) {
		fmt.Fprintf(out, before+l.entry, i, text, text)
		before = l.separator
	}
	fmt.Fprint(out, l.closing)
	if err := cmp.Or(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkListing has a new process list the conversations of a file.
func BenchmarkListing(b *testing.B) {
	for _, layout := range exportLayouts {
		for _, megabytes := range []int{17, 170} {
			b.Run(fmt.Sprint(layout.name, "/", megabytes), func(b *testing.B) {
				path := layout.write(b, megabytes)
				for b.Loop() {
					command := exec.CommandContext(b.Context(), os.Args[0], "replay", path)
					command.Env = []string{"MEMPLAY_TEST_AS_MAIN=1"}
					out, _ := command.CombinedOutput() // it ends by asking for a choice
					if !strings.Contains(string(out), "choose one") || strings.Contains(string(out), "cannot be read") {
						b.Fatalf("got %.300s", out)
					}
					b.ReportMetric(float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
				}
			})
		}
	}
}
