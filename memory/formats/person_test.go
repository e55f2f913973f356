package formats_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"memplay/memory/formats"
	"memplay/memory/memtest/verify"
)

func TestAPersonsFileLosesNothingWithoutAWord(t *testing.T) {
	const messages = `"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]`
	readChat := func(time, beside string) (*formats.Scenario, error) {
		file := `{"chats": [{"time": "` + time + `", ` + messages + `}]` + beside + `}`
		return formats.Read(strings.NewReader(file), 0, formats.Limits{File: 1 << 20})
	}
	s, err := readChat("2026-03-02", "")
	if err != nil {
		t.Fatal(err)
	}
	verify.Equal(t, s.Transcript.TimeOf(0).UTC().Format(time.DateOnly), "2026-03-02")
	for cause, parts := range map[string][2]string{`its "time" must be`: {"yesterday", ""}, `both "chats" and`: {"2026-03-02", ", " + messages}} {
		if _, err := readChat(parts[0], parts[1]); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want an error with %s, got %v", cause, err)
		}
	}
}

func TestProbesBesideChatsOfAnotherFormAreNotDropped(t *testing.T) {
	const chat = `{"date": "2026-03-02", "messages": [{"role": "user", "content": "Hi"}]}`
	const file = "{\n" + `"chats": [` + chat + `, ` + chat + `], "probes": [{"question": "What?", "expect": ["Hi"]}]}`
	for _, read := range []func(io.Reader, int, formats.Limits) (*formats.Scenario, error){formats.Read, formats.ReadPerson} {
		if _, err := read(strings.NewReader(file), 0, formats.UsualLimits); err == nil || !strings.Contains(err.Error(), `and a "time"`) {
			t.Errorf("got %v", err)
		}
	}
}
