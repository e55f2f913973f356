package memtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/model"
)

// The two models of a Provider, and the key that it expects.
const (
	Talker = "openai:talker"
	Writer = "openai:writer"
	Key    = "sk-test-0123456789"
)

// Provider is a scripted OpenAI-style server on loopback that records its requests.
// Unless told otherwise it replies "Reply N." and summarises as "Summary N.".
type Provider struct {
	URL string

	mu       sync.Mutex
	requests []Request
	script   Script
}

// Request is one call that a Provider received.
type Request struct {
	Model    string
	Messages []memory.ChatMessage
	Body     []byte      `json:"-"`
	Header   http.Header `json:"-"`
	Path     string      `json:"-"`
}

// IsSummary reports whether the request uses the default summary prompt.
func (r Request) IsSummary() bool {
	return strings.HasSuffix(r.Messages[0].Content, "Updated summary:")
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

// Catalog offers Talker and Writer.
func (p *Provider) Catalog(t testing.TB) *model.Catalog {
	t.Helper()
	catalog, err := model.NewCatalog([]string{Talker, Writer}, model.Config{Getenv: p.Getenv, Timeout: time.Minute})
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

// OnSummary answers summary requests in one way, and the others by default.
func OnSummary(answer http.HandlerFunc) Script {
	return func(r Request) http.HandlerFunc {
		if r.IsSummary() {
			return answer
		}
		return nil
	}
}

// Requests returns every request so far.
func (p *Provider) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Summaries returns the summary requests so far.
func (p *Provider) Summaries() []Request {
	return slices.DeleteFunc(p.Requests(), func(r Request) bool { return !r.IsSummary() })
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails to parse
	request := Request{Body: body, Header: r.Header, Path: r.URL.Path}
	if json.Unmarshal(body, &request) != nil || !wellFormed(request.Messages) {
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
	if summaries := len(p.Summaries()); request.IsSummary() {
		Say(fmt.Sprintf("Summary %d.", summaries))(w, r)
	} else {
		Say("Reply ", fmt.Sprintf("%d.", len(p.Requests())-summaries))(w, r)
	}
}

// wellFormed holds the rules of the strictest chat templates.
func wellFormed(messages []memory.ChatMessage) bool {
	if len(messages) > 0 && messages[0].Role == memory.System && messages[0].Content != "" {
		messages = messages[1:]
	}
	for i, m := range messages {
		if m.Role != []memory.Role{memory.User, memory.Assistant}[i%2] || strings.TrimSpace(m.Content) == "" {
			return false
		}
	}
	return len(messages)%2 == 1
}
