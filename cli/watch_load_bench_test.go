package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/memtest"
)

// The load is so many agents with no session header. Each starts with a long history, and sends all of it with every call.
const (
	loadAgents       = 30
	loadHistoryCalls = 250
	loadInterval     = time.Second
)

// answerWithCall has the agent run a tool whose id is new each time.
func answerWithCall(answered *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		answer, _ := json.Marshal(stepOf(fmt.Sprint("call_of_provider_", answered.Add(1))))
		fmt.Fprintf(w, `{"choices": [{"message": %s}]}`, answer)
	}
}

func stepOf(id string) conversation.ChatMessage {
	return conversation.NewCallMessage("I will read the next file.", conversation.ToolCall{ID: id, Name: "read", Arguments: `{"path": "` + id + `"}`}).Chat()
}

// runAgent makes a call in each interval until stop is closed or a call fails.
func runAgent(b *testing.B, server process, number int, stop <-chan struct{}) {
	talk, _ := memtest.LongConversation(uint64(number), 400, 0)
	body := fmt.Appendf(nil, `{"model": "gpt-4o", "messages": [{"role": "system", "content": "Work."}, {"role": "user", "content": "Do task %d."}`, number)
	add := func(step conversation.ChatMessage) {
		var result strings.Builder
		for result.Len() < 1500 {
			result.WriteString(talk[rand.IntN(len(talk))].Content + "\n")
		}
		both, _ := json.Marshal([]conversation.ChatMessage{step, conversation.NewResultMessage(step.Calls()[0].ID, "", result.String()).Chat()})
		body = append(append(body, ','), both[1:len(both)-1]...)
	}
	for i := range loadHistoryCalls {
		add(stepOf(fmt.Sprint("call_", number, "_before_", i)))
	}
	time.Sleep(loadInterval * time.Duration(number) / loadAgents)
	for tick := time.Tick(loadInterval); ; {
		var answer struct {
			Choices []struct{ Message conversation.ChatMessage }
		}
		response, err := server.send(b.Context(), http.DefaultClient, "", http.MethodPost, "/watch/v1/chat/completions", string(body)+"]}")
		if err != nil || json.Unmarshal(response, &answer) != nil {
			return
		}
		add(answer.Choices[0].Message)
		select {
		case <-stop:
			return
		case <-tick:
		}
	}
}

// BenchmarkWatchUnderLoad holds the load for a minute and stops the server, and holds it for ten seconds and kills it.
func BenchmarkWatchUnderLoad(b *testing.B) {
	for signal, duration := range map[syscall.Signal]time.Duration{syscall.SIGTERM: time.Minute, syscall.SIGKILL: 10 * time.Second} {
		b.Run(signal.String(), func(b *testing.B) {
			for b.Loop() {
				var answered atomic.Int64
				upstream := httptest.NewServer(answerWithCall(&answered))
				server, db := startWatching(b, upstream.URL)
				var agents sync.WaitGroup
				stop := make(chan struct{})
				for number := range loadAgents {
					agents.Go(func() { runAgent(b, server, number, stop) })
				}
				time.Sleep(duration)
				close(stop)
				agents.Wait()
				stopped := time.Now()
				_ = server.Process.Signal(signal) // Wait reports how it ended
				_ = server.Wait()
				b.ReportMetric(time.Since(stopped).Seconds(), "stop-s")
				b.ReportMetric(float64(server.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
				b.ReportMetric(float64(answered.Load()), "calls")
				b.ReportMetric(float64(answered.Load()-storedCalls(b, db, upstream.URL)), "lost")
				upstream.Close()
			}
		})
	}
}

// storedCalls fails unless each agent has one conversation.
func storedCalls(b *testing.B, db, upstream string) (calls int64) {
	server := startServer(b, memtest.NewProvider(b), db, "--watch", upstream)
	var list struct{ Sessions []struct{ ID string } }
	answer, err := server.send(b.Context(), http.DefaultClient, "", http.MethodGet, "/api/sessions", "")
	if err != nil || json.Unmarshal(answer, &list) != nil || len(list.Sessions) != loadAgents {
		b.Fatalf("%d conversations were stored: %v", len(list.Sessions), err)
	}
	for _, session := range list.Sessions {
		whole, err := server.send(b.Context(), http.DefaultClient, "", http.MethodGet, "/api/sessions/"+session.ID, "")
		var stored struct{ Messages []conversation.ChatMessage }
		if err != nil || json.Unmarshal(whole, &stored) != nil {
			b.Fatal(err)
		}
		calls += int64(len(stored.Messages)/2 - loadHistoryCalls)
	}
	return calls
}
