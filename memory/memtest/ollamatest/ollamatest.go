// Package ollamatest has a scripted server that speaks Ollama's own API, for tests.
package ollamatest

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

	"memplay/memory/memtest"
)

// The models that a Server starts with.
const (
	ChatModel = "tiny"
	Embedder  = "vectors"
	// Context is what each of them can read.
	Context = 20000
)

// Request is one that a Server received.
type Request struct {
	Path, Model string
	Body        string
}

// Server answers every chat with "Hello there.", and finishes a download at once, unless a route is replaced.
type Server struct {
	URL string

	mu       sync.Mutex
	models   []string
	requests []Request
	replaced map[string]http.HandlerFunc
	// openAIStyle serves the embeddings.
	openAIStyle memtest.Provider
}

// Start starts a server that stops with the test.
func Start(t testing.TB) *Server {
	s := &Server{models: []string{ChatModel, Embedder}, replaced: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Replace has a path answered in another way, or with nil in the usual way again.
func (s *Server) Replace(path string, answer http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replaced[path] = answer
}

// Requests returns those so far whose path starts with prefix.
func (s *Server) Requests(prefix string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !strings.HasPrefix(r.Path, prefix) })
}

// Lines answers with JSON lines.
func Lines(lines ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Join(lines, "\n")+"\n")
		_ = http.NewResponseController(w).Flush()
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body names no model
	var about struct{ Model string }
	_ = json.Unmarshal(body, &about)
	r.Body = io.NopCloser(strings.NewReader(string(body)))
	s.answerTo(Request{Path: r.URL.Path, Model: strings.TrimSuffix(about.Model, ":latest"), Body: string(body)})(w, r)
}

func (s *Server) answerTo(r Request) http.HandlerFunc {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	switch {
	case s.replaced[r.Path] != nil:
		return s.replaced[r.Path]
	case r.Path == "/api/tags":
		return Lines(`{"models":[{"name":"` + strings.Join(s.models, `:latest"},{"name":"`) + `:latest"}]}`)
	case r.Path == "/api/pull":
		s.models = append(s.models, r.Model)
		return Lines(`{"status":"pulling manifest"}`, `{"status":"success"}`)
	case !slices.Contains(s.models, r.Model):
		return memtest.Refuse(http.StatusNotFound, fmt.Sprintf(`{"error":"model '%s' not found"}`, r.Model))
	case r.Path == "/api/show":
		capability := "completion"
		if r.Model == Embedder {
			capability = "embedding"
		}
		const description = `{"capabilities":[%q],"model_info":{"general.architecture":"llama","llama.context_length":%d}}`
		return Lines(fmt.Sprintf(description, capability, Context))
	case r.Path == "/api/chat":
		return Lines(`{"message":{"content":"","thinking":"Hmm."}}`, `{"message":{"content":"Hello "}}`,
			`{"message":{"content":"there."},"done":true,"done_reason":"stop","prompt_eval_count":900,"eval_count":5}`)
	}
	return s.openAIStyle.ServeHTTP
}
