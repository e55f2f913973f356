package formats_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	json "github.com/go-json-experiment/json/v1"
	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
)

// rightReading is what a file must be read as. notice is something of one of its notices.
type rightReading struct {
	file         string
	texts        []string
	instructions string
	notice       string
}

func wantReadings(t *testing.T, format string, cases map[string]rightReading) {
	t.Helper()
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			s, texts := read(t, want.file)
			if !slices.Equal(texts, want.texts) || s.Format != format || s.Instructions != want.instructions {
				t.Errorf("got %q as %s, with the instructions %q", texts, s.Format, s.Instructions)
			}
			if !strings.Contains(strings.Join(s.Notices, " "), want.notice) {
				t.Errorf("the notices are %q", s.Notices)
			}
		})
	}
}

// wantRefusals takes files, each with something of its error.
func wantRefusals(t *testing.T, complaints map[string]string) {
	t.Helper()
	for file, want := range complaints {
		_, err := formats.Read(strings.NewReader(file), 0, formats.UsualLimits)
		if _, isInput := errors.AsType[memory.InputError](err); !isInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q: got %v, want %q", file, err, want)
		}
	}
}

// conversationsIn gives each conversation as its messages with a bar between them.
func conversationsIn(t rapid.TB, contents ...string) (all []string) {
	t.Helper()
	var files []formats.File
	for _, content := range contents {
		files = append(files, formats.File{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }})
	}
	err := formats.ReadEach(files, formats.UsualLimits, func(_ string, s *formats.Scenario, fault error) error {
		var texts []string
		for _, m := range s.Transcript {
			texts = append(texts, m.Readable())
		}
		all = append(all, strings.Join(texts, "|"))
		return fault
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// messagesJSON writes a list of messages from pairs such as "user:hi".
func messagesJSON(pairs ...string) string {
	var messages []conversation.ChatMessage
	for _, pair := range pairs {
		role, text, _ := strings.Cut(pair, ":")
		messages = append(messages, conversation.ChatMessage{Role: conversation.Role(role), Content: text})
	}
	written, _ := json.Marshal(messages) // strings always encode
	return string(written)
}

func quoted(text string) string {
	written, _ := json.Marshal(text) // a string always encodes
	return string(written)
}

func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }

func list(members ...string) string { return "[" + strings.Join(members, ",\n") + "]" }

func TestAFailureToReadIsNotCalledBadJSON(t *testing.T) {
	broken := errors.New("the disk has gone")
	file := io.MultiReader(strings.NewReader(`[{"role": "user", "content": "`+strings.Repeat("a", 100_000)), iotest.ErrReader(broken))
	if _, err := formats.Read(file, 0, formats.UsualLimits); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
