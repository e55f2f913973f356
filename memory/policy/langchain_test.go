package policy_test

import (
	"encoding/json"
	"os"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model/builtin"
	"memplay/memory/policy"
)

// The file records what LangChain 0.2.17 kept after each turn.
func TestMatchesLangChain(t *testing.T) {
	type kept struct {
		WindowMessages     int `json:"window_messages"`
		WindowTokens       int `json:"window_tokens"`
		SummarizedMessages int `json:"summarized_messages"`
	}
	var file struct {
		Conversations map[string][]conversation.ChatMessage
		Cases         []struct {
			Conversation string
			Settings     json.RawMessage
			After        []kept `json:"memory_after_each_turn"`
		}
	}
	data, err := os.ReadFile("testdata/langchain-cases.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}

	turns, roles := 0, memory.Roles{Writer: builtin.Model{}}
	for _, c := range file.Cases {
		var texts []string
		for _, m := range file.Conversations[c.Conversation] {
			texts = append(texts, m.Content)
		}
		settings := policy.Defaults()
		if err := json.Unmarshal(c.Settings, &settings); err != nil {
			t.Fatal(err)
		}
		m, transcript := policy.New(settings), memtest.Transcript(texts...)
		for i, want := range c.After {
			m = m.Record(t.Context(), roles, transcript, nil).UpdateMemory(t.Context(), roles).After
			if got := (kept{len(m.Window()), m.WindowTokens(), m.SummarizedCount()}); got != want {
				t.Errorf("%s %s, turn %d: got %+v, want %+v", c.Conversation, c.Settings, i+1, got, want)
			}
			turns++
		}
	}
	if turns != 504 {
		t.Errorf("checked %d turns, want 504", turns)
	}
}
