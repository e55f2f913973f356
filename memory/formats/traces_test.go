package formats_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func trace(session string, second int, input, output string) string {
	const layout = `{"id": "t%d", "timestamp": "2026-05-14T10:%02d:%02dZ", "sessionId": %q, "input": %s, "output": %s}`
	return fmt.Sprintf(layout, second, second/60, second%60, session, input, output)
}

const (
	callOfF   = `{"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "f", "arguments": "{\"x\": 1}"}}]}`
	resultOfF = `{"role": "tool", "tool_call_id": "c", "content": "r"}`
	userSaysA = `{"role": "user", "content": "a"}`
)

func TestLangfuseTracesBecomeOneConversation(t *testing.T) {
	first := trace("s", 1, messagesJSON("system:Be brief.", "user:a"), `"b"`)
	after := func(input string) string { return list(first, trace("s", 2, input, `"d"`)) }
	abcd := []string{"a", "b", "c", "d"}
	wantReadings(t, "Langfuse", map[string]rightReading{
		"the whole history": {file: after(messagesJSON("user:a", "assistant:b", "user:c")), texts: abcd, instructions: "Be brief."},
		"in a string":       {file: after(quoted(messagesJSON("user:a", "assistant:b", "user:c"))), texts: abcd, instructions: "Be brief."},
		"a window":          {file: after(`{"messages": ` + messagesJSON("assistant:b", "user:c") + `}`), texts: abcd, instructions: "Be brief."},
		"a summary": {
			file:  after(messagesJSON("system:Be brief.", "user:So far: a.", "assistant:b", "user:c")),
			texts: abcd, instructions: "Be brief.",
		},
		"a changed system prompt": {
			file:  after(messagesJSON("system:Be brief. Be kind.", "user:a", "assistant:b", "user:c")),
			texts: abcd, instructions: "Be brief.", notice: "1 later version of the system prompt",
		},
		"a retry": {file: after(messagesJSON("system:Be brief.", "user:a")), texts: []string{"a", "d"}, instructions: "Be brief.", notice: "other branches"},
		"a call for a title": {
			file: list(first, trace("s", 2, messagesJSON("user:a", "assistant:b", "user:c"), `"d"`),
				trace("s", 3, messagesJSON("system:Name it.", "user:a", "assistant:b", "user:Title?"), `"Sums"`)),
			texts: abcd, instructions: "Be brief.", notice: "1 call beside the conversation",
		},
		"a guard's call first": {
			file:  list(trace("s", 0, messagesJSON("system:Classify.", "user:a"), `"safe"`), strings.Replace(first, `"b"`, `"Here it is."`, 1)),
			texts: []string{"a", "Here it is."}, instructions: "Be brief.",
		},
		"another agent": {
			file:  after(messagesJSON("user:x", "assistant:y", "user:z")),
			texts: []string{"a", "b"}, instructions: "Be brief.", notice: "1 call beside the conversation",
		},
		"the same words twice, as text": {
			file:  lines(trace("s", 2, `"yes"`, `"d"`), trace("s", 1, `{"question": "yes"}`, `{"answer": "b"}`)),
			texts: []string{"yes", "b", "yes", "d"},
		},
		"times in several spellings": {
			file: list(strings.Replace(trace("s", 1, `"c"`, `"d"`), "10:00:01Z", "09:00:00-0200", 1),
				strings.Replace(trace("s", 2, `"a"`, `"b"`), "T10:00:02Z", " 10:00:02", 1)),
			texts: abcd,
		},
		"a time that cannot be read": {
			file:  list(trace("s", 1, `"a"`, `"b"`), strings.Replace(trace("s", 2, `"c"`, `"d"`), "2026-05-14T", "Thursday ", 1)),
			texts: abcd, notice: "line 2 has no time",
		},
		"a page of the API": {file: `{"data": ` + list(trace("s", 1, `"a"`, `"b"`)) + `, "meta": {}}`, texts: []string{"a", "b"}},
		"tool calls": {
			file: list(
				trace("s", 1, list(userSaysA), `{"choices": [{"message": `+callOfF+`}]}`),
				trace("s", 2, list(userSaysA, strings.Replace(callOfF, `\": 1`, `\":1`, 1), resultOfF), `{"role": "assistant", "content": "b"}`),
			),
			texts: []string{"a", `[calls f({"x": 1})]`, "f: r", "b"},
		},
	})
	wantRefusals(t, map[string]string{
		trace("s", 1, `{"city": "Porto", "day": 14}`, `"b"`): "line 1",
		trace("s", 1, `{"city": "Porto", "day": 15}`, `"b"`): "which of city, day",
		trace("s", 1, "null", "null"):                        `none has an "input"`,
	})
}

func TestTracesAreGroupedBySessionOrByWhatTheyRepeat(t *testing.T) {
	for _, sessions := range [][2]string{{"one", "two"}, {"", ""}} {
		file := lines(
			trace(sessions[1], 4, messagesJSON("user:hi", "assistant:y", "user:z"), `"end"`),
			trace(sessions[0], 1, messagesJSON("user:hi"), `"b"`),
			trace(sessions[0], 3, messagesJSON("user:hi", "assistant:b", "user:c"), `"d"`),
			trace(sessions[1], 2, messagesJSON("user:hi"), `"y"`),
		)
		if got := conversationsIn(t, file); !slices.Equal(got, []string{"hi|b|c|d", "hi|y|z|end"}) {
			t.Errorf("%q: got %q", sessions, got)
		}
	}
}

