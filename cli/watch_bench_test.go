package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/storage/sqlite"
)

// watchedApp sends its whole history with every request.
type watchedApp struct {
	name     string
	client   *http.Client
	messages []conversation.ChatMessage
}

func newWatchedApp(name string) *watchedApp {
	instructions := conversation.ChatMessage{Role: conversation.System, Content: strings.Repeat("Be helpful, brief and kind.\n", 70)}
	return &watchedApp{name: name, client: &http.Client{Transport: &http.Transport{}}, messages: []conversation.ChatMessage{instructions}}
}

const streamedWords = 20

// streamWords waits before its first byte, and between its events.
func streamWords(b *testing.B, beforeFirst func(), between time.Duration) string {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		beforeFirst()
		for range streamedWords {
			fmt.Fprint(w, `data: {"choices": [{"delta": {"content": "word "}}]}`, "\n\n")
			w.(http.Flusher).Flush()
			time.Sleep(between)
		}
		fmt.Fprint(w, "data: [DONE]\n\n")
	}))
	b.Cleanup(upstream.Close)
	return upstream.URL
}

func (a *watchedApp) addInput() {
	input := fmt.Sprintf("This is message %d of %s. %s", len(a.messages), a.name, strings.Repeat("It has some words in it. ", 15))
	a.messages = append(a.messages, conversation.ChatMessage{Role: conversation.User, Content: input})
}

func (a *watchedApp) addAnswer() {
	a.messages = append(a.messages, conversation.ChatMessage{Role: conversation.Assistant, Content: strings.Repeat("word ", streamedWords)})
}

// call fails unless every event arrives.
func (a *watchedApp) call(b *testing.B, base string) (toFirstByte time.Duration, err error) {
	messages, _ := json.Marshal(a.messages)
	body := `{"stream": true, "messages": ` + string(messages) + `}`
	started := time.Now()
	response, err := process{url: base}.open(b.Context(), a.client, "", http.MethodPost, "/v1/chat/completions", body)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = response.Body.Read(make([]byte, 1))
	toFirstByte = time.Since(started)
	if rest, _ := io.ReadAll(response.Body); strings.Count(string(rest), "word") != streamedWords {
		return 0, fmt.Errorf("the stream was cut: %s (%w)", rest, err)
	}
	return toFirstByte, nil
}

func (a *watchedApp) talk(b *testing.B, base string, turns int) error {
	for range turns {
		a.addInput()
		if _, err := a.call(b, base); err != nil {
			return err
		}
		a.addAnswer()
	}
	return nil
}

// checkRecorded fails unless the server has so many conversations, each of so many turns.
func (p process) checkRecorded(b *testing.B, conversations, turns int) {
	var list struct{ Sessions []struct{ Turns int } }
	isWhole := func() bool {
		answer, err := p.send(b.Context(), http.DefaultClient, "", http.MethodGet, "/api/sessions", "")
		return err == nil && json.Unmarshal(answer, &list) == nil && len(list.Sessions) == conversations &&
			!slices.ContainsFunc(list.Sessions, func(s struct{ Turns int }) bool { return s.Turns != turns })
	}
	for tries := 1; !isWhole(); tries++ { // each try waits some seconds for the recorder
		if tries == 20 {
			b.Fatalf("it recorded %+v", list)
		}
	}
}

func startWatching(b *testing.B, upstream string) (server process, db string) {
	db = filepath.Join(b.TempDir(), "db")
	return startServer(b, memtest.NewProvider(b), db, "--watch", upstream), db
}

// BenchmarkWatchFirstByte makes each call of ten conversations through memplay, and then twice directly.
func BenchmarkWatchFirstByte(b *testing.B) {
	const conversations, turns = 10, 100
	upstream := streamWords(b, func() {}, 100*time.Microsecond)
	for b.Loop() {
		server, _ := startWatching(b, upstream)
		// noise is the difference between two direct calls. memplay is still recording during the first, so the second is the baseline.
		var added, noise []time.Duration
		for n := range conversations {
			app := newWatchedApp(fmt.Sprint("user ", n))
			for range turns {
				app.addInput()
				through, err := app.call(b, server.url+"/watch")
				direct, directErr := app.call(b, upstream)
				again, againErr := app.call(b, upstream)
				if err := cmp.Or(err, directErr, againErr); err != nil {
					b.Fatal(err)
				}
				app.addAnswer()
				added, noise = append(added, through-again), append(noise, direct-again)
			}
		}
		server.checkRecorded(b, conversations, turns)
		slices.Sort(added)
		slices.Sort(noise)
		b.ReportMetric(noise[len(noise)*95/100].Seconds()*1000, "p95-noise-ms")
		b.ReportMetric(added[len(added)/2].Seconds()*1000, "p50-added-ms")
		b.ReportMetric(added[len(added)*95/100].Seconds()*1000, "p95-added-ms")
	}
}

// BenchmarkWatchStreams has the provider hold each stream until all 200 are open.
func BenchmarkWatchStreams(b *testing.B) {
	const streams, turns = 200, 5
	for b.Loop() {
		var open sync.WaitGroup
		server, _ := startWatching(b, streamWords(b, func() { open.Done(); open.Wait() }, 10*time.Millisecond))
		var apps []*watchedApp
		for n := range streams {
			apps = append(apps, newWatchedApp(fmt.Sprint("user ", n)))
		}
		for range turns {
			var calls errgroup.Group
			open.Add(streams)
			for _, app := range apps {
				calls.Go(func() error { return app.talk(b, server.url+"/watch", 1) })
			}
			if err := calls.Wait(); err != nil {
				b.Fatal(err)
			}
		}
		ended := time.Now()
		server.checkRecorded(b, streams, turns)
		b.ReportMetric(time.Since(ended).Seconds(), "s-until-stored")
	}
}

func BenchmarkWatchStoredSize(b *testing.B) {
	upstream := streamWords(b, func() {}, 0)
	for _, turns := range []int{50, 500} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			for b.Loop() {
				server, db := startWatching(b, upstream)
				if err := newWatchedApp("a user").talk(b, server.url+"/watch", turns); err != nil {
					b.Fatal(err)
				}
				server.checkRecorded(b, 1, turns)
				b.ReportMetric(float64(storedSize(b, db))/1000, "kB")
			}
		})
	}
}

// storedSize is that of a database's only chat, before compression.
func storedSize(b *testing.B, db string) int {
	store, err := sqlite.Open(b.Context(), db)
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()
	heads, err := store.List(b.Context(), "")
	if err != nil {
		b.Fatal(err)
	}
	return heads[0].Size
}
