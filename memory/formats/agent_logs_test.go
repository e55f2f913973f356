package formats_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestClaudeCodeSessions(t *testing.T) {
	line := func(kind, id, parent, rest string) string {
		return fmt.Sprintf(`{"type": %q, "uuid": %q, "parentUuid": %s, %s}`, kind, id, strings.Replace(quoted(parent), `""`, "null", 1), rest)
	}
	user := func(id, parent, content string) string {
		return line("user", id, parent, `"message": {"role": "user", "content": `+content+`}`)
	}
	reply := func(id, parent, messageID, block string) string {
		return line("assistant", id, parent, `"message": {"id": "`+messageID+`", "role": "assistant", "content": [`+block+`]}`)
	}
	call := func(id string) string {
		return `{"type": "tool_use", "id": "` + id + `", "name": "` + id + `", "input": {}}`
	}
	result := func(id string) string {
		return `[{"type": "tool_result", "tool_use_id": "` + id + `", "content": "r"}]`
	}
	text := func(words string) string { return `{"type": "text", "text": "` + words + `"}` }
	start := lines(`{"type": "summary", "summary": "Sums"}`, user("1", "", `"a"`), reply("2", "1", "m1", text("b")))
	wantReadings(t, "Claude Code", map[string]rightReading{
		"calls made together, whose results branch": {
			file: start + lines(reply("3", "2", "m1", call("f")), reply("4", "3", "m1", call("g")),
				user("5", "3", result("f")), user("6", "4", result("g")), reply("7", "6", "m2", text("c"))),
			texts: []string{"a", "b\n[calls f({})]\n[calls g({})]", "f: r", "g: r", "c"},
		},
		"a rewind": {
			file: start + lines(user("3", "2", `"old"`), reply("4", "3", "m2", text("old")),
				user("5", "2", `"c"`), reply("6", "5", "m3", text("d"))),
			texts: []string{"a", "b", "c", "d"}, notice: "2 messages on other branches",
		},
		"a compaction": {
			file: start + lines(line("system", "3", "", `"subtype": "compact_boundary", "logicalParentUuid": "2"`),
				line("user", "4", "3", `"isCompactSummary": true, "message": {"role": "user", "content": "So far"}`),
				user("5", "4", `"<command-name>/compact</command-name>"`), user("6", "5", `"c"`), reply("7", "6", "m2", text("d"))),
			texts: []string{"a", "b", "c", "d"}, notice: "Skipped 1 ",
		},
		"a command that is answered, and words typed meanwhile": {
			file: start + lines(user("3", "2", `"<command-name>/review</command-name> <command-args>c</command-args>"`),
				reply("4", "3", "m2", text("d")), line("attachment", "5", "4", `"attachment": {"type": "queued_command", "prompt": "e"}`),
				reply("6", "5", "m3", text("f"))),
			texts: []string{"a", "b", "/review c", "d", "e", "f"},
		},
		"a last line that is half written": {
			file:  start + user("3", "2", `"c"`)[:50],
			texts: []string{"a", "b"}, notice: "ends in the middle of line 4",
		},
		"a sub-agent at the end": {
			file:  start + lines(line("user", "3", "", `"isSidechain": true, "message": {"role": "user", "content": "Search"}`)),
			texts: []string{"a", "b"}, notice: "1 message of sub-agents",
		},
	})
}

func TestCodexRollouts(t *testing.T) {
	item := func(payload string) string {
		return `{"timestamp": "2026-05-14T10:00:00Z", "type": "response_item", "payload": ` + payload + `}`
	}
	const (
		context = `{"type": "message", "role": "user", "content": [{"type": "input_text", "text": "# AGENTS.md instructions"}]}`
		ask     = `{"type": "message", "role": "user", "content": [{"type": "input_text", "text": "a"}]}`
		patch   = `{"type": "custom_tool_call", "call_id": "c", "name": "apply_patch", "input": "*** Begin"}`
		patched = `{"type": "custom_tool_call_output", "call_id": "c", "output": "Done"}`
		answer  = `{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "b"}]}`
		counted = `{"type": "event_msg", "payload": {"type": "token_count", "info": {"last_token_usage": {"input_tokens": 90}}}}`
	)
	newer := lines(`{"type": "session_meta", "payload": {"base_instructions": {"text": "Be brief."}}}`,
		item(context), item(ask), item(patch), item(patched), counted, item(answer))
	texts := []string{"a", "[calls apply_patch(*** Begin)]", "apply_patch: Done", "b"}
	wantReadings(t, "Codex", map[string]rightReading{
		"newer": {file: newer, texts: texts, instructions: "Be brief."},
		"a turn that was undone": {
			file:  newer + lines(item(ask), item(answer), `{"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}}`),
			texts: texts, instructions: "Be brief.", notice: "1 turn that the user undid",
		},
		"oldest": {
			file:  lines(`{"id": "x", "instructions": "Be brief."}`, `{"record_type": "state"}`, context, ask, patch, patched, answer),
			texts: texts, instructions: "Be brief.",
		},
	})
	if s, _ := read(t, newer); s.Transcript[1].Usage.InputTokens != 90 {
		t.Errorf("got %+v", s.Transcript[1].Usage)
	}
}

func TestGeminiCLILogs(t *testing.T) {
	wantReadings(t, "Gemini CLI", map[string]rightReading{
		"a message written again, and a rewind": {
			file: lines(`{"sessionId": "s", "projectHash": "p"}`,
				`{"id": "1", "type": "user", "content": [{"text": "a"}]}`,
				`{"id": "2", "type": "gemini", "content": ""}`, `{"$set": {"lastUpdated": "now"}}`,
				`{"id": "2", "type": "gemini", "content": "", "toolCalls": [{"id": "c", "name": "f", "args": {}, `+
					`"result": [{"functionResponse": {"id": "c", "name": "f", "response": {"output": "r"}}}]}]}`,
				`{"id": "3", "type": "gemini", "content": "b"}`, `{"id": "4", "type": "user", "content": "old"}`, `{"$rewindTo": "4"}`,
				`{"id": "5", "type": "user", "content": "c"}`, `{"id": "4", "type": "gemini", "content": "d"}`),
			texts: []string{"a", "[calls f({})]", "f: r", "b", "c", "d"}, notice: "1 message on other branches",
		},
	})
}
