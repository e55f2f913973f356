package formats_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func TestEveryProgramsUsageIsReadAlike(t *testing.T) {
	want := conversation.Usage{InputTokens: 1000, CachedTokens: 600, WrittenTokens: 300, LongWrittenTokens: 200, OutputTokens: 50}
	for program, usage := range map[string]string{
		"memplay": `{"input_tokens": 1000, "cached_tokens": 600, "cache_write_tokens": 300, "cache_write_1h_tokens": 200, "output_tokens": 50}`,
		"Anthropic": `{"input_tokens": 100, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 300,
			"cache_creation": {"ephemeral_1h_input_tokens": 200}, "output_tokens": 50}`,
		"LiteLLM": `{"prompt_tokens": 1000, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 300, "completion_tokens": 50,
			"prompt_tokens_details": {"cached_tokens": 600, "cache_creation_token_details": {"ephemeral_1h_input_tokens": 200}}}`,
		"a provider that counts reasoning only in the total": `{"prompt_tokens": 1000, "completion_tokens": 5, "total_tokens": 1050,
			"prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300, "ephemeral_1h_input_tokens": 200}}`,
	} {
		s, _ := read(t, list(said("user", "a"), `{"role": "assistant", "content": "b", "usage": `+usage+`}`))
		if got := s.Transcript[1].Usage; got != want {
			t.Errorf("%s: got %+v", program, got)
		}
	}
}

func TestAnAnswerKeepsItsTime(t *testing.T) {
	want := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	const text, seconds = `"2026-03-02T09:00:00Z"`, "1772442000"
	for format, file := range map[string]string{
		"a scenario": list(said("user", "a"), `{"role": "assistant", "content": "b", "time": "2026-03-02T10:00:00+01:00"}`),
		"ChatGPT": `{"current_node": "b", "mapping": {"a": {"message": {"author": {"role": "user"}, "content": {"parts": ["a"]}}},
			"b": {"parent": "a", "message": {"author": {"role": "assistant"}, "create_time": ` + seconds + `, "content": {"parts": ["b"]}}}}}`,
		"Claude":         `{"chat_messages": [{"sender": "human", "text": "a"}, {"sender": "assistant", "text": "b", "created_at": ` + text + `}]}`,
		"Claude Code":    memtest.AgentRun{Calls: 1, Start: want.Add(-10 * time.Second)}.ClaudeCodeLog(),
		"mini-swe-agent": miniSWERun(`{"role": "assistant", "content": "b", "extra": {"response": {"created": ` + seconds + `}}}`),
	} {
		if s, _ := read(t, file); !s.Transcript[1].Time.Equal(want) {
			t.Errorf("%s: got %v", format, s.Transcript[1].Time)
		}
	}
}

func TestATimeThatCannotBeStoredIsLeftOut(t *testing.T) {
	if s, _ := read(t, `[{"role": "user", "content": "a", "timestamp": "9999-12-31T23:59:59-05:00"}]`); !s.Transcript[0].Time.IsZero() {
		t.Errorf("got %v", s.Transcript[0].Time)
	}
}

func TestCallsThatLeftNoMessageKeepTheirUsage(t *testing.T) {
	const line = `{"type": "assistant", "uuid": %[1]q, "parentUuid": "u1", "isSidechain": %[2]t,
		"message": {"id": %[1]q, "role": "assistant", "content": "x", "usage": {"input_tokens": %[3]d}}}`
	first, rest, _ := strings.Cut(memtest.AgentRun{Calls: 2}.ClaudeCodeLog(), "\n")
	subAgent, abandoned := fmt.Sprintf(line, "sub", true, 70), fmt.Sprintf(line, "old", false, 5)
	s, _ := read(t, lines(first, strings.ReplaceAll(subAgent, "\n", ""), strings.ReplaceAll(abandoned, "\n", ""))+rest)
	input := 0
	for _, m := range s.Transcript {
		for _, call := range m.OtherCalls {
			input += call.Usage.InputTokens
		}
	}
	if input != 75 || s.Transcript.Requests() != 2 {
		t.Errorf("%d requests, and other calls with %d tokens", s.Transcript.Requests(), input)
	}
}

func TestAnExportedLogKeepsItsTimesUsageAndCompactions(t *testing.T) {
	log, _ := read(t, memtest.AgentRun{Calls: 6, CompactsAt: 4, CachesForAnHour: true}.ClaudeCodeLog())
	var file strings.Builder
	if err := log.WriteJSON(&file, policy.Recorded(policy.Defaults())); err != nil {
		t.Fatal(err)
	}
	again, _ := read(t, file.String())
	if !reflect.DeepEqual(again.Transcript.Saved(), log.Transcript.Saved()) || !strings.Contains(file.String(), memtest.AgentSummary) {
		t.Errorf("the log changed on its way through\n%s", &file)
	}
}
