package web_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"memplay/handlers"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/storage/sqlite"
	"memplay/web"
)

// benchChat is a stored chat behind the real router, with no network in between.
type benchChat struct {
	router http.Handler
	chats  *chat.Service
	path   string
	store  *sqlite.Store
	db     string
	said   conversation.Transcript
	took   time.Duration // to import
}

func newBenchChat(b *testing.B, messages int, settings ...string) benchChat {
	b.Helper()
	transcript, _ := memtest.LongConversation(rand.Uint64(), messages/2, 0)
	return importBenchChat(b, &formats.Scenario{Transcript: transcript}, settings...)
}

func importBenchChat(b *testing.B, from *formats.Scenario, settings ...string) benchChat {
	b.Helper()
	db := filepath.Join(b.TempDir(), "chats.db")
	store, err := sqlite.Open(b.Context(), db)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { store.Close() })
	chats := chat.NewService(chat.Config{Store: store, Models: &model.Catalog{}, Defaults: memtest.Settings(settings...)})
	started := time.Now()
	c, _, err := chats.Import(b.Context(), from)
	took := time.Since(started)
	if err != nil {
		b.Fatal(err)
	}
	router, err := web.NewRouter(handlers.Config{Chats: chats}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return benchChat{router: router, chats: chats, path: "http://localhost/chats/" + c.ID, store: store, db: db, said: from.Transcript, took: took}
}

// submit returns the size of the answer.
func (c benchChat) submit(b *testing.B, method, path, form string) int {
	request, answer := httptest.NewRequest(method, c.path+path, strings.NewReader(form)), httptest.NewRecorder()
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Hx-Request": {"true"}}
	c.router.ServeHTTP(answer, request)
	if answer.Code != http.StatusOK || strings.Contains(answer.Body.String(), `class="failure"`) {
		b.Fatal(answer.Code, answer.Body)
	}
	return answer.Body.Len()
}

// BenchmarkTurn sends a message from the page. Run it for a fixed, small number of rounds, as each makes the chat longer.
func BenchmarkTurn(b *testing.B) {
	for _, strategy := range []string{"window", "token", "summary", "summary-buffer"} {
		for _, messages := range []int{100, 10_000} {
			b.Run(fmt.Sprint(strategy, "/", messages), func(b *testing.B) {
				c, sent := newBenchChat(b, messages, "strategy", strategy), 0
				inputs, _ := memtest.LongConversation(rand.Uint64(), 1000, 0)
				runtime.GC() // of what the import left
				for i := 0; b.Loop(); i++ {
					sent += c.submit(b, "POST", "/turns", "input="+url.QueryEscape(inputs[2*i%len(inputs)].Content))
				}
				b.ReportMetric(float64(sent)/float64(b.N), "sent-B/op")
			})
		}
	}
}

// BenchmarkChangeOfLimit moves the slider of a token window over 2,000 messages, with every panel drawn.
func BenchmarkChangeOfLimit(b *testing.B) {
	for _, limit := range []int{2000, 8000} {
		b.Run(fmt.Sprint(limit), func(b *testing.B) {
			c := newBenchChat(b, 2000, "strategy", "token")
			for i := 0; b.Loop(); i++ {
				c.submit(b, "PATCH", "/settings", fmt.Sprint("limit=", limit+i%100))
			}
			if python := os.Getenv("MEMPLAY_TEST_PYTHON"); python != "" {
				theirs := langChainSeconds(b, python, c.said, limit)
				b.ReportMetric(theirs, "langchain-s")
				b.ReportMetric(theirs*float64(b.N)/b.Elapsed().Seconds(), "times-faster")
			}
		})
	}
}

func langChainSeconds(b *testing.B, python string, said conversation.Transcript, limit int) (seconds float64) {
	var texts []string
	for _, m := range said {
		texts = append(texts, m.Content)
	}
	input, _ := json.Marshal(texts) // strings always encode
	replay := exec.CommandContext(b.Context(), python, "testdata/token_buffer.py", fmt.Sprint(limit))
	replay.Stdin, replay.Stderr = bytes.NewReader(input), os.Stderr
	out, err := replay.Output()
	if _, unread := fmt.Sscan(string(out), &seconds); err != nil || unread != nil {
		b.Fatal(err, unread)
	}
	return seconds
}

// BenchmarkPageOfManyFacts draws the whole page of a chat of 20,000 messages that tracks 2,000 facts.
func BenchmarkPageOfManyFacts(b *testing.B) {
	for _, strategy := range []string{"token", "vector"} {
		b.Run(strategy, func(b *testing.B) {
			transcript, probes := memtest.LongConversation(1, 10_000, 2000)
			c := importBenchChat(b, &formats.Scenario{Transcript: transcript, Probes: probes}, "strategy", strategy)
			for b.Loop() {
				c.submit(b, "GET", "", "")
			}
		})
	}
}

// BenchmarkGrowth imports 500 messages and then 5,000. It reports how many times as long the second takes,
// how many times its file the database is, and what the open chat holds in memory.
func BenchmarkGrowth(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	newBenchChat(b, 2)
	for _, settings := range [][]string{
		{"strategy", "window"}, {"strategy", "summary"}, {"strategy", "vector"}, {"strategy", "entity"},
		{"limit", "100", "summary_limit", "20000"}, {"strategy", "vector", "limit", "100000"},
	} {
		b.Run(strings.Join(settings, "="), func(b *testing.B) {
			var c benchChat
			var short, long time.Duration
			for b.Loop() {
				short += newBenchChat(b, 500, settings...).took
				c = newBenchChat(b, 5000, settings...)
				long += c.took
			}
			b.ReportMetric(long.Seconds()/float64(b.N), "long-s")
			b.ReportMetric(float64(long)/float64(short), "times")

			file, err := json.Marshal(c.said.Messages())
			open := heap()
			runtime.KeepAlive(c.router)
			c.router, c.said = nil, nil
			b.ReportMetric((open-heap())/1e6, "held-MB")
			closing := c.store.Close()
			db, missing := os.Stat(c.db)
			if err := errors.Join(err, closing, missing); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(db.Size())/float64(len(file)), "files-on-disk")
		})
	}
}

// BenchmarkGrowthOfCompare draws the page for an agent's run of 200 calls, and for one of 2,000.
func BenchmarkGrowthOfCompare(b *testing.B) {
	for name, callsPerTurn := range map[string]int{"one-turn": 0, "many-turns": 10} {
		timeOf := func(b *testing.B, calls int) time.Duration {
			log := memtest.AgentRun{Seed: rand.Uint64(), Calls: calls, CallsPerTurn: callsPerTurn}.ClaudeCodeLog()
			scenario, err := formats.Read(strings.NewReader(log), 0, formats.UsualLimits)
			if err != nil {
				b.Fatal(err)
			}
			c, started := importBenchChat(b, scenario), time.Now()
			c.submit(b, http.MethodGet, "/compare", "")
			return time.Since(started)
		}
		b.Run(name, func(b *testing.B) {
			var short, long time.Duration
			for b.Loop() {
				short += timeOf(b, 200)
				long += timeOf(b, 2000)
			}
			b.ReportMetric(long.Seconds()*1000/float64(b.N), "long-ms")
			b.ReportMetric(float64(long)/float64(short), "times")
		})
	}
}
