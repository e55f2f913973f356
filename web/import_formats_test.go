package web_test

import (
	"encoding/json"
	"strings"
	"testing"

	"memplay/memory/formats"
)

const tracedChat = `{"id": "t", "timestamp": "2026-05-14T10:00:00Z", "sessionId": "s", "input": "Hi.", "output": "Hello.",
	"usage": {"input": 1200, "output": 7}}`

func TestBrowserSaysWhichFilesAreReadAndHowOneWas(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/")
	b.click("#open-import")
	b.click("#import-formats summary")
	b.sees("#import-formats", "Claude Code")
	b.click("#import-formats summary")
	b.upload(writeFile(t, "traces.jsonl", tracedChat))
	b.sees("#import-format", "Read as Langfuse: 1 turn and 0 tool calls. For 1 request, the file reports 1,200 tokens in and 7 out.")
}

func TestRecordedUsageIsStoredAndExported(t *testing.T) {
	s := newServer(t)
	var imported struct{ ID, Format string }
	must(t, json.Unmarshal([]byte(s.do("POST", "/api/import", tracedChat).body), &imported))
	fork := s.submit("POST", "/chats/"+imported.ID+"/fork", "turn", "1").Header.Get("HX-Redirect") // it is made from the stored log
	exported, err := formats.Read(strings.NewReader(s.do("GET", fork+"/export?format=json", "").body), 0, formats.UsualLimits)
	must(t, err)
	if usage := exported.Transcript[1].Usage; imported.Format != "Langfuse" || usage.InputTokens != 1200 {
		t.Errorf("got %+v from %s", usage, imported.Format)
	}
}

func TestACollectionPassesOverEmptyShells(t *testing.T) {
	s := newServer(t)
	const talk = `{"messages": [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]}` + "\n"
	page := s.page(s.importCollection(talk + `{"title": "New chat", "mapping": {}}` + "\n" + talk))
	wantText(t, page, "#collection", "Read as OpenAI or Anthropic messages: 2 turns and 0 tool calls.")
	if page.Find("#skipped").Length() > 0 {
		t.Errorf("got %q", page.Find("#skipped").Text())
	}
}
