package web_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"memplay/handlers"
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/model/search"
	"memplay/memory/policy"
	"memplay/memory/watch"
	"memplay/memory/workshop/lessons"
	"memplay/memory/workshop/room"
	"memplay/storage/sqlite"
	"memplay/web"
)

// server is the real application on loopback, with a scripted provider on offer.
type server struct {
	t        *testing.T
	provider *memtest.Provider
	models   *model.Catalog
	db, addr string
	stop     func()
	router   *echo.Echo
	// workshop turns that mode on at the next start, and token is then sent with each request.
	workshop *room.Config
	room     *room.Room
	token    string
	// direct leaves out --public-url at the next start.
	direct bool
	// upstream is what the next start watches, or is empty. ttl is its --ttl.
	upstream string
	ttl      time.Duration
	prices   cost.Prices
	chats    *chat.Service
	watcher  *watch.Watcher
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newServer(t *testing.T) *server {
	t.Helper()
	s := &server{t: t, provider: memtest.NewProvider(t), db: filepath.Join(t.TempDir(), "chats.db"), addr: "127.0.0.1:0"}
	s.models = s.provider.Catalog(t)
	s.start()
	return s
}

// start serves the same database on the same port as before.
func (s *server) start() {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	store, err := sqlite.Open(ctx, s.db)
	must(s.t, err)
	config := handlers.Config{
		SoleServer: true, Prices: s.prices,
		Chats: chat.NewService(chat.Config{
			Store: store, Models: s.models, Searcher: search.Corpus{}, Defaults: policy.Defaults(), TTL: s.ttl,
		}),
	}
	if s.upstream != "" {
		upstream, err := watch.ParseUpstream(s.upstream)
		must(s.t, err)
		config.Watcher = watch.Start(upstream, config.Chats)
	}
	s.chats, s.watcher = config.Chats, config.Watcher
	config.Course, err = lessons.Ours()
	must(s.t, err)
	config.Example, err = lessons.Example()
	must(s.t, err)
	listener := s.listen(ctx)
	if s.workshop != nil {
		config.Room, err = room.Open(ctx, store, config.Chats, *s.workshop)
		must(s.t, err)
		_, config.Origins = web.Origins(listener, nil)
	}
	s.room = config.Room
	publicURL := &url.URL{Scheme: "https", Host: "play.test"}
	if s.direct {
		publicURL = nil
	}
	s.router, err = web.NewRouter(config, publicURL)
	must(s.t, err)
	s.addr = listener.Addr().String()

	served := make(chan error)
	go func() { served <- web.Serve(ctx, listener, s.router) }()
	s.stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		err := <-served
		if config.Watcher != nil {
			config.Watcher.Close()
		}
		must(s.t, errors.Join(err, store.Close()))
	})
	s.t.Cleanup(s.stop)
}

// listen waits for its port, which a browser that another test is starting may hold for a moment.
func (s *server) listen(ctx context.Context) net.Listener {
	s.t.Helper()
	listener, err := web.Listen(ctx, s.addr, false)
	for deadline := time.Now().Add(10 * time.Second); err != nil && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
		listener, err = web.Listen(ctx, s.addr, false)
	}
	must(s.t, err)
	return listener
}

type answer struct {
	*http.Response
	body string
}

// do sends a request with headers given as pairs of name and value.
func (s *server) do(method, path, body string, headers ...string) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.addr+path, strings.NewReader(body))
	must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(s.t, err)
	return answer{response, string(data)}
}

// submit sends a form as htmx does, with fields given as pairs of name and value.
func (s *server) submit(method, path string, fields ...string) answer {
	s.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return s.do(method, path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded", "HX-Request", "true")
}

type session struct {
	ID           string
	Title        string
	Settings     memory.Settings
	Messages     []conversation.ChatMessage
	Memory       lab.MemoryJSON
	PendingCalls int `json:"pending_calls"`
	Warning      string
	Probes       []formats.Probe
}

func call[T any](s *server, status int, method, path, body string) (result T) {
	s.t.Helper()
	a := s.do(method, path, body)
	if a.StatusCode != status {
		s.t.Fatalf("%s %s: got %d %s, want %d", method, path, a.StatusCode, a.body, status)
	}
	must(s.t, json.Unmarshal([]byte(a.body), &result))
	return result
}

// create starts the chat with the id "c", and sends the given messages.
func (s *server) create(settings string, inputs ...string) {
	s.t.Helper()
	call[session](s, http.StatusCreated, "POST", "/api/sessions", `{"id": "c", "settings": {`+settings+`}}`)
	for _, input := range inputs {
		s.turn(input)
	}
}

func (s *server) turn(input string) lab.TurnJSON {
	s.t.Helper()
	quoted, _ := json.Marshal(input)
	return call[lab.TurnJSON](s, http.StatusOK, "POST", "/api/sessions/c/turns", `{"input": `+string(quoted)+`}`)
}

func (s *server) session() session {
	s.t.Helper()
	return call[session](s, http.StatusOK, "GET", "/api/sessions/c", "")
}

const onProvider = `"model": "openai:talker", "limit": 45`

var facts = []string{"My name is Ines.", "I live in Braga.", "My budget is 700 euros.", "I am allergic to nuts.", "My cat is called Miso."}
