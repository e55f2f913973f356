package formats_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"memplay/memory/formats"
)

// chatGPTExport puts the user's "a" before some messages, each after the one before it.
func chatGPTExport(messages ...string) string {
	nodes, last := []string{`"n": {"message": {"author": {"role": "user"}, "content": {"parts": ["a"]}}}`}, "n"
	for _, m := range messages {
		nodes, last = append(nodes, `"`+last+`n": {"parent": "`+last+`", "message": `+m+`}`), last+"n"
	}
	return `[{"current_node": "` + last + `", "mapping": {` + strings.Join(nodes, ",") + `}}]`
}

func chatGPTReply(text string) string {
	return `{"author": {"role": "assistant"}, "content": {"content_type": "text", "parts": [` + quoted(text) + `]}}`
}

func TestWhatChatGPTShows(t *testing.T) {
	toCanvas := func(action, code string) string {
		return `{"author": {"role": "assistant"}, "recipient": "canmore.` + action + `", "content": {"content_type": "code", "text": ` +
			quoted(code) + `}}`
	}
	wantReadings(t, "ChatGPT", map[string]rightReading{
		"markers": {
			file: chatGPTExport(chatGPTReply("See \ue200entity\ue202[\"city\",\"Porto\",0]\ue201." +
				"\ue200url\ue202Map\ue202x\ue201\ue200memcite\ue201\ue200new_kind\ue202x\ue201【12†a】 :contentReference[oaicite:0]{index=0}")),
			texts: []string{"a", "See Porto.Map"},
		},
		"a tool's text": {
			file: chatGPTExport(`{"author": {"role": "tool", "name": "bio"}, "recipient": "all", "content": {"parts": ["Saved"]}}`,
				chatGPTReply("b")),
			texts: []string{"a", "b"}, notice: "that the app hides",
		},
		"a tool's image": {
			file: chatGPTExport(`{"author": {"role": "tool"}, "content": {"parts": [{"content_type": "image_asset_pointer"}]}}`,
				`{"author": {"role": "user"}, "content": {"parts": ["c"]}}`),
			texts: []string{"a", "", "c", ""}, notice: "1 part without text",
		},
		"a canvas, and an update that was cut short": {
			file: chatGPTExport(toCanvas("create_textdoc", `{"name": "Plan", "content": "Day 1"}`),
				toCanvas("update_textdoc", `{"updates": [{"pattern": ".*", "replacement": "Day 2`), chatGPTReply("b")),
			texts: []string{"a", "Day 1\n\nDay 2\n\nb"},
		},
		"a report whose state is an object": {
			file: chatGPTExport(`{"author": {"role": "tool"}, "content": {"parts": [""]}, "metadata": {"is_visually_hidden_from_conversation": true,
				"chatgpt_sdk": {"widget_state": {"report_message": {"content": {"parts": ["b"]}}}}}}`, chatGPTReply("")),
			texts: []string{"a", "b"},
		},
	})
}

