package memtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Delta is a stream event that carries text.
func Delta(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return `data: {"choices":[{"delta":{"content":` + string(quoted) + `}}]}` + "\n\n"
}

// Finish is the stream event that gives the finish reason.
func Finish(reason string) string {
	return `data: {"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}` + "\n\n"
}

// Usage is the stream event with the provider's count.
func Usage(input, output int) string {
	return fmt.Sprintf(`data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`+"\n\n", input, output)
}

// Done ends a stream.
const Done = "data: [DONE]\n\n"

// Stream answers 200 with the given bytes, flushing after each piece.
func Stream(pieces ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, piece := range pieces {
			_, _ = io.WriteString(w, piece) // the client may have left
			_ = http.NewResponseController(w).Flush()
		}
	}
}

// Say streams a complete answer.
func Say(pieces ...string) http.HandlerFunc {
	var events []string
	for _, piece := range pieces {
		events = append(events, Delta(piece))
	}
	return Stream(append(events, Finish("stop"), Done)...)
}

// CallTool streams a complete answer that is one tool call, with its arguments in two pieces.
func CallTool(name, arguments string) http.HandlerFunc {
	piece := func(name, arguments string) string {
		const event = `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":%q,"arguments":%q}}]}}]}` + "\n\n"
		return fmt.Sprintf(event, name, arguments)
	}
	half := len(arguments) / 2
	return Stream(piece(name, arguments[:half]), piece("", arguments[half:]), Finish("tool_calls"), Done)
}

// Stall streams some text, or none, and then says nothing until the client leaves.
func Stall(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if text != "" {
			Stream(Delta(text))(w, r)
		}
		<-r.Context().Done()
	}
}

// Refuse answers with an error, and allows a retry at once.
func Refuse(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may have left
	}
}

// Drop takes the request, and closes the connection with no answer.
func Drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// Repeat streams one event again and again until the client leaves.
func Repeat(event string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			Stream(event)(w, r)
			time.Sleep(time.Millisecond)
		}
	}
}
