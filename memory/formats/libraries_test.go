package formats_test

import (
	"slices"
	"strings"
	"testing"
)

func TestVariantsOfOpenAIsMessages(t *testing.T) {
	ab := []string{"a", "b"}
	wantReadings(t, "OpenAI or Anthropic messages", map[string]rightReading{
		"a request with its response": {
			file: `{"request": {"messages": ` + messagesJSON("system:s", "user:a") + `},
				"response": {"choices": [{"message": {"role": "assistant", "content": "b"}}]}}`,
			texts: ab, instructions: "s",
		},
		"an input that is text": {
			file: `{"instructions": "s", "input": "a", "output": ` + messagesJSON("assistant:b") + `}`, texts: ab, instructions: "s",
		},
		"a list that is newest first": {
			file: `{"object": "list", "has_more": true, "data": ` + messagesJSON("assistant:b", "user:a") + `}`, texts: ab, notice: "more pages",
		},
		"a list that is oldest first": {file: `{"object": "list", "data": ` + messagesJSON("user:a", "assistant:b") + `}`, texts: ab},
		"a chosen answer that repeats the prompt": {
			file: `{"prompt": "a", "chosen": ` + messagesJSON("user:a", "assistant:b") + `,
				"rejected": ` + messagesJSON("user:a", "assistant:x") + `}`,
			texts: ab, notice: "1 rejected answer",
		},
		"a retry under parent_id": {
			file: `[{"id": 1, "parent_id": null, "role": "user", "content": "a"}, {"id": 2, "parent_id": 1, "role": "assistant", "content": "x"},
				{"id": 3, "parent_id": 1, "role": "assistant", "content": "b"}]`,
			texts: ab, notice: "1 message on other branches",
		},
		"an item of a new type": {
			file:  list(userSaysA, `{"type": "hologram", "id": "h"}`, `{"role": "assistant", "content": "b"}`),
			texts: ab, notice: `unknown type "hologram"`,
		},
		"escapes in an object of arguments": {
			file: list(userSaysA,
				`{"role": "assistant", "content": [{"type": "tool_use", "name": "f", "input": {"q": "R\u0026D in Z\u00fcrich"}}]}`),
			texts: []string{"a", `[calls f({"q":"R&D in Zürich"})]`},
		},
		"a result that is a list of records": {
			file:  list(userSaysA, callOfF, `{"role": "tool", "tool_call_id": "c", "content": [{"type": "flight", "no": 1}, {"no": 2}]}`),
			texts: []string{"a", `[calls f({"x": 1})]`, `f: [{"type": "flight", "no": 1}, {"no": 2}]`},
		},
		"a result with a key of Gemini's": {
			file:  list(userSaysA, callOfF, `{"role": "tool", "tool_call_id": "c", "content": {"thought": true}}`),
			texts: []string{"a", `[calls f({"x": 1})]`, `f: {"thought": true}`},
		},
		"a blank message": {
			file: messagesJSON("user:", "assistant:b"), texts: []string{"", "b"}, notice: "no text in 1 message, starting in turn 1",
		},
		"a preference": {
			file: `{"input": {"messages": ` + list(userSaysA) + `}, "preferred_output": ` + messagesJSON("assistant:b") + `}`, texts: ab,
		},
		"a chosen answer that the messages have too": {
			file: `{"messages": ` + messagesJSON("user:a", "assistant:b") + `, "chosen": ` + messagesJSON("user:a", "assistant:b") + `}`, texts: ab,
		},
		"choices beside the messages": {
			file: `{"messages": ` + list(userSaysA) + `, "choices": [{"message": {"role": "assistant", "content": "b"}}]}`, texts: ab,
		},
		"a list whose order cannot be told": {
			file: `{"data": ` + messagesJSON("user:a", "assistant:b", "user:c") + `}`, texts: []string{"a", "b", "c", ""}, notice: "order=asc",
		},
		"other programs' keys beside the messages": {
			file: `{"chats": [1], "data": [{"k": 1}], "contents": "x", "messages": ` + messagesJSON("user:a", "assistant:b") + `}`, texts: ab,
		},
		"other programs' keys in them": {
			file: list(`{"data": [], "role": "user", "content": "a", "type": "x", "uuid": "1", "parentUuid": null, "parts": 1}`,
				`{"role": "assistant", "content": "b", "type": "x", "payload": 1, "blocks": [{"type": "divider"}], "tool_call_id": 7}`),
			texts: ab,
		},
		"a document and a citation": {
			file: list(`{"role": "user", "content": [{"type": "document", "source": {"type": "text", "data": "a"}}]}`,
				`{"role": "assistant", "content": [{"text": "It is "}, {"text": "b", "citations": [{}]}, {"text": "."}]}`),
			texts: []string{"[attached document: a]", "It is b."},
		},
		"in a fence of tildes": {file: "\n~~~\n" + messagesJSON("user:a", "assistant:b") + "\n~~~\nHope that helps!", texts: ab},
	})
}