func TestArchivesInArchives(t *testing.T) {
	export := zipped(t, "conversations.json", chatGPTExport(chatGPTReply("b")))
	portal := zipped(t, "Activity/Conversations_1.zip", export, "Activity/Conversations_2.zip", export, "Activity/Files_1.zip", "x")
	if got := conversationsIn(t, portal); !slices.Equal(got, []string{"a|b", "a|b"}) {
		t.Errorf("got %q", got)
	}
	wantRefusals(t, map[string]string{
		zipped(t, "Conversations.zip", portal):                 "deeper than the limit of 2",
		zipped(t, "Conversations.zip", export[:len(export)/2]): "damaged",
	})
	// Each is within the limit, but not both.
	large := zipped(t, "conversations.json", chatGPTExport(chatGPTReply(strings.Repeat("b", 6000))))
	both := zipped(t, "Conversations_1.zip", large, "Conversations_2.zip", large)
	if _, err := formats.Read(strings.NewReader(both), 0, formats.Limits{File: 10_000, Archive: 10_000, Unpacked: 10_000}); !errors.Is(err, formats.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestPicturesInAnExportCountTowardsNoLimitOnConversations(t *testing.T) {
	noise := make([]byte, 50_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	export := zipped(t, "file-1.png", string(noise), "conversations.json", chatGPTExport(chatGPTReply("b")))
	got, err := formats.Read(strings.NewReader(export), 0, formats.Limits{File: 10_000, Archive: 100_000, Unpacked: 10_000})
	if err != nil || got.Transcript.Turns() != 1 {
		t.Errorf("got %v", err)
	}
}

func TestAPackedFolderIsReadAsTheFolder(t *testing.T) {
	folder := zipped(t, "logs/a.txt", "User: a\nAI: b", "__MACOSX/logs/._a.txt", "\x00", "logs/README.md", "Logs", "logs/c.txt", "User: c\nAI: d")
	if got := conversationsIn(t, folder); !slices.Equal(got, []string{"a|b", "c|d"}) {
		t.Errorf("got %q", got)
	}
	const chat, table = `[{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]`, "role,content\nuser,a\nassistant,b\n"
	for _, folder := range []string{
		zipped(t, ".claude/a.json", chat, ".claude/b.json", chat, ".claude/.git/c.json", chat),
		zipped(t, "a.json", chat, "b.csv", table),
		zipped(t, "a.json", chat, "old/conversations.json", chat),
	} {
		if got := conversationsIn(t, folder); !slices.Equal(got, []string{"a|b", "a|b"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestTheOnlyChatOfAZipIsReadAndTheRestNamed(t *testing.T) {
	s, texts := read(t, zipped(t, "a.csv", "x", "chat.txt", "User: a\nAI: b", "photo.png", "x"))
	if !slices.Equal(texts, []string{"a", "b"}) || !slices.EqualFunc(s.Notices, []string{"a.csv", "photo.png"}, strings.Contains) {
		t.Errorf("got %q with %q", texts, s.Notices)
	}
}

func TestTheLimitOnAMessageIsForEachBeforeTheyAreMerged(t *testing.T) {
	text := strings.Repeat("word ", 32_000)
	long := `{"role": "user", "content": "` + text + `end"}`
	got := conversationsIn(t, "["+long+","+long+`, {"role": "assistant", "content": "b"}]`)
	if strings.Count(got[0], text) != 2 {
		t.Errorf("got %d bytes", len(got[0]))
	}
}

func TestVariantsOfChatApps(t *testing.T) {
	const details = `<details type="reasoning" done="true">Hm</details>` + "\n" + `<details type="tool_calls" done="true" id="c" name="f" ` +
		`arguments="&quot;{\&quot;x\&quot;: 1}&quot;" result="&quot;r&quot;"><summary>Tool Executed</summary></details>` + "\nb"
	ab := []string{"a", "b"}
	for format, want := range map[string]rightReading{
		"Open WebUI": {
			file: `[{"title": "T", "params": {"system": "s"}, "history": {"currentId": "2", "messages": {
				"3": {"parentId": "1", "role": "assistant", "content": "x", "timestamp": 9}, "1": {"parentId": null, "role": "user", "content": "a"},
				"2": {"parentId": "1", "role": "assistant", "content": ` + quoted(details) + `}}}}]`,
			texts: []string{"a", `[calls f({"x": 1})]`, "f: r", "b"}, instructions: "s", notice: "1 block of reasoning",
		},
		"LibreChat": {
			file: `{"conversationId": "c", "options": {"promptPrefix": "s"}, "messagesTree": [
				{"messageId": "1", "isCreatedByUser": true, "sender": "Assistant", "text": "a", "children": [
					{"messageId": "2", "isCreatedByUser": false, "text": "b", "createdAt": "2026-05-14T10:02:00Z", "children": []},
					{"messageId": "3", "isCreatedByUser": false, "text": "x", "createdAt": "2026-05-14T10:01:00Z"}]}]}`,
			texts: ab, instructions: "s", notice: "1 message on other branches",
		},
		"SillyTavern": {
			file: lines(`{"user_name": "unused", "character_name": "unused", "chat_metadata": {}}`, `{"name": "Bo", "is_user": false, "mes": "Hi"}`,
				`{"name": "Ana", "is_user": true, "mes": "a"}`, `{"name": "Bo", "is_user": false, "is_system": true, "mes": "x"}`,
				`{"name": "Bo", "is_user": false, "mes": "b", "swipes": ["y", "b"]}`),
			texts: []string{"", "Hi", "a", "b"}, notice: "Skipped 1 message",
		},
		"LM Studio": {
			file: `{"name": "T", "perChatPredictionConfig": {"fields": [{"key": "llm.prediction.systemPrompt", "value": "s"}]}, "messages": [
				{"currentlySelected": 0, "versions": [{"role": "user", "content": [{"type": "text", "text": "a"}]}]},
				{"currentlySelected": 1, "versions": [{"role": "assistant", "content": [{"type": "text", "text": "x"}]},
					{"role": "assistant", "type": "multiStep", "steps": [{"type": "debugInfoBlock"},
						{"type": "contentBlock", "content": [{"type": "text", "text": "<think>Hm</think>b"}]}]}]}]}`,
			texts: ab, instructions: "s", notice: "reasoning",
		},
		"DeepSeek": {
			file: zipped(t, "user.json", "{}", "conversations.json", `[{"title": "T", "inserted_at": "2026-05-14T10:00:00+08:00", "mapping": {
				"root": {"parent": null, "message": null},
				"1": {"parent": "root", "message": {"fragments": [{"type": "REQUEST", "content": "a"}]}},
				"3": {"parent": "1", "message": {"inserted_at": "2026-05-14T10:02:00+08:00", "fragments": [{"type": "RESPONSE", "content": "b"}]}},
				"2": {"parent": "1", "message": {"inserted_at": "2026-05-14T10:01:00+08:00", "fragments": [{"type": "RESPONSE", "content": "x"}]}}}}]`),
			texts: ab, notice: "1 message on other branches",
		},
		"Grok": {
			file: zipped(t, "ttl/30d/prod-grok-backend.json", `{"conversations": [{"conversation": {"leaf_response_id": null}, "responses": [
				{"response": {"_id": "2", "parent_response_id": "1", "sender": "grok-3", "message": "b",
					"create_time": {"$date": {"$numberLong": "1778752803000"}}}},
				{"response": {"_id": "3", "parent_response_id": "1", "sender": "ASSISTANT", "message": "x",
					"create_time": {"$date": {"$numberLong": "1778752802000"}}}},
				{"response": {"_id": "1", "sender": "human", "message": "a", "create_time": {"$date": {"$numberLong": "1778752801000"}}}}]}]}`),
			texts: ab, notice: "1 message on other branches",
		},
	} {
		wantReadings(t, format, map[string]rightReading{format: want})
	}
}

func TestTakeoutInAnotherLanguage(t *testing.T) {
	record := func(time, title, html string) string {
		return `{"header": "Gemini-Apps", "title": "` + title + `", "time": "2026-05-14T` + time + `:00Z",
			"safeHtmlItem": [{"html": "` + html + `"}]}`
	}
	activity := list(record("18:00", "Eingegebener Prompt: e", "f"), record("10:05", "Eingegebener Prompt: c", "<p>d &amp; d</p>"),
		`{"header": "Gemini-Apps", "title": "Feedback gegeben", "time": "2026-05-14T10:01:00Z"}`,
		record("10:00", "Eingegebener Prompt: a", "<b>b</b><sup>2</sup>"))
	file := zipped(t, "Takeout/Meine Aktivitäten/Gemini-Apps/MeineAktivitäten.json", activity, "Takeout/Archiv.html", "x")
	if got := conversationsIn(t, file); !slices.Equal(got, []string{"a|b^2|c|d & d", "e|f"}) {
		t.Errorf("got %q", got)
	}
}
