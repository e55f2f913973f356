package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"memplay/handlers"
	"memplay/memory/chat"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/transcript"
	"memplay/storage/sqlite"
	"memplay/web"
)

// benchChat is a stored chat behind the real router, with no network in between.
type benchChat struct {
	router http.Handler
	path   string
}

func newBenchChat(b *testing.B, messages int, settings ...string) benchChat {
	b.Helper()
	store, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "chats.db"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { store.Close() })
	chats := chat.NewService(chat.Config{Store: store, Models: &model.Catalog{}, Defaults: memtest.Settings(settings...)})
	conversation, _ := memtest.LongConversation(1, messages/2, 0)
	c, _, err := chats.Import(b.Context(), &transcript.Scenario{Transcript: conversation})
	if err != nil {
		b.Fatal(err)
	}
	router, err := web.NewRouter(handlers.Config{Chats: chats}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return benchChat{router, "http://localhost/chats/" + c.ID}
}

// submit returns the size of the answer.
func (c benchChat) submit(b *testing.B, method, path, form string) int {
	request, answer := httptest.NewRequest(method, c.path+path, strings.NewReader(form)), httptest.NewRecorder()
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Hx-Request": {"true"}}
	if c.router.ServeHTTP(answer, request); answer.Code != http.StatusOK || strings.Contains(answer.Body.String(), `class="failure"`) {
		b.Fatal(answer.Code, answer.Body)
	}
	return answer.Body.Len()
}

// BenchmarkTurn sends a message from the page. Run it for a fixed, small number of rounds, as each makes the chat longer.
func BenchmarkTurn(b *testing.B) {
	inputs, _ := memtest.LongConversation(2, 1000, 0)
	for _, strategy := range []string{"window", "token", "summary", "summary-buffer"} {
		for _, messages := range []int{100, 10_000} {
			b.Run(fmt.Sprint(strategy, "/", messages), func(b *testing.B) {
				c, sent := newBenchChat(b, messages, "strategy", strategy), 0
				for i := 0; b.Loop(); i++ {
					sent += c.submit(b, "POST", "/turns", "input="+url.QueryEscape(inputs[2*i%len(inputs)].Content))
				}
				b.ReportMetric(float64(sent)/float64(b.N), "sent-B/op")
			})
		}
	}
}
