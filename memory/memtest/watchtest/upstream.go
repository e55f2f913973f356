// Package watchtest is a scripted provider that speaks Chat Completions, Responses and Messages, streamed or not.
package watchtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// Summarizer is the model that answers with a summary.
const Summarizer = "summarizer"

// Upstream answers by rule, from the last message of each request:
// it calls the tool find_order for an order that the user names, reports a tool's result, and acknowledges anything else.
type Upstream struct {
	URL   string
	calls atomic.Int64
}

// Start serves on loopback until the test ends.
func Start(t testing.TB) *Upstream {
	u := &Upstream{}
	server := httptest.NewServer(u)
	t.Cleanup(server.Close)
	u.URL = server.URL
	return u
}

// Calls counts the requests so far.
func (u *Upstream) Calls() int { return int(u.calls.Load()) }

// reply has a text, a call, or both.
type reply struct {
	number          int64
	text, arguments string
}

func (r reply) id(prefix string) string { return fmt.Sprintf("%s_%016d", prefix, r.number) }

var order = regexp.MustCompile(`order (\w+\d+)`)

func (u *Upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string
		Stream   bool
		Messages []json.RawMessage
		Input    json.RawMessage
		Tools    []json.RawMessage
	}
	body, _ := io.ReadAll(r.Body) // what is cut off is no JSON
	if err := json.Unmarshal(body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if request.Input != nil && json.Unmarshal(request.Input, &request.Messages) != nil {
		request.Messages = []json.RawMessage{request.Input}
	}
	last, answer := string(request.Messages[len(request.Messages)-1]), reply{number: u.calls.Add(1)}
	switch named := order.FindStringSubmatch(last); {
	case request.Model == Summarizer:
		answer.text = fmt.Sprintf("Summary %d: the customer has asked about some orders, and all of them are on their way.", answer.number)
	case strings.Contains(last, "call_"):
		answer.text = fmt.Sprintf("It is on its way (answer %d).", answer.number)
	case named != nil && request.Tools != nil:
		answer.text, answer.arguments = "Let me look.", `{"order": "`+named[1]+`"}`
	default:
		answer.text = fmt.Sprintf("Noted, thank you (answer %d).", answer.number)
	}
	format := formats[r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]]
	if !request.Stream {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, format.whole(answer))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range format.events(answer) {
		fmt.Fprint(w, event, "\n\n")
		w.(http.Flusher).Flush()
	}
}
