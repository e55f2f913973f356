package formats_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest/verify"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEachFormat(t *testing.T) {
	const ask, call, result = "I am Zoë. 2+2?", `[calls calc({"e":"2+2"})]`, "calc: 4"
	const noSchemas = "lacks the schemas"
	withTools := []string{ask, call, result, "Four.", "Thanks.", ""}
	for _, tc := range []struct {
		file, title, instructions string
		texts                     []string
		notices                   []string // something of each
	}{
		{"openai.json", "Sums", "Be brief.", withTools, []string{"1 part without text", noSchemas}},
		{"responses.jsonl", "", "Be brief.", withTools, []string{"1 block of reasoning", noSchemas}},
		{"langchain.json", "", "Be brief.", withTools, []string{noSchemas}},
		{"sharegpt.json", "", "Be brief.", withTools, []string{noSchemas}},
		{"claude.json", "Sums", "", []string{ask, call, result, "Four.", "[attached a.txt: Thanks.]", ""},
			[]string{"1 message on other branches", "1 part without text", "1 block of reasoning", noSchemas}},
		{"chatgpt.json", "Sums", "", []string{ask, "Four.", "Thanks.", ""},
			[]string{"1 message on other branches", "3 messages that the app hides", "1 part without text", "1 block of reasoning"}},
		{"labelled.txt", "", "Be brief.", []string{
			"I am Zoë. What is wrong here?\n```\nuser: root\n```\nsystem: Ubuntu",
			"Nothing.\n\nIt is fine.", "Thanks.", "",
		},
			[]string{"1 line before the first speaker"}},
	} {
		clean := sample(t, tc.file)
		for how, file := range map[string]string{
			"clean":        clean,
			"from Windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
			"zipped":       zipped(t, "chat/"+tc.file, clean, "__MACOSX/._"+tc.file, "x"),
		} {
			s, texts := read(t, file)
			verify.Equal(t, texts, tc.texts)
			verify.Equal(t, s.Title, tc.title)
			verify.Equal(t, s.Instructions, tc.instructions)
			if !slices.EqualFunc(s.Notices, tc.notices, strings.Contains) {
				t.Fatalf("%s, %s: got %q\n%+v", tc.file, how, texts, s)
			}
		}
	}
}

func TestOddButOrdinaryFiles(t *testing.T) {
	node := func(id, parent, role, time string) string {
		return `"` + id + `": {"parent": "` + parent + `", "message": {"author": {"role": "` + role + `"}, ` +
			`"create_time": ` + time + `, "content": {"parts": ["` + id + `"]}}}`
	}
	for name, tc := range map[string]struct {
		file  string
		texts []string
	}{
		"a cycle": {
			`{"current_node": "b", "mapping": {` + node("a", "b", "user", "1") + "," + node("b", "a", "assistant", "2") + `}}`,
			[]string{"a", "b"},
		},
		"no current node": {
			`{"mapping": {` + node("new", "a", "assistant", "3") + "," + node("a", "", "user", "1") + "," +
				node("old", "a", "assistant", "2") + `}}`,
			[]string{"a", "new"},
		},
		"a flat Claude file": {`{"chat_messages": [{"sender": "human", "text": "a"}, {"sender": "assistant", "text": "` +
			"```\\nThis block is not supported on your current device yet.\\n```\\n" + `b"}]}`, []string{"a", "b"}},
		"Anthropic's tool result": {`{"system": [{"type": "text", "text": "s"}], "messages": [{"role": "user", "content": "a"},
			{"role": "assistant", "content": [{"type": "tool_use", "name": "f", "input": {}}]},
			{"role": "user", "content": [{"type": "tool_result", "content": "r"}]}]}`, []string{"a", "[calls f({})]", "f: r"}},
		"a result that is JSON": {`[{"role": "tool", "content": {"n":1}}]`, []string{"", `: {"n":1}`}},
		"a huge result": {
			`[{"role": "tool", "content": "` + strings.Repeat("r", 868<<10) + `"}, {"role": "assistant", "content": "b"}]`,
			[]string{"", ": " + strings.Repeat("r", 868<<10), "b"},
		},
		"bold, indented labels": {"  **User:** a\n  **AI**: **b**\n      user: c", []string{"a", "**b**\n      user: c"}},
		"copied from ChatGPT":   {"You said:\na\nChatGPT said:\nb\nMe: c\nYou said:\nd", []string{"a", "b\nMe: c", "d", ""}},
		"with times":            {"[10:01] Human: a\n[2026-05-14 10:02 am] Claude: b\nYou: c", []string{"a", "b\nYou: c"}},
		"an open code block":    {"User: ```a\nUser: b\nAI: c", []string{"```a\n\nb", "c"}},
	} {
		if _, texts := read(t, tc.file); !slices.Equal(texts, tc.texts) {
			t.Errorf("%s: got %q", name, texts)
		}
	}
}