func TestWhatIsNotUnderstoodNeverBecomesEmptyTurns(t *testing.T) {
	const strange = `{"role": "assistant", "content": [{"type": "hologram", "frames": "b"}]}`
	wantRefusals(t, map[string]string{
		list(userSaysA, strange, strange):                                            `most of the conversation was not understood`,
		list(userSaysA, strange, strange, strange):                                   `line 2`,
		`[{"role": "user", "content": [{"type": "text", "body": "a"}]}]`:             `no words under "text"`,
		`[{"role": "user", "body": "a"}]`:                                            `"content" is missing`,
		`[{"role": "user", "content": ""}, {"role": "ai", "content": ""}]`:           "no messages",
		`[{"role": "user", "content": [{"type": "image_url"}]}]`:                     "only 1 part without text",
		"Here it is:\n```json\n" + list(userSaysA) + "\n```":                         "code fence",
		"// Saved on Tuesday\n" + list(userSaysA):                                    "line 2: JSON starts here",
		`{"conversation": {"speaker_a": "Ana", "session_1": [{"speaker": "Anna"}]}}`: `"Anna" is neither`,
		"<!DOCTYPE html><p>Prompted a</p>":                                           "web page",
		"Dear diary":                                                                 "Langfuse, LibreChat",
	})
}

func TestVariantsOfTheAISDK(t *testing.T) {
	const ask = `{"id": "1", "role": "user", "parts": [{"type": "text", "text": "a"}]}`
	tool := func(name, outcome string) string {
		return `{"type": "tool-` + name + `", "toolCallId": "` + name + `", "input": {}, ` + outcome + `}`
	}
	const step = `{"type": "step-start"}`
	wantReadings(t, "Vercel AI SDK", map[string]rightReading{
		"steps, and an error": {
			file: list(ask, `{"id": "2", "role": "assistant", "parts": `+list(
				step, tool("f", `"output": "r"`), tool("g", `"errorText": "Failed"`), step, tool("h", `"output": {"n": 1}`), step,
				`{"type": "text", "text": "b"}`)+`}`),
			texts: []string{"a", "[calls f({})]\n[calls g({})]", "f: r", "g: Failed", "[calls h({})]", `h: {"n":1}`, "b"},
		},
		"the older spelling": {
			file: list(userSaysA, `{"role": "assistant", "content": [{"type": "tool-call", "toolCallId": "c", "toolName": "f", "args": {}}]}`,
				`{"role": "tool", "content": [{"type": "tool-result", "toolCallId": "c", "toolName": "f", "result": "r"}]}`),
			texts: []string{"a", "[calls f({})]", "f: r"},
		},
	})
}

func TestGeminisRequests(t *testing.T) {
	const request = `{"system_instruction": {"parts": [{"text": "s"}]}, "tools": [{"functionDeclarations": [{"name": "f"}]}], "contents": [
		{"parts": [{"text": "a"}]},
		{"role": "model", "parts": [{"text": "Hm", "thought": true}, {"function_call": {"name": "f", "args": {}}}]},
		{"role": "function", "parts": [{"function_response": {"name": "f", "response": {"n": 1}}}]}]}`
	wantReadings(t, "Gemini API", map[string]rightReading{
		"as Python spells them": {file: request, texts: []string{"a", "[calls f({})]", `f: {"n":1}`}, instructions: "s", notice: "reasoning"},
	})
	if s, _ := read(t, request); !strings.Contains(s.ToolSchemas, `"name":"f"`) {
		t.Errorf("got %q", s.ToolSchemas)
	}
}

func TestALlamaIndexStoreHasAConversationForEachKey(t *testing.T) {
	const store = `{"class_name": "SimpleChatStore", "store": {"ana": [{"role": "user", "blocks": [{"block_type": "text", "text": "a"}]}],
		"bo": [{"role": "user", "content": "c", "additional_kwargs": {}}, {"role": "assistant", "content": "d"}]}}`
	if got := conversationsIn(t, store); !slices.Equal(got, []string{"a|", "c|d"}) {
		t.Errorf("got %q", got)
	}
}

func TestLoCoMosQuestionsBecomeProbes(t *testing.T) {
	s, texts := read(t, `[{"sample_id": "conv-1", "conversation": {"speaker_a": "Ana", "speaker_b": "Bo",
		"session_10": [{"speaker": "Ana", "dia_id": "D10:1", "text": "c"}, {"speaker": "Bo", "dia_id": "D10:2", "text": "d"}],
		"session_2": [{"speaker": "Ana", "dia_id": "D2:1", "text": "a"}, {"speaker": "Bo", "dia_id": "D2:2", "text": "b"}],
		"session_2_date_time": "8 May, 2023", "session_11_date_time": "9 May, 2023"},
		"qa": [{"question": "When?", "answer": 2023, "evidence": ["D2:1; D10:2"], "category": 2},
			{"question": "Why?", "adversarial_answer": "x", "evidence": ["D2:2"], "category": 5},
			{"question": "Who?", "answer": "Bo", "evidence": ["D9:9"], "category": 1}]}]`)
	if !slices.Equal(texts, []string{"(8 May, 2023) Ana: a", "Bo: b", "Ana: c", "Bo: d"}) {
		t.Errorf("got %q", texts)
	}
	if len(s.Probes) != 1 || !slices.Equal(s.Probes[0].Evidence, []int{0, 3}) || !strings.Contains(s.Notices[0], "Skipped 2 questions") {
		t.Errorf("got %+v and %q", s.Probes, s.Notices)
	}
}
