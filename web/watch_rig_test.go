package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/watch"
)

// newWatching starts a server that forwards to an address.
func newWatching(t *testing.T, upstream string) *server {
	t.Helper()
	s := &server{t: t, provider: memtest.NewProvider(t), db: filepath.Join(t.TempDir(), "chats.db"), addr: "127.0.0.1:0"}
	s.models, s.direct, s.upstream = s.provider.Catalog(t), true, upstream
	s.start()
	return s
}

func serveOnLoopback(t testing.TB, handle http.HandlerFunc) string {
	upstream := httptest.NewServer(handle)
	t.Cleanup(upstream.Close)
	return upstream.URL
}

// newDictated starts a server whose upstream gives each call the answer that the call itself names, in a field of its own.
func newDictated(t *testing.T) *server { return newWatching(t, serveOnLoopback(t, answerAsDictated)) }

func answerAsDictated(w http.ResponseWriter, r *http.Request) {
	var request struct{ Answer json.RawMessage }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	fmt.Fprintf(w, `{"choices": [{"message": %s}]}`, request.Answer)
}

func dictation(sent []conversation.ChatMessage, answer conversation.ChatMessage) string {
	body, _ := json.Marshal(struct {
		Model    string                     `json:"model"`
		Messages []conversation.ChatMessage `json:"messages"`
		Answer   conversation.ChatMessage   `json:"answer"`
	}{Model: "gpt-4o", Messages: sent, Answer: answer})
	return string(body)
}

const completions = "/watch/v1/chat/completions"

// exchange makes one call of an application, in a conversation whose name may be empty.
func (s *server) exchange(name string, sent []conversation.ChatMessage, answer conversation.ChatMessage) {
	s.t.Helper()
	if a := s.do("POST", completions, dictation(sent, answer), watch.SessionHeader, name); a.StatusCode != http.StatusOK {
		s.t.Fatalf("got %d %s", a.StatusCode, a.body)
	}
}

// play makes a call that is written as "s:Be brief | u:Hi | a:Hello", whose last message is the answer.
func (s *server) play(name, call string) {
	s.t.Helper()
	messages := messagesIn(call)
	s.exchange(name, messages[:len(messages)-1], messages[len(messages)-1])
}

// messagesIn also reads a call to a tool as "c:ID", and its result as "t:ID text".
func messagesIn(text string) (messages []conversation.ChatMessage) {
	for written := range strings.SplitSeq(text, " | ") {
		role := map[byte]conversation.Role{'s': conversation.System, 'u': conversation.User, 'a': conversation.Assistant}[written[0]]
		m := conversation.NewMessage(role, written[2:])
		switch id, result, _ := strings.Cut(written[2:], " "); written[0] {
		case 'c':
			m = conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: "look", Arguments: "{}"})
		case 't':
			m = conversation.NewResultMessage(id, "look", result)
		}
		messages = append(messages, m.Chat())
	}
	return messages
}

func written(messages []conversation.ChatMessage) string {
	var texts []string
	for _, m := range messages {
		text := string(m.Role[:1]) + ":" + strings.TrimSpace(m.CallID+" "+m.Content)
		if m.ToolCalls != nil {
			text = "c:" + m.Calls()[0].ID
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " | ")
}

func allWritten(sessions []session) string {
	var lines []string
	for _, found := range sessions {
		lines = append(lines, strconv.Quote(written(found.Messages)))
	}
	return strings.Join(lines, "\n")
}

type sessionList struct {
	Sessions []struct{ ID, Title string }
	Total    int
	Next     string
}

// sessions reads every one through the API, the one that changed last at the end.
func (s *server) sessions() (all []session) {
	s.t.Helper()
	for _, listed := range slices.Backward(call[sessionList](s, http.StatusOK, "GET", "/api/sessions", "").Sessions) {
		all = append(all, call[session](s, http.StatusOK, "GET", "/api/sessions/"+listed.ID, ""))
	}
	return all
}

// onlyChat fails unless there is exactly one.
func (s *server) onlyChat() *chat.Chat {
	s.t.Helper()
	all := s.sessions()
	if len(all) != 1 {
		s.t.Fatalf("there are %d sessions:\n%s\n%+v", len(all), allWritten(all), s.watcher.Activity())
	}
	return s.chat(all[0].ID)
}

func (s *server) chat(id string) *chat.Chat {
	s.t.Helper()
	c, err := s.chats.Get(s.t.Context(), id)
	must(s.t, err)
	return c
}

// billOf names each line by its purpose, and by what became of it if that is unusual.
func billOf(c *chat.Chat) string {
	var lines []string
	for _, charge := range c.Charges() {
		switch {
		case charge.Repeated:
			lines = append(lines, "failed")
		case charge.Occasion == chat.Replaced:
			lines = append(lines, "replaced")
		default:
			lines = append(lines, string(charge.Purpose))
		}
	}
	return strings.Join(lines, " ")
}

func (s *server) pageHas(path string, texts ...string) {
	s.t.Helper()
	s.watcher.CatchUp(s.t.Context())
	page := s.do("GET", path, "")
	for _, text := range texts {
		if !strings.Contains(page.body, text) {
			s.t.Errorf("%s (%d) lacks %q", path, page.StatusCode, text)
		}
	}
}
