//go:build linux

package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/lab"
)

// writeTraffic writes so many conversations, as variants of the recorded airline ones. Each variant has ids and sentences of its own,
// so that little of what is remembered about one text serves another.
func writeTraffic(b *testing.B, conversations int) (path string) {
	recorded, err := os.ReadFile(filepath.Join(os.Getenv("MEMPLAY_TEST_DATA"), "airline.jsonl"))
	if err != nil {
		b.Skip("set MEMPLAY_TEST_DATA to a folder with airline.jsonl")
	}
	lines := bytes.Split(bytes.TrimSpace(recorded), []byte("\n"))
	path = filepath.Join(b.TempDir(), "traffic.jsonl")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	for i := range conversations {
		var conversation struct {
			Messages []conversation.ChatMessage `json:"messages"`
			Tools    json.RawMessage            `json:"tools"`
		}
		if err := json.Unmarshal(lines[i%len(lines)], &conversation); err != nil {
			b.Fatal(err)
		}
		vary(conversation.Messages[1:], i/len(lines))
		if err := json.NewEncoder(file).Encode(conversation); err != nil {
			b.Fatal(err)
		}
	}
	return path
}

var (
	ids         = regexp.MustCompile(`\b[A-Z0-9]{2}[A-Z][A-Z0-9]{3}\b|_\d{4,}\b`)
	sentenceEnd = regexp.MustCompile(`([a-z])([.?!](?:\s|$))`)
)

func vary(messages []conversation.ChatMessage, variant int) {
	withOwnIDs := func(text string) string { return ids.ReplaceAllString(text, fmt.Sprint("${0}", variant)) }
	ownWord := string([]rune{' ', 'a' + rune(variant%26), 'a' + rune(variant/26)})
	for i, m := range messages {
		messages[i].Content = sentenceEnd.ReplaceAllString(withOwnIDs(m.Content), "${1}"+ownWord+"${2}")
		for j, call := range m.Calls() {
			m.Calls()[j].Arguments = withOwnIDs(call.Arguments)
		}
	}
}

// timeTune runs the command in a process of its own, from start to end, and checks that it tried at least 100 settings.
func timeTune(b *testing.B, path string, flags ...string) (took time.Duration, ended *os.ProcessState) {
	command := exec.CommandContext(b.Context(), os.Args[0], append([]string{"tune", path, "--all", "--json", "--target", "0"}, flags...)...)
	command.Env = []string{"MEMPLAY_TEST_AS_MAIN=1"}
	started := time.Now()
	out, err := command.Output()
	took = time.Since(started)
	var report lab.TuningJSON
	if unread := json.Unmarshal(out, &report); err != nil || unread != nil || len(report.Results) < 100 {
		b.Fatal(err, unread, len(report.Results))
	}
	return took, command.ProcessState
}

// everyKind is 104 settings of every strategy and preset that a sweep tries by default.
var everyKind = []string{"--limits", "1000,1500,2000,3000,5000", "--ks", "1,2,3,5,10"}

func BenchmarkTuneCollection(b *testing.B) {
	for _, conversations := range []int{200, 2000} {
		b.Run(fmt.Sprint(conversations), func(b *testing.B) {
			path := writeTraffic(b, conversations)
			for b.Loop() {
				_, ended := timeTune(b, path, everyKind...)
				b.ReportMetric((ended.UserTime() + ended.SystemTime()).Seconds(), "processor-s")
				b.ReportMetric(float64(ended.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
			}
		})
	}
}

// BenchmarkTuneAgainstLangChain has LangChain's own functions prepare the same requests under the same 100 settings.
// Their time leaves out starting, reading, billing and judging, all of which ours includes.
func BenchmarkTuneAgainstLangChain(b *testing.B) {
	python := os.Getenv("MEMPLAY_TEST_PYTHON")
	if python == "" {
		b.Skip("run under .ci/speed")
	}
	path := writeTraffic(b, 200)
	var limits []string
	for i := range 50 {
		limits = append(limits, fmt.Sprint(1500+100*i))
	}
	for b.Loop() {
		ours, _ := timeTune(b, path, "--presets", "langchain-trim,langchain-clear-tools", "--limits", strings.Join(limits, " "))
		library := exec.CommandContext(b.Context(), python, append([]string{"testdata/langchain_sweep.py", path}, limits...)...)
		library.Stderr = os.Stderr
		out, err := library.Output()
		var trimming, clearing float64
		if _, unread := fmt.Sscan(string(out), &trimming, &clearing); err != nil || unread != nil {
			b.Fatal(err, unread)
		}
		b.ReportMetric(ours.Seconds(), "memplay-s")
		b.ReportMetric(trimming, "langchain-trim-s")
		b.ReportMetric(clearing, "langchain-clear-s")
		b.ReportMetric((trimming+clearing)/ours.Seconds(), "times-faster")
	}
}

func BenchmarkTuneAgentLogs(b *testing.B) {
	folder := os.Getenv("MEMPLAY_TEST_DATA")
	if folder == "" {
		b.Skip("set MEMPLAY_TEST_DATA to a folder with claude-code")
	}
	for b.Loop() {
		_, ended := timeTune(b, filepath.Join(folder, "claude-code"), "--target", "100")
		b.ReportMetric(float64(ended.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
	}
}
