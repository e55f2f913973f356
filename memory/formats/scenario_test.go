package formats_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest/verify"
)

func read(t *testing.T, file string) (*formats.Scenario, []string) {
	t.Helper()
	s, err := formats.Read(strings.NewReader(file), 0, formats.UsualLimits)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, m := range s.Transcript {
		if m.Role == conversation.Tool {
			texts = append(texts, m.ToolName+": "+m.Content)
		} else {
			texts = append(texts, m.Readable())
		}
	}
	return s, texts
}

func TestMessagesBecomeTurns(t *testing.T) {
	s, texts := read(t, `{"title": "Sums", "messages": [
		{"role": "system", "content": "Be brief."},
		{"role": "assistant", "content": "Welcome."},
		{"role": "user", "content": "Hi."},
		{"role": "user", "content": [{"type": "text", "text": "2+2?"}, {"type": "image_url", "image_url": {"url": "x"}}]},
		{"role": "assistant", "content": null, "tool_calls": [{"function": {"name": "calc", "arguments": "{\"e\":\"2+2\"}"}}]},
		{"role": "tool", "content": "4"},
		{"role": "assistant", "content": "Four."},
		{"role": "system", "content": "Late."},
		{"role": "user", "content": "Thanks."}],
		"probes": [{"question": "Sum?", "evidence": [3, 5, 8]}]}`)

	want := []string{"", "Welcome.", "Hi.\n\n2+2?", "[calls calc({\"e\":\"2+2\"})]", "calc: 4", "Four.", "Thanks.", ""}
	if !slices.Equal(texts, want) {
		t.Errorf("got %q\nwant %q", texts, want)
	}
	verify.Equal(t, s.Title, "Sums")
	verify.Equal(t, s.Instructions, "Be brief.")
	verify.Equal(t, s.Probes[0].Evidence, []int{2, 4, 6})
	verify.Equal(t, len(s.Notices), 3)
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const clean = "[\n{\"role\": \"user\", \"content\": \"Größe 京\"},\n{\"role\": \"assistant\", \"content\": \"Ja\"}\n]\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"clean": clean, "with a BOM": "\ufeff" + clean, "UTF-16": utf16,
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "capital roles": strings.ReplaceAll(clean, "user", "User"),
	} {
		if _, texts := read(t, file); !slices.Equal(texts, []string{"Größe 京", "Ja"}) {
			t.Errorf("%s: got %q", name, texts)
		}
	}
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	withProbe := func(probe string) string {
		return `{"messages": [{"role": "system", "content": "s"}, {"role": "user", "content": "u"}], "probes": [` + probe + `]}`
	}
	for _, tc := range [][2]string{
		{" \n", "the file is empty"},
		{"{\n\"messages\": [\n}", "line 3: the JSON cannot be read"},
		{"[{\"role\": \"user\",\n\"content\": [\n\"a\",\n]}]", "line 4: the JSON cannot be read"},
		{"{\"role\": \"user\", \"content\": \"a\"}\n\n{\"role\": \"user\", \"content\": 5}", `line 3: "content" must be text`},
		{"[{\"role\": \"user\",\n\"content\": \"a", "line 2: the JSON ends too soon"},
		{"[\n7]", "line 2: a message or a conversation must be a JSON object"},
		{strings.Repeat("[", 1e6), "must be a JSON object"},
		{"Dear diary,", `lines that start with "User:"`},
		{"User: a\nAI: " + strings.Repeat("b\n", memory.MaxText), "line 2: the text is over the limit of 256 KB"},
		{"User: a\nAI: " + strings.Repeat("b", 3*memory.MaxText), "line 2: the text is over the limit of 256 KB"},
		{`{"conversations": [{"from": "human"}]}`, `conversations[0]: "value" is missing`},
		{`{"mapping": {"a": {"message": {"content": {"parts": ["x"]}}}}}`, `mapping["a"]: "author.role" is missing`},
		{`{"title": "T", "mapping": null}`, "the conversation has no messages"},
		{`{"settings": {"limit": -1}, "messages": [{"role": "user", "content": "a"}]}`, "settings: limit must be"},
		{`{"summary_edit": {"turn": 1, "covers": 3}, "messages": [{"role": "user", "content": "a"}]}`, "summary_edit does not fit"},
		{"PK\x03\x04 and so on", "the .zip is damaged"},
		{"[\n\"Gr\xf6\xdfe\"]", "line 2 is not UTF-8"},
		{`{"turns": []}`, `it needs "messages"`},
		{`[{"role": "user", "content": "a"}, {}]`, `messages[1]: "role" is missing`},
		{`[{"role": "user", "content": "a", "name": 5}]`, `"name" must be text`},
		{`{"answers": [{"key": "k"}], "messages": [{"role": "user", "content": "a"}]}`, "answers is not as an export writes it"},
		{"# T\n\n1 turn. Memory: Full history.\n\n**User:**\n\n> a", "import the JSON export"},
		{`{"messages": "hi"}`, `"messages" must be a list`},
		{`[{"role": "user", "content": "a"}, {"role": "robot", "content": "b"}]`, `messages[1]: "role" must be`},
		{`[{"role": "user", "text": "a"}]`, `messages[0]: "content" is missing`},
		{`[{"role": "user", "content": 5}]`, `messages[0]: "content" must be text`},
		{
			`[{"role": "user", "content": "` + strings.Repeat("a", memory.MaxText+1) + `"}]`,
			"messages[0]: the text is over the limit of 256 KB",
		},
		{withProbe(`{"question": "q"}`), `probes[0]: a probe needs "expect" or "evidence"`},
		{withProbe(`{"question": "q", "expect": "x"}`), `probes[0]: "expect" must be a list`},
		{withProbe(`{"question": "q", "expect": [" "]}`), "empty phrase"},
		{withProbe(`{"question": "q", "evidence": [2]}`), "evidence 2 is out of range; the messages run from 0 to 1"},
		{withProbe(`{"question": "q", "evidence": [0]}`), "evidence 0 is a system message"},
	} {
		_, err := formats.Read(strings.NewReader(tc[0]), 0, formats.UsualLimits)
		if _, isInput := errors.AsType[memory.InputError](err); !isInput || !strings.Contains(err.Error(), tc[1]) {
			t.Errorf("%.60q: got %v, want %q", tc[0], err, tc[1])
		}
	}
}
