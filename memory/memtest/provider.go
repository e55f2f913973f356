package memtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/model"
)

// The two models of a Provider, and the key that it expects.
const (
	Talker = "openai:talker"
	Writer = "openai:writer"
	Key    = "sk-test-0123456789"
)

// Provider is a scripted OpenAI-style server on loopback that records its requests.
// Unless told otherwise it replies "Reply N.", summarises as "Summary N." and notes "User: Note N.".
type Provider struct {
	URL string

	mu       sync.Mutex
	requests []Request
	script   Script
}

// Request is one call that a Provider received.
type Request struct {
	Model    string
	Messages []conversation.ChatMessage
	Input    []string    // of an embeddings request
	Body     []byte      `json:"-"`
	Header   http.Header `json:"-"`
	Path     string      `json:"-"`
}

// IsSummary reports whether the request uses the default summary prompt.
func (r Request) IsSummary() bool { return r.endsWith("Updated summary:") }

// IsNotes reports whether the request asks for entity notes.
func (r Request) IsNotes() bool { return r.endsWith("Updated notes:") }

// IsSaving reports whether the request asks for memories.
func (r Request) IsSaving() bool { return r.endsWith("Facts:") }

func (r Request) endsWith(cue string) bool {
	return len(r.Messages) > 0 && strings.HasSuffix(r.Messages[0].Content, cue)
}

// Script picks the answer to a request, or nil for the default one.
type Script func(Request) http.HandlerFunc

// NewProvider starts a provider that stops with the test.
func NewProvider(t testing.TB) *Provider {
	p := &Provider{}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Getenv is an environment that points the openai provider here.
func (p *Provider) Getenv(name string) string {
	return map[string]string{"OPENAI_BASE_URL": p.URL + "/v1", "OPENAI_API_KEY": Key}[name]
}

// Catalog offers Talker, Writer and Embedder.
func (p *Provider) Catalog(t testing.TB) *model.Catalog {
	t.Helper()
	catalog, err := model.NewCatalog([]string{Talker, Writer}, model.Config{Getenv: p.Getenv, Timeout: time.Minute, Embedder: Embedder})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// Script replaces the script.
func (p *Provider) Script(s Script) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.script = s
}

// Always answers every request in one way.
func Always(answer http.HandlerFunc) Script { return func(Request) http.HandlerFunc { return answer } }

// On answers one kind of request in one way, and the others by default.
func On(kind func(Request) bool, answer http.HandlerFunc) Script {
	return func(r Request) http.HandlerFunc {
		if kind(r) {
			return answer
		}
		return nil
	}
}

// OnSummary is On for summary requests.
func OnSummary(answer http.HandlerFunc) Script { return On(Request.IsSummary, answer) }

// Requests returns every request so far.
func (p *Provider) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Of returns the requests of one kind so far.
func (p *Provider) Of(kind func(Request) bool) []Request {
	return slices.DeleteFunc(p.Requests(), func(r Request) bool { return !kind(r) })
}

// Summaries returns the summary requests so far.
func (p *Provider) Summaries() []Request { return p.Of(Request.IsSummary) }

// IsReply reports whether the request is no memory call.
func (r Request) IsReply() bool {
	return !r.IsSummary() && !r.IsNotes() && !r.IsSaving() && !r.IsEmbedding()
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails to parse
	request := Request{Body: body, Header: r.Header, Path: r.URL.Path}
	if json.Unmarshal(body, &request) != nil || !request.IsEmbedding() && !wellFormed(request.Messages) {
		Refuse(http.StatusBadRequest, `{"error":{"message":"roles must alternate, and no message may be empty"}}`)(w, r)
		return
	}
	p.mu.Lock()
	p.requests = append(p.requests, request)
	script := p.script
	p.mu.Unlock()

	if script != nil {
		if answer := script(request); answer != nil {
			answer(w, r)
			return
		}
	}
	switch {
	case request.IsEmbedding():
		embed(request.Input)(w, r)
	case request.IsSummary():
		Say(fmt.Sprintf("Summary %d.", len(p.Summaries())))(w, r)
	case request.IsSaving():
		savesEachMessage(request)(w, r)
	case request.IsNotes():
		Say(fmt.Sprintf("User: Note %d.", len(p.Of(Request.IsNotes))))(w, r)
	default:
		Say("Reply ", fmt.Sprintf("%d.", len(p.Of(Request.IsReply))))(w, r)
	}
}

// wellFormed holds the rules of the strictest chat templates. Calls and their results may stand between the turns' own messages.
func wellFormed(messages []conversation.ChatMessage) bool {
	if conversation.FindToolFaults(messages) != (conversation.ToolFaults{}) {
		return false
	}
	messages = slices.DeleteFunc(slices.Clone(messages), func(m conversation.ChatMessage) bool { return m.Message().UsesTools() })
	if len(messages) > 0 && messages[0].Role == conversation.System && messages[0].Content != "" {
		messages = messages[1:]
	}
	for i, m := range messages {
		if m.Role != []conversation.Role{conversation.User, conversation.Assistant}[i%2] || strings.TrimSpace(m.Content) == "" {
			return false
		}
	}
	return len(messages)%2 == 1
}

// Proposes has the model answer each call for memories with the next of some texts, and then with the last again.
func (p *Provider) Proposes(answers ...string) {
	p.Script(func(r Request) http.HandlerFunc {
		if !r.IsSaving() {
			return nil
		}
		answer := answers[0]
		answers = answers[min(1, len(answers)-1):]
		return Say(answer)
	})
}

// savesEachMessage proposes each new message, word for word, as a fact.
func savesEachMessage(r Request) http.HandlerFunc {
	_, said, _ := strings.Cut(r.Messages[0].Content, "New messages:\n\"\"\"\n")
	var lines []string
	for _, dated := range regexp.MustCompile(`(?m)^\(\w+ \d+ \w+ \d+\) (.*)$`).FindAllStringSubmatch(said, -1) {
		lines = append(lines, "user | other | new | "+dated[1]+"\n")
	}
	return Say(cmp.Or(strings.Join(lines, ""), "NONE"))
}
