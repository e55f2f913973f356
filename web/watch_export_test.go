package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/memtest/verify"
	"memplay/memory/memtest/watchtest"
)

// recordOf has each request's prompt, time and usage, and the bill.
func recordOf(c *chat.Chat) (lines []string) {
	for _, exchange := range c.History {
		lines = append(lines, written(exchange.Prompt().Messages()))
	}
	for _, m := range c.Memory.Transcript {
		lines = append(lines, fmt.Sprint(m.Content, m.Time.UTC(), m.Model))
	}
	for _, charge := range c.Charges() {
		lines = append(lines, fmt.Sprint(charge.Purpose, charge.InputTokens, charge.Usage))
	}
	return lines
}

func TestWatchedConversationsImportAsTheyWereExported(t *testing.T) {
	s := newWatching(t, watchtest.Start(t).URL)
	for _, name := range []string{"one", "two"} {
		sent := "s:Help. | u:I am " + name
		for turn := range 3 {
			s.exchange(name, messagesIn(sent), say("", ""))
			s.watcher.CatchUp(t.Context())
			said := s.sessions()[len(s.sessions())-1].Messages
			sent = fmt.Sprint("s:Help. | ", written(said[len(said)-2:]), " | u:Question ", turn) // a window of one exchange
		}
	}
	wantText(t, s.page("/watching"), "main", "$0.00111", "main", "64%")
	exported, elsewhere := s.do("GET", "/watching/export", "").body, newServer(t)
	verify.Equal(t, strings.Count(exported, "\n"), 2)
	for i, original := range s.sessions() {
		imported := call[session](elsewhere, http.StatusCreated, "POST", fmt.Sprint("/api/import?conversation=", i+1), exported)
		verify.Equal(t, len(imported.Messages), 6)
		verify.Equal(t, recordOf(elsewhere.chat(imported.ID)), recordOf(s.chat(original.ID)))
	}

	line, _, _ := strings.Cut(exported, "\n")
	messages, _, _ := strings.Cut(line, `"watched_calls"`)
	for _, prompt := range []string{
		`{"stretches": [{}]}`, `{"stretches": [{"to": 1}, {"to": 1}]}`, `{"stretches": [{"to": 1, "holds_summary": true}]}`,
		`{"stretches": [{"to": 1}], "marks": [-5]}`, `{"stretches": [{"from": -1, "to": 9}]}`,
	} {
		const said, answer = `{"role": "user", "content": "Hi"}`, `{"role": "assistant", "content": "Hello"}`
		file := fmt.Sprintf(`{"messages": [%s, %s], "watched_calls": [{"said": [%[1]s], "answer": %[2]s, "model": "claude-sonnet-4-6",
			"prompt_delta": [{"new": %q}]}]}`, said, answer, prompt)
		id := call[session](elsewhere, http.StatusCreated, "POST", "/api/import", file).ID
		wantText(t, elsewhere.page("/chats/"+id+"/compare"), "#lanes", "Full history")
	}
	for _, calls := range []string{`7`, `[null]`, `[{}]`, `[]`} {
		imported := call[session](elsewhere, http.StatusCreated, "POST", "/api/import", messages+`"watched_calls": `+calls+`}`)
		verify.Equal(t, len(imported.Messages), 6)
	}
}
