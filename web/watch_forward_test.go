package web_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"memplay/memory"
	"memplay/memory/memtest/watchtest"
	"memplay/memory/watch"
)

const (
	hello      = `{"model": "m", "messages": [{"role": "user", "content": "Hello"}], "new_field": [1.0]}`
	plainReply = `{"choices": [{"message": {"role": "assistant", "content": "Hi there"}}]}`
	firstEvent = `data: {"choices": [{"delta": {"content": "Hi th"}}]}` + "\n\n"
	lastEvents = `data: {"choices": [{"delta": {"content": "ere"}, "finish_reason": "stop"}]}` + "\n\ndata: [DONE]\n\n"
)

func TestWatchForwardsBothWaysUnchanged(t *testing.T) {
	t.Parallel()
	arrived := make(chan string, 1)
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		arrived <- fmt.Sprintln(r.Method, r.RequestURI, r.Header, string(body))
		w.Header()["Content-Type"] = nil
		w.Header().Set("Date", "Tue, 01 Dec 2026 00:00:00 GMT")
		w.Header().Set("Retry-After", "3")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprint(w, "<html> no")
	})+"/base/")
	client := &http.Client{Transport: &http.Transport{DisableCompression: true}}
	defer client.CloseIdleConnections()
	send := func(method, url string, ours bool) string {
		request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(hello))
		must(t, err)
		request.Header = http.Header{
			"Authorization": {"Bearer k"}, "Anthropic-Version": {"2026-10-21"}, "X-Forwarded-For": {"10.0.0.1"}, "Cookie": {"theirs=1"},
		}
		if ours {
			request.Header.Set(watch.SessionHeader, "one")
			request.Header.Set("Cookie", "memplay=seat; theirs=1")
		}
		response, err := client.Do(request)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return <-arrived + fmt.Sprintln(response.Status, response.Header, string(body))
	}
	for _, call := range []string{"POST /v1/chat/completions?a=1;b=%zz", "PUT /v1/files/a%2Fb", "GET //other.test/x", "POST /@other.test/"} {
		method, path, _ := strings.Cut(call, " ")
		direct, through := send(method, s.watcher.Upstream()+path, false), send(method, "http://"+s.addr+"/watch"+path, true)
		if direct != through {
			t.Errorf("sent directly:\n%s\nthrough memplay:\n%s", direct, through)
		}
	}
	s.pageHas("/watching", "the provider answered 418", "POST /@other.test/ is not Chat Completions")
}

func TestWatchRefusesOtherSitesAndPaths(t *testing.T) {
	t.Parallel()
	upstream := watchtest.Start(t)
	s := newWatching(t, upstream.URL+"/base")
	for _, test := range []struct {
		method, path, header, value string
		want                        int
	}{
		{"POST", completions, "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"GET", "/watch/v1/models", "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"OPTIONS", completions, "Origin", "https://other.test", http.StatusForbidden},
		{"POST", completions, "Origin", "http://localhost:3000", http.StatusForbidden},
		{"POST", completions, "Host", "other.test", http.StatusForbidden},
		{"POST", "/watch/../chat/completions", "Accept", "*/*", http.StatusBadRequest},
		{"POST", "/watch/%2e%2e/chat/completions", "Accept", "*/*", http.StatusBadRequest},
	} {
		if a := s.do(test.method, test.path, hello, test.header, test.value); a.StatusCode != test.want {
			t.Errorf("%+v: got %d %s", test, a.StatusCode, a.body)
		}
	}
	if upstream.Calls() > 0 {
		t.Error("a refused call reached the upstream")
	}
	if a := newServer(t).do("POST", completions, hello); a.StatusCode != http.StatusNotFound || !strings.Contains(a.body, "--watch") {
		t.Errorf("a server that is not watching answers %d %s", a.StatusCode, a.body)
	}
}

// openStream starts a call, and returns once its first event has come.
func (s *server) openStream(ctx context.Context) io.ReadCloser {
	s.t.Helper()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.addr+completions, strings.NewReader(hello))
	must(s.t, err)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // the caller closes it
	must(s.t, err)
	_, err = io.ReadFull(response.Body, make([]byte, len(firstEvent)))
	must(s.t, err)
	return response.Body
}

func (s *server) untilIdle() {
	for s.watcher.Activity().Running > 0 {
		s.do("GET", "/healthz", "")
	}
}

