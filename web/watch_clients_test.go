package web_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/lab/presetmatch"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/memtest/watchtest"
)

// runApps runs some of testdata/watched_apps.py through the server.
func (s *server) runApps(names ...string) map[string]*chat.Chat {
	return s.runClients([]string{os.Getenv("MEMPLAY_TEST_PYTHON"), "testdata/watched_apps.py"}, "/watch", names...)
}

// runClients runs some of a program's applications, and returns the chat that equals each one's conversation.
func (s *server) runClients(program []string, anthropicPath string, names ...string) map[string]*chat.Chat {
	t := s.t
	var complaints bytes.Buffer
	run := exec.CommandContext(t.Context(), program[0], append(program[1:], names...)...)
	run.Stderr = &complaints
	run.Env = append(os.Environ(), "OPENAI_API_KEY="+memtest.Key, "ANTHROPIC_API_KEY="+memtest.Key, "NO_PROXY=127.0.0.1",
		"OPENAI_BASE_URL=http://"+s.addr+"/watch/v1", "OPENAI_API_BASE=http://"+s.addr+"/watch/v1",
		"ANTHROPIC_BASE_URL=http://"+s.addr+anthropicPath, "LANGSMITH_TRACING=false", "LANGCHAIN_TRACING_V2=false")
	out, err := run.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	var said map[string][]conversation.ChatMessage
	must(t, json.Unmarshal(out, &said))
	sessions, chats := s.sessions(), map[string]*chat.Chat{}
	// The applications write each call after its text, with no spaces in its arguments.
	isSame := func(recovered, said conversation.ChatMessage) bool {
		for _, call := range recovered.Calls() {
			recovered.Content += " " + call.Name + strings.ReplaceAll(call.Arguments, " ", "")
		}
		return recovered.Role == said.Role && recovered.Content == said.Content
	}
	for _, name := range names {
		i := slices.IndexFunc(sessions, func(found session) bool { return slices.EqualFunc(found.Messages, said[name], isSame) })
		if i < 0 || len(sessions) != len(names) {
			t.Fatalf("%s said\n%s\nand %d sessions were recovered:\n%s", name, written(said[name]), len(sessions), allWritten(sessions))
		}
		chats[name] = s.chat(sessions[i].ID)
	}
	if activity := s.watcher.Activity(); activity.Unrecorded > 0 {
		t.Errorf("%+v", activity)
	}
	return chats
}

func needPython(t *testing.T) {
	if os.Getenv("MEMPLAY_TEST_PYTHON") == "" {
		t.Skip("run under .ci/libraries")
	}
}

func TestRealClientsSideBySide(t *testing.T) {
	needPython(t)
	upstream := watchtest.Start(t)
	chats := newWatching(t, upstream.URL).runApps("chat_completions", "responses", "messages", "langchain_agent")
	billed := 0
	for name, c := range chats {
		billed += len(c.Charges())
		if c.Settings.Instructions != "You help the customers of a garden centre." || !strings.Contains(c.Settings.ToolSchemas, "find_order") {
			t.Errorf("%s has the instructions %q and the tools %s", name, c.Settings.Instructions, c.Settings.ToolSchemas)
		}
		if bill := billOf(c); strings.Contains(bill, "other") || strings.Contains(bill, "summary") != (name == "langchain_agent") {
			t.Errorf("the bill of %s is %s", name, bill)
		}
	}
	if billed != upstream.Calls() {
		t.Errorf("%d of %d calls are on a bill", billed, upstream.Calls())
	}
	for name, want := range map[string]struct {
		preset string
		value  int
	}{"langchain_agent": {"langchain-summarize", 250}, "messages": {"langchain-clear-tools", 0}} {
		found := presetmatch.Find(t.Context(), chats[name].Memory.Transcript, chats[name].Settings).Matches
		verify.Equal(t, len(found), 1)
		verify.Equal(t, found[0].Settings.Preset, want.preset)
		if want.value < found[0].Low || want.value > found[0].High {
			t.Fatalf("%s is reproduced by %+v, want %+v", name, found, want)
		}
	}
}

func TestRealClientsInJavaScript(t *testing.T) {
	folder := os.Getenv("MEMPLAY_TEST_CLIENTS")
	if folder == "" {
		t.Skip("run under .ci/libraries")
	}
	upstream := watchtest.Start(t)
	program := []string{folder + "/node/bin/node", folder + "/watched_apps.js"}
	chats := newWatching(t, upstream.URL).runClients(program, "/watch/v1", "openai", "ai_sdk_responses", "ai_sdk_chat", "ai_sdk_anthropic")
	billed := 0
	for name, c := range chats {
		billed += len(c.Charges())
		if c.Settings.Instructions != "You help the customers of a garden centre." || strings.Contains(billOf(c), "other") == (name == "openai") {
			t.Errorf("%s has the instructions %q and the bill %s", name, c.Settings.Instructions, billOf(c))
		}
	}
	if billed != upstream.Calls() {
		t.Errorf("%d of %d calls are on a bill", billed, upstream.Calls())
	}
}

func TestRealClientsOnARealOllama(t *testing.T) {
	needPython(t)
	if os.Getenv("MEMPLAY_TEST_MODEL") == "" {
		t.Skip("run under .ci/model-server")
	}
	c := newWatching(t, "http://"+os.Getenv("OLLAMA_HOST")).runApps("local_model")["local_model"]
	if first, last := c.History[0], c.Last(); first.LastRequest().Call.Usage.InputTokens == 0 || last.Prompt().Memory.WindowStart != 4 {
		t.Errorf("the first call used %+v, and the last started at message %d", first.LastRequest().Call.Usage, last.Prompt().Memory.WindowStart)
	}
}
