package librarycode

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"memplay/memory"
	"memplay/memory/conversation"
)

const (
	summarizerName  = "gpt-4.1-nano"
	scriptedSummary = "The customer has asked about several things, and some of them are settled."
)

type fixedSummarizer struct{}

func (fixedSummarizer) Write(context.Context, memory.WriteRequest) (memory.Completion, error) {
	return memory.Completion{Text: scriptedSummary}, nil
}

// scriptedModel is an OpenAI-style server. It greets, and then gives a conversation's answers in order.
// It reports no usage, because usage makes LangChain summarise sooner than we predict.
type scriptedModel struct {
	mu             sync.Mutex
	answers        []conversation.ChatMessage
	requests       [][]conversation.ChatMessage
	summaryPrompts []string
}

func newScriptedModel(transcript conversation.Transcript) *scriptedModel {
	s := &scriptedModel{answers: []conversation.ChatMessage{{Role: conversation.Assistant, Content: "Hello."}}}
	for _, m := range transcript {
		if m.Role == conversation.Assistant {
			s.answers = append(s.answers, m.Chat())
		}
	}
	return s
}

func (s *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var request struct {
		Model    string
		Messages []conversation.ChatMessage
	}
	answer := conversation.ChatMessage{Role: conversation.Assistant, Content: scriptedSummary}
	switch err := json.NewDecoder(r.Body).Decode(&request); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	case request.Model == summarizerName:
		s.summaryPrompts = append(s.summaryPrompts, request.Messages[0].Content)
	case len(s.requests) == len(s.answers):
		http.Error(w, "the script has no more answers", http.StatusBadRequest)
		return
	default:
		answer = s.answers[len(s.requests)]
		s.requests = append(s.requests, request.Messages)
	}
	message, _ := json.Marshal(answer) // it holds only strings
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte(`{"id": "a", "choices": [{"index": 0, "finish_reason": "stop", "message": ` + string(message) + `}]}`))
}