func TestWatchFlushesEachEventAndPassesOnACancel(t *testing.T) {
	t.Parallel()
	goOn, cancelled := make(chan struct{}), make(chan struct{})
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, firstEvent)
		w.(http.Flusher).Flush()
		select {
		case <-goOn:
			fmt.Fprint(w, lastEvents)
		case <-r.Context().Done():
			close(cancelled)
		}
	}))
	must(t, s.openStream(t.Context()).Close())
	<-cancelled
	s.untilIdle()
	if c := s.onlyChat(); !c.Last().Stopped || c.Last().Reply().Content != "Hi th" {
		t.Errorf("the cancelled call left %+v", c.Last())
	}
	again := s.openStream(t.Context())
	defer again.Close()
	close(goOn)
	if rest, _ := io.ReadAll(again); string(rest) != lastEvents {
		t.Errorf("the rest of the stream is %q", rest)
	}
	if c := s.onlyChat(); written(c.Memory.Transcript.Messages()) != "u:Hello | a:Hi there" || billOf(c) != "replaced reply" {
		t.Errorf("after the retry the chat is %s, with the bill %s", written(c.Memory.Transcript.Messages()), billOf(c))
	}
}

func TestWatchFoldsRetriesAndMakesNone(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
		switch calls.Add(1) {
		case 1:
			http.Error(w, `{"error": {"message": "slow down"}}`, http.StatusTooManyRequests)
		case 2:
			fmt.Fprint(w, firstEvent, `data: {"error": {"message": "overloaded"}}`, "\n\n")
		case 3:
			panic(http.ErrAbortHandler)
		default:
			fmt.Fprint(w, plainReply)
		}
	}))
	for i, want := range []int{http.StatusTooManyRequests, http.StatusOK, http.StatusBadGateway} {
		if a := s.do("POST", completions, hello, "X-Stainless-Retry-Count", fmt.Sprint(i)); a.StatusCode != want || int(calls.Load()) != i+1 {
			t.Fatalf("attempt %d got %d, after %d calls", i+1, a.StatusCode, calls.Load())
		}
	}
	s.pageHas("/watching", "429: slow down", "ended in an error: overloaded", "got no answer from", "3 calls forwarded and not recorded")
	s.do("POST", completions, hello, "X-Stainless-Retry-Count", "3")
	s.do("POST", completions, hello, "X-Stainless-Retry-Count", "4") // the client never got that answer
	if c := s.onlyChat(); c.Turns != 1 || billOf(c) != "failed failed failed replaced reply" || len(s.watcher.Activity().Problems) > 0 {
		t.Errorf("the bill is %s, and the watcher has %+v", billOf(c), s.watcher.Activity())
	}
}

func TestRetriesOfTwoConversationsStayApart(t *testing.T) {
	t.Parallel()
	var isDown atomic.Bool
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
		if isDown.Load() {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, strings.Repeat("\n", 100), plainReply) // as some providers pad a slow answer
	}))
	for _, retries := range []string{"0", "0", "1", "1"} {
		isDown.Store(retries == "0")
		s.do("POST", completions, hello, "X-Stainless-Retry-Count", retries)
	}
	for n := range 31 {
		isDown.Store(n < 30)
		s.do("POST", completions, hello)
	}
	var bills []string
	for _, found := range s.sessions() {
		bills = append(bills, billOf(s.chat(found.ID)))
	}
	if got, want := strings.Join(bills, ", "), "failed reply, failed reply, "+strings.Repeat("failed ", 10)+"reply"; got != want {
		t.Errorf("the bills are %s", got)
	}
}

func TestWatchReadsCompressedAnswers(t *testing.T) {
	t.Parallel()
	for encoding, compress := range map[string]func(io.Writer) io.WriteCloser{
		"gzip": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"br":   func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd": func(w io.Writer) io.WriteCloser {
			encoder, _ := zstd.NewWriter(w)
			return encoder
		},
	} {
		var packed bytes.Buffer
		packer := compress(&packed)
		fmt.Fprint(packer, firstEvent, lastEvents)
		must(t, packer.Close())
		s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			_, _ = w.Write(packed.Bytes())
		}))
		a := s.do("POST", completions, hello, "Accept-Encoding", encoding)
		if a.body != packed.String() || a.Header.Get("Content-Encoding") != encoding || s.onlyChat().Last().Reply().Content != "Hi there" {
			t.Errorf("%s: the application got %q, and the chat has %q", encoding, a.body, s.onlyChat().Last().Reply().Content)
		}
	}
}

