package formats_test

import (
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
