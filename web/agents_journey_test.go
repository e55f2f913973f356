package web_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest/verify"
)

// agentLogs has the sessions of the bundled coding agent, each as the text of a file.
func agentLogs(t *testing.T) []string {
	text, err := os.ReadFile("../docs/examples/coding-agent.jsonl")
	must(t, err)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func TestBrowserGoesFromAgentLogsToTheVerdictALossAndCode(t *testing.T) {
	t.Parallel()
	var files []string
	for i, log := range agentLogs(t) {
		files = append(files, writeFile(t, fmt.Sprintf("session-%d.json", i), log))
	}
	b := newServer(t).open("/")
	b.click("#open-import")
	b.upload(files...)
	b.sees("#collection", "8 conversations")
	b.sees("#best", "Switch to")
	b.idle()
	b.click("#what-to-try > summary")
	b.fill("#target", "88"+kb.Enter)
	b.sees("#risks", "Fetching the lost ones again would cost")
	b.idle()
	b.sees("#parts", "when the cache is cold")
	b.audit("the verdict on an agent's logs")
	b.fitsAPhone()

	b.click("#shortfalls button")
	b.sees("#loss-source mark", "")
	b.sees("#loss-refetch", "would cost about $")
	b.closeSheet()

	b.click("#result-code")
	b.sees("#code", "def prepare(system")
	b.sees("#code", "the cache has expired")
	b.click("#code-typescript-openai")
	b.sees("#code", "export function prepare")
	b.audit("a function")
	b.click("#code-current")
	b.sees("#code-refusal", "--clear-when cold")
}

func TestBrowserShowsTheCacheAndOpensAShortenedResultBesideItsOriginal(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	id := call[session](s, http.StatusCreated, "POST", "/api/import", agentLogs(t)[0]).ID
	call[session](s, http.StatusOK, "PATCH", "/api/sessions/"+id, `{"settings": {"strategy": "buffer", "result_cap": 100}}`)
	b := s.open("/chats/" + id)
	b.sees(".cache-use", "read from the cache")
	b.click("#prompt button.original")
	b.sees("#result-sent", "tokens left out")
	b.until(`document.querySelector("#result-original").textContent.length > 2 * document.querySelector("#result-sent").textContent.length`)
	b.audit("a shortened result")
	b.fitsAPhone()

	b.visit("http://" + s.addr + "/chats/" + id + "/compare")
	b.sees("#a-cache-use", "read from the cache")
}

func TestANewChatShowsNothingOfTheCache(t *testing.T) {
	s := newServer(t)
	s.create("", facts...)
	verify.Equal(t, s.page("/chats/c").Find(".cache-use").Length(), 0)
}
