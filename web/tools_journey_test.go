package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// parcels has two turns, each of which looks up two parcels, one after the other.
func parcels() string {
	messages := []conversation.ChatMessage{{Role: conversation.System, Content: "You track parcels."}}
	for parcel := 1; parcel <= 4; parcel++ {
		if parcel%2 == 1 {
			messages = append(messages, conversation.ChatMessage{Role: conversation.User, Content: "Where are my next two parcels?"})
		}
		id, result := fmt.Sprint("c", parcel), fmt.Sprintf(`{"depot": "DEPOT%d", "log": %q}`, parcel, strings.Repeat("scanned ", 80))
		call := conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: "track", Arguments: fmt.Sprintf(`{"parcel": %d}`, parcel)})
		messages = append(messages, call.Chat(), conversation.NewResultMessage(id, "track", result).Chat())
		if parcel%2 == 0 {
			messages = append(messages, conversation.ChatMessage{Role: conversation.Assistant, Content: "Both are on their way."})
		}
	}
	list, _ := json.Marshal(messages) // strings always encode
	return `{"title": "Parcels", "messages": ` + string(list) + `, "tools": [{"type": "function", "function": {"name": "track"}}],
		"probes": [{"question": "Which depot had the first?", "expect": ["DEPOT1"]}]}`
}

func TestBrowserAPresetClearsAResultAtARequestThatCanBeOpened(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/")
	b.click("#open-import")
	b.upload(writeFile(t, "parcels.json", parcels()))
	b.follow("#open-imported", "#steps-2")
	b.sees("#steps-2 summary", "3 requests · 2 tool calls")
	b.sees("#chart-heading", "by request")

	b.choose("#strategy", "langchain-clear-tools")
	b.sees("#clear_trigger", "")
	b.fill("#clear_trigger", "500"+kb.Enter)
	b.sees("#steps-2 summary", "results cleared")
	b.click("#steps-2 summary")
	b.click("#request-2-2")
	b.sees("#prompt-caption", "turn 2, request 2")
	b.sees("#prompt .part-results", "DEPOT1")
	b.lacks("#remarks")
	b.click("#request-2-3")
	b.sees("#remarks", "clears 1 more tool result")
	b.sees("#prompt .tool-piece.part-cleared", "[removed]")
	b.sees("#facts .fact-status", "lost at turn 2")
	b.reload()
	b.sees("#prompt .tool-piece.part-cleared", "[removed]")

	b.click("#open-chats")
	b.click("#export-code")
	b.sees("#code", "ClearToolUsesEdit(trigger=500")
}

func TestAnImportedConversationWithToolsIsContinuedThroughTheAPI(t *testing.T) {
	s := newServer(t)
	var imported struct {
		ID       string
		Messages []conversation.ChatMessage
	}
	must(t, json.Unmarshal([]byte(s.do("POST", "/api/import", parcels()).body), &imported))
	patch := `{"settings": {"clear_keep": 1, "preset": "agents-trimmer", "model": "` + memtest.Talker + `"}}`
	if got := s.do("PATCH", "/api/sessions/"+imported.ID, patch).body; !strings.Contains(got, `"clear":"preview"`) {
		t.Fatalf("got %s", got)
	}
	var turn struct {
		Requests []struct {
			Message int
			Cleared []int
		}
	}
	must(t, json.Unmarshal([]byte(s.do("POST", "/api/sessions/"+imported.ID+"/turns", `{"input": "Thanks."}`).body), &turn))
	if got := fmt.Sprint(turn.Requests); got != "[{13 [2 4 8 10]}]" || len(imported.Messages) != 12 {
		t.Errorf("got %s after %d messages", got, len(imported.Messages))
	}
	var sent struct{ Messages []conversation.ChatMessage }
	must(t, json.Unmarshal(s.provider.Requests()[0].Body, &sent))
	if faults := conversation.FindToolFaults(sent.Messages); faults != (conversation.ToolFaults{}) || len(sent.Messages[3].Content) != 258 {
		t.Errorf("%+v in %+v", faults, sent.Messages)
	}
}

func TestEveryRequestOfEveryPresetCanBeDrawn(t *testing.T) {
	s := newServer(t)
	var imported struct{ ID string }
	must(t, json.Unmarshal([]byte(s.do("POST", "/api/import", parcels()).body), &imported))
	chat := "/chats/" + imported.ID
	for _, p := range policy.Presets {
		s.submit("PATCH", chat+"/settings", "strategy", p.Name, "limit", "200", "trigger", "200", "keep", "2")
		paths := []string{"/compare?turn=2&request=2", "/tune", "/calls", "/calls/2", "/turns/2/why", "/export?format=markdown"}
		for request := range 5 {
			for _, view := range []string{"sent", "next", "changes", "tokens", "json"} {
				paths = append(paths, fmt.Sprintf("?turn=2&request=%d&view=%s", request, view))
			}
		}
		for _, path := range paths {
			if got := s.do("GET", chat+path, ""); got.StatusCode != http.StatusOK {
				t.Errorf("%s under %s: %d", path, p.Name, got.StatusCode)
			}
		}
	}
}