func TestTracesOfAnyWindowGiveTheConversationBack(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		var history, traces, want []string
		window := rapid.IntRange(1, 9).Draw(t, "window")
		for turn := range rapid.IntRange(1, 8).Draw(t, "turns") {
			input, reply := rapid.SampledFrom([]string{"yes", "no", "go on"}).Draw(t, "input"), fmt.Sprint("reply ", turn)
			if turn == 0 { // the first input, sent alone again, would be a retry
				input = "hello"
			}
			history, want = append(history, "user:"+input), append(want, input, reply)
			traces = append(traces, trace("s", turn, messagesJSON(history[max(0, len(history)-window):]...), quoted(reply)))
			history = append(history, "assistant:"+reply)
		}
		file := list(rapid.Permutation(traces).Draw(t, "order")...)
		if got := conversationsIn(t, file); !slices.Equal(got, []string{strings.Join(want, "|")}) {
			t.Fatalf("got %q from %s", got, file)
		}
	})
}

func TestOpenTelemetrySpans(t *testing.T) {
	const (
		ask    = `{"role": "user", "parts": [{"type": "text", "content": "a"}, {"type": "blob", "content": "QUJD"}]}`
		call   = `{"role": "assistant", "parts": [{"type": "tool_call", "id": "c", "name": "f", "arguments": {"x": "Zürich"}}]}`
		result = `{"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": {"n": 1}}]}`
		answer = `{"role": "assistant", "parts": [{"type": "text", "content": "b"}], "finish_reason": "stop"}`
	)
	pair := func(key, text string) string {
		return `{"key": "gen_ai.` + key + `", "value": {"stringValue": ` + quoted(text) + `}}`
	}
	span := func(time, operation, input, output string) string {
		return `{"startTimeUnixNano": "` + time + `", "attributes": ` + list(
			pair("operation.name", operation), pair("conversation.id", "s"), pair("input.messages", input), pair("output.messages", output),
			pair("system_instructions", `[{"type": "text", "content": "Be brief."}]`),
			pair("tool.definitions", `[{"type": "function", "name": "f", "parameters": {"type": "object"}}]`),
			`{"key": "gen_ai.usage.input_tokens", "value": {"intValue": "100"}}`,
			`{"key": "gen_ai.usage.output_tokens", "value": {"intValue": 7}}`,
		) + `}`
	}
	collected := `{"resourceSpans": [{"scopeSpans": [{"spans": ` + list(
		span("1778752802000000000", "chat", list(ask, call, result), list(answer)),
		span("1778752801000000000", "chat", list(ask), list(call)),
		span("1778752800000000000", "invoke_agent", list(ask), list(answer)),
	) + `}]}]}`
	texts := []string{"a", `[calls f({"x":"Zürich"})]`, `f: {"n":1}`, "b"}
	wantReadings(t, "OpenTelemetry GenAI", map[string]rightReading{
		"from the collector": {file: collected, texts: texts, instructions: "Be brief.", notice: "1 part without text"},
		"two choices": {
			file:  `{"attributes": {"gen_ai.input.messages": ` + list(ask) + `, "gen_ai.output.messages": ` + list(answer, answer) + `}}`,
			texts: []string{"a", "b"},
		},
		"from the console": {
			file: `{"name": "chat", "attributes": {"gen_ai.input.messages": ` + quoted(list(ask, call, result)) +
				`, "gen_ai.output.messages": ` + quoted(list(answer)) + `}}`,
			texts: texts,
		},
	})
	s, _ := read(t, collected)
	const want = "Read as OpenTelemetry GenAI: 1 turn and 1 tool call. For 2 requests, the file reports 200 tokens in and 14 out."
	if s.Description() != want || !strings.Contains(s.ToolSchemas, `"name":"f"`) {
		t.Errorf("got %q with the tools %s", s.Description(), s.ToolSchemas)
	}
	wantRefusals(t, map[string]string{`{"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "chat"}]}]}]}`: "capture of message content"})
}

func TestRecordedUsageIsReadInEachSpellingAndExported(t *testing.T) {
	want := conversation.Usage{InputTokens: 100, OutputTokens: 7, CachedTokens: 60}
	for _, usage := range []string{
		`"usage": {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 60}}`,
		`"usage": {"input_tokens": 100, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 60}}`,
		`"usage": {"input_tokens": 40, "output_tokens": 7, "cache_read_input_tokens": 60}`,
		`"usage_metadata": {"input_tokens": 100, "output_tokens": 7, "input_token_details": {"cache_read": 60}}`,
	} {
		s, _ := read(t, list(userSaysA, `{"role": "assistant", "content": "b", `+usage+`}`))
		var exported bytes.Buffer
		if err := s.WriteJSON(&exported, policy.Defaults()); err != nil {
			t.Fatal(err)
		}
		if again, _ := read(t, exported.String()); s.Transcript[1].Usage != want || again.Transcript[1].Usage != want {
			t.Errorf("%s: got %+v, and then %+v", usage, s.Transcript[1].Usage, again.Transcript[1].Usage)
		}
	}
}

func TestALargeLogGoesThroughATemporaryFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	var traces, rows, want []string
	for i := range 30 {
		session, reply := fmt.Sprint(i), strings.Repeat(fmt.Sprint(i%10), 200_000)
		traces, rows = append(traces, trace(session, i, `"a"`, quoted(reply))), append(rows, session+",user,a\n,ai,"+reply)
		want = append(want, "a|"+reply)
	}
	for _, file := range []string{lines(traces...), "session,role,content\n" + lines(rows...)} {
		if got := conversationsIn(t, file); !slices.Equal(got, want) {
			t.Errorf("got %.20q", got)
		}
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("got %v, %v", left, err)
	}
}