// zipped takes pairs of name and content.
func zipped(t *testing.T, files ...string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		w, err := archive.Create(file[0])
		if err == nil {
			_, err = io.WriteString(w, file[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAFileOfManyConversations(t *testing.T) {
	const (
		good = `{"messages": [{"role": "user", "content": "first"}]}`
		bad  = `{"title": "Lost"}`
		last = `[{"role": "user", "content": "third"}]`
	)
	for name, file := range map[string]string{
		"JSON Lines": good + "\n" + bad + "\n" + last + "\n",
		"a list":     "[" + good + "," + bad + "," + last + "]",
		"an export":  zipped(t, "conversations-001.json", last, "user.json", "{}", "conversations-000.json", "["+good+","+bad+"]"),
	} {
		_, err := formats.Read(strings.NewReader(file), 0, formats.UsualLimits)
		want := []formats.Listing{
			{Number: 1, Title: "first", Turns: 1},
			{Number: 2, Title: "Lost", Problem: "the conversation has no messages"},
			{Number: 3, Title: "third", Turns: 1},
		}
		if choice, ok := errors.AsType[*formats.Choice](err); !ok || choice.Total != 3 || !slices.Equal(choice.Listed, want) {
			t.Fatalf("%s: got %#v", name, err)
		}
		if s, err := formats.Read(strings.NewReader(file), 3, formats.UsualLimits); err != nil || s.Transcript[0].Content != "third" {
			t.Errorf("%s: got %v, %v", name, s, err)
		}
		complaints := map[int]string{
			2: "conversation 2: the conversation has no messages",
			4: "there is no conversation 4; the file holds 3",
		}
		for n, want := range complaints {
			if _, err := formats.Read(strings.NewReader(file), n, formats.UsualLimits); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
	}
}

// endless repeats some text, and counts what it has given.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestTooManyMessagesAreRefusedBeforeTheRestIsParsed(t *testing.T) {
	const m = `{"role":"user","content":""}`
	for _, tc := range [][2]string{
		{"", m + "\n"}, {"[", m + ","}, {`{"messages":[`, m + ","}, {`[{"mapping":{`, `"a":{},`}, {"", "AI:\n"},
	} {
		_, err := formats.Read(strings.NewReader(tc[0]+strings.Repeat(tc[1], 60_000)+"\xff is not UTF-8"), 0, formats.UsualLimits)
		if err == nil || !strings.Contains(err.Error(), "limit of 50,000 messages") {
			t.Errorf("%q: got %v", tc, err)
		}
	}
	if s, _ := read(t, strings.Repeat("User: a\nAI: b\n", 25_000)); len(s.Transcript) != 50_000 {
		t.Errorf("got %d messages", len(s.Transcript))
	}
}

func TestTooManyBytesAreRefused(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	header := &zip.FileHeader{Name: "conversations.json", Method: zip.Deflate, UncompressedSize64: formats.MaxFile + 1}
	_, err := archive.CreateRaw(header)
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]io.Reader{"unpacked": &bomb, "without end": &endless{text: strings.Repeat("[],", 1<<20)}} {
		if _, err := formats.Read(file, 0, formats.UsualLimits); !errors.Is(err, formats.ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, dir := range []string{".", "imports"} {
		names, _ := os.ReadDir(filepath.Join("testdata", dir))
		for _, name := range names {
			if !name.IsDir() {
				f.Add(sample(f, filepath.Join(dir, name.Name())))
			}
		}
	}
	f.Fuzz(func(t *testing.T, file string) {
		s, err := formats.Read(strings.NewReader(file), 1, formats.UsualLimits)
		if _, isInput := errors.AsType[memory.InputError](err); err != nil && !isInput {
			t.Fatalf("%v is not an InputError", err)
		}
		if err == nil && (len(s.Transcript) < 2 || s.Transcript[0].Role != conversation.User || len(s.Sources) != len(s.Transcript) || s.Format == "") {
			t.Fatalf("got %+v", s)
		}
	})
}

func TestWhatLooksWrongIsSaid(t *testing.T) {
	for file, want := range map[string]string{
		"Human: a\nHAL: b\nHuman: c": "Only one speaker was found",
		`{"settings": {"limt": 5}, "messages": [{"role": "user", "content": "a"}]}`: "unknown here: limt",
	} {
		if s, _ := read(t, file); len(s.Notices) != 1 || !strings.Contains(s.Notices[0], want) {
			t.Errorf("%q: got %q", file, s.Notices)
		}
	}
}

func TestLimitsHoldInsideOneValue(t *testing.T) {
	wantRefusals(t, map[string]string{
		`{"messagesTree": [` + strings.Repeat("{},", 250_000) + `{}]}`:             "250,000 JSON objects",
		`[{"role": "user", "content": [` + strings.Repeat(`"",`, 10_000) + `""]}]`: "10,000 parts",
		strings.Repeat(`{"type": "event_msg", "payload": {}}`+"\n", 500_001):       "500,000 records",
	})
}
