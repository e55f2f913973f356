package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/formats/join"
)

// timeWatchedTurn draws a turn of so many calls, all but whose last three results are cleared. Each call uses the result before.
func timeWatchedTurn(b *testing.B, calls int) time.Duration {
	c, conversations, id := newBenchChat(b, 2), join.New(), chat.WatchedPrefix+"bench"
	sent := []conversation.ChatMessage{{Role: conversation.System, Content: "Work."}, {Role: conversation.User, Content: "Start with part_0.go."}}
	for n := range calls {
		step := conversation.ToolCall{ID: fmt.Sprint("call_", n), Name: "read", Arguments: fmt.Sprintf(`{"path": "part_%d.go"}`, n)}
		call := join.Call{Conversation: id, Messages: sent, Answer: conversation.NewCallMessage("", step).Chat()}
		placed, _ := conversations.Place(call)
		stored, err := c.chats.AddWatched(b.Context(), id, "", placed.Addition)
		if err != nil {
			b.Fatal(err)
		}
		conversations.Set(id, stored.Recording)
		result := fmt.Sprintf("%s See part_%d.go.", strings.Repeat("A line of the file.\n", 20), n+1)
		sent = append(sent, call.Answer, conversation.NewResultMessage(step.ID, "read", result).Chat())
		if n >= 3 {
			sent[len(sent)-7].Content = "[cleared]"
		}
	}
	c.path = "http://localhost/chats/" + id
	started := time.Now()
	c.submit(b, http.MethodGet, "", "")
	return time.Since(started)
}

func BenchmarkGrowthOfAWatchedTurn(b *testing.B) {
	var short, long time.Duration
	for b.Loop() {
		short += timeWatchedTurn(b, 200)
		long += timeWatchedTurn(b, 1000)
	}
	b.ReportMetric(long.Seconds()*1000/float64(b.N), "long-ms")
	b.ReportMetric(float64(long)/float64(short), "times")
}