func TestWhatCannotBeRecordedIsStillForwarded(t *testing.T) {
	t.Parallel()
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		w.Header().Set("Size", fmt.Sprint(size))
		fmt.Fprint(w, plainReply)
	}))
	tooLarge := hello + strings.Repeat(" ", watch.MaxBody)
	for _, body := range []string{"not JSON", `{"messages": [{"role": "pirate", "content": "Arr"}]}`, tooLarge} {
		if a := s.do("POST", completions, body); a.body != plainReply || a.Header.Get("Size") != fmt.Sprint(len(body)) {
			t.Errorf("the upstream got %s bytes of %d, and the application %q", a.Header.Get("Size"), len(body), a.body)
		}
	}
	s.pageHas("/watching", "the JSON cannot be read", "pirate", "over the limit of 32 MB")
	if all := s.sessions(); len(all) > 0 {
		t.Errorf("it recorded %+v", all)
	}
}

func TestAStalledRecordingDelaysNoCall(t *testing.T) {
	t.Parallel()
	s := newDictated(t)
	s.play("x", firstTurn)
	id := s.onlyChat().ID
	holding, release, done := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		_, err := s.chats.Configure(t.Context(), id, func(*memory.Settings) error {
			close(holding)
			<-release
			return nil
		})
		done <- err
	}()
	<-holding
	s.play("x", secondTurn)
	s.play("x", thirdTurn)
	close(release)
	must(t, <-done)
	if got := written(s.onlyChat().Memory.Transcript.Messages()); got != threeTurns {
		t.Errorf("got %s", got)
	}
}

func TestWatchPassesAnUpgradeThrough(t *testing.T) {
	t.Parallel()
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, lines, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		line, _ := lines.ReadString('\n')
		fmt.Fprint(conn, "echo ", line)
	}))
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", s.addr)
	must(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "GET /watch/v1/responses HTTP/1.1\r\nHost: %s\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n", s.addr)
	lines := bufio.NewReader(conn)
	response, err := http.ReadResponse(lines, nil)
	must(t, err)
	defer response.Body.Close()
	fmt.Fprintln(conn, "ping")
	if line, _ := lines.ReadString('\n'); response.StatusCode != http.StatusSwitchingProtocols || line != "echo ping\n" {
		t.Errorf("got %s and %q", response.Status, line)
	}
	s.pageHas("/watching", "/v1/responses is a WebSocket")
}

func TestWatchKeepsNoKey(t *testing.T) {
	t.Parallel()
	const key = "sk-app-0123456789abcdef"
	var calls atomic.Int32
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1)%2 == 1 {
			http.Error(w, `{"error": {"message": "no quota for `+key+`"}}`, http.StatusTooManyRequests)
			return
		}
		for _, half := range []string{key[:9], key[9:]} {
			fmt.Fprintf(w, `data: {"choices": [{"delta": {"content": %q}}]}`+"\n\n", half)
		}
		fmt.Fprint(w, lastEvents)
	}))
	s := newWatching(t, upstream.URL)
	body, shown := strings.Replace(hello, "Hello", "My key is "+key, 1), ""
	for _, way := range [][]string{{"", "Authorization", "Bearer " + key}, {"", "X-Api-Key", key}, {"", "Api-Key", key}, {"?key=" + key}} {
		for range 2 {
			s.do("POST", completions+way[0], body, way[1:]...)
			s.watcher.CatchUp(t.Context())
			shown += s.do("GET", "/watching", "").body
		}
	}
	upstream.Close()
	shown += s.do("POST", completions+"?key="+key, hello).body + s.do("POST", "/watch/"+key+"?key="+key, hello).body
	sessions := s.sessions()
	for _, found := range sessions {
		for _, page := range []string{"", "/export", "/calls/1", "/calls/2"} {
			shown += s.do("GET", "/chats/"+found.ID+page, "").body
		}
	}
	shown += s.do("GET", "/watching", "").body
	s.stop()
	files, _ := filepath.Glob(s.db + "*")
	for _, file := range files {
		stored, err := os.ReadFile(file)
		must(t, err)
		shown += string(stored)
	}
	if len(sessions) != 4 || strings.Contains(shown, key) || !strings.Contains(shown, "no quota for [key hidden]") {
		t.Errorf("of %d sessions; the key is shown or stored: %v", len(sessions), strings.Contains(shown, key))
	}
}
