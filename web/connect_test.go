package web_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
	"memplay/memory/memtest/ollamatest"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/workshop/room"
)

const tiny = "ollama:" + ollamatest.ChatModel

// unconnected is a server with no model flags. Every provider's address is one of the test's own.
type unconnected struct {
	*server
	ollama *ollamatest.Server
	// ollamaAt is where the next start looks for Ollama.
	ollamaAt string
}

func newUnconnected(t *testing.T) *unconnected {
	s := &unconnected{server: newServer(t), ollama: ollamatest.Start(t)}
	s.direct, s.ollamaAt = true, s.ollama.URL
	s.restart()
	return s
}

// restart forgets every model that was connected.
func (s *unconnected) restart() {
	hosted := http.NewServeMux()
	hosted.Handle("/v1/chat/completions", s.provider)
	hosted.HandleFunc("/v1/models", func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Authorization"); key != "Bearer "+memtest.Key {
			memtest.Refuse(http.StatusUnauthorized, `{"error":{"message":"Wrong key: `+key+`"}}`)(w, r)
			return
		}
		ollamatest.Lines(`{"data":[{"id":"gpt-6.2-sol"},{"id":"gpt-6-luna"}]}`)(w, r)
	})
	others := httptest.NewServer(hosted)
	s.t.Cleanup(others.Close)
	getenv := func(name string) string {
		switch {
		case name == "OLLAMA_HOST":
			return s.ollamaAt
		case name == "LMSTUDIO_BASE_URL", name == "LLAMACPP_BASE_URL":
			return others.URL + "/absent"
		case strings.HasSuffix(name, "_BASE_URL"):
			return others.URL + "/v1"
		}
		return ""
	}
	s.stop()
	var err error
	s.models, err = model.NewCatalog(nil, model.Config{Getenv: getenv, Timeout: 5 * time.Minute})
	must(s.t, err)
	s.start()
}

func TestOnlyThePersonAtTheMachineMayConnect(t *testing.T) {
	s := newUnconnected(t)
	s.create("")
	refused := func(who string, send func(method, path string) (status int, body string)) {
		t.Helper()
		for _, route := range s.router.Routes() {
			if path := strings.Replace(route.Path, ":id", "c", 1); strings.Contains(path, "/connect") {
				if status, _ := send(route.Method, path); status != http.StatusForbidden {
					t.Errorf("%s: %s %s answers %d", who, route.Method, path, status)
				}
			}
		}
		if _, page := send("GET", "/chats/c"); strings.Contains(page, "open-connect") {
			t.Errorf("%s is shown the button", who)
		}
	}
	from := func(person *server, headers ...string) func(string, string) (int, string) {
		return func(method, path string) (int, string) {
			answer := person.do(method, path, "", headers...)
			return answer.StatusCode, answer.body
		}
	}
	for _, header := range []string{"Forwarded", "Via", "X-Forwarded-For", "X-Real-IP", "HX-Current-URL", "Origin"} {
		refused("a proxy with "+header, from(s.server, header, "https://tunnel.test", "Sec-Fetch-Site", "same-origin"))
	}

	presenter := s.becomeWorkshop(room.Config{})
	ana := s.join("Ana")
	ana.create("")
	refused("a participant on the same machine", from(ana))
	elsewhere := s.browserAt("192.0.2.7")
	elsewhere.send("GET", "/present/"+presenter.token, "")
	refused("the presenter on another machine", func(method, path string) (int, string) { return elsewhere.send(method, path, "") })
	if sheet := presenter.do("GET", "/chats/c/connect", ""); sheet.StatusCode != http.StatusOK || len(s.ollama.Requests("/")) > 0 {
		t.Errorf("the presenter gets %d, and Ollama has had %v", sheet.StatusCode, s.ollama.Requests("/"))
	}
	if listed := presenter.submit("POST", "/chats/c/connect/local"); !strings.Contains(listed.body, "Every participant can then choose") {
		t.Errorf("the presenter is not told who else can spend:\n%s", listed.body)
	}
	presenter.submit("POST", "/chats/c/connect", "model", tiny)
	if made := call[session](ana, http.StatusCreated, "POST", "/api/sessions", "{}"); made.Settings.Model == tiny {
		t.Error("a participant's new chat has the presenter's model")
	}

	s.direct = false
	refused("anyone, with --public-url", from(s.becomeWorkshop(room.Config{})))
}

func TestAPastedKeyIsUsedAndKeptNowhere(t *testing.T) {
	s := newUnconnected(t)
	s.create("")
	const wrongKey = "sk-wrong-987654"
	shown := ""
	submit := func(path, want string, fields ...string) {
		t.Helper()
		body := s.submit("POST", "/chats/c/connect"+path, fields...).body
		if shown += body; !strings.Contains(body, want) {
			t.Errorf("%s %q lacks %q:\n%s", path, fields, want, body)
		}
	}
	submit("/hosted", "that the whole key was pasted", "provider", "openai", "key", wrongKey)
	submit("/hosted", "paste it again", "provider", "openai", "key", "my key")
	submit("/hosted", "one of the providers", "provider", "ollama", "key", memtest.Key)
	submit("", "in none of the lists", "model", "openai:gpt-6-luna")
	submit("/hosted", `value="openai:gpt-6-luna" selected`, "provider", "openai", "key", " "+memtest.Key+"\n")
	submit("/hosted", "401", "provider", "openai", "key", wrongKey)
	submit("/hosted", "401", "provider", "gemini")
	submit("", "answered a test call", "model", "openai:gpt-6.2-sol", "summarizer", "openai:gpt-6-luna")

	turn := s.turn("Hello.")
	last := s.provider.Requests()[2]
	if turn.Reply != "Reply 3." || last.Model != "gpt-6.2-sol" || last.Header.Get("Authorization") != "Bearer "+memtest.Key {
		t.Errorf("got %q from %s", turn.Reply, last.Model)
	}
	if made := call[session](s.server, http.StatusCreated, "POST", "/api/sessions", "{}"); made.Settings.Summarizer != "openai:gpt-6-luna" {
		t.Errorf("a new chat has %+v", made.Settings)
	}
	if bill := s.do("GET", "/chats/c/calls", "").body; strings.Count(bill, ">Test<") != 2 {
		t.Errorf("the test calls are not on the bill:\n%s", bill)
	}
	for _, path := range []string{"", "?view=json", "/connect", "/calls/1", "/export", "/code"} {
		shown += s.do("GET", "/chats/c"+path, "").body
	}
	files, _ := filepath.Glob(s.db + "*")
	for _, file := range files {
		stored, err := os.ReadFile(file)
		must(t, err)
		if bytes.Contains(stored, []byte(memtest.Key)) {
			t.Errorf("%s holds the key", file)
		}
	}
	if strings.Contains(shown, memtest.Key) || strings.Contains(shown, wrongKey) {
		t.Error("a page holds a key")
	}
}

func TestAModelFromAFlagIsTestedToo(t *testing.T) {
	s := newServer(t)
	s.direct = true
	s.stop()
	s.start()
	s.create("")
	s.provider.Script(memtest.Always(memtest.Refuse(http.StatusUnauthorized, "{}")))
	if stream := s.submit("POST", "/chats/c/connect", "model", memtest.Talker).body; !strings.Contains(stream, "check OPENAI_API_KEY") {
		t.Errorf("got %s", stream)
	}
}

func TestAFailedTestCallChangesNothing(t *testing.T) {
	s := newUnconnected(t)
	s.create("")
	s.submit("POST", "/chats/c/connect/local")
	s.ollama.Replace("/v1/embeddings", memtest.Refuse(http.StatusBadRequest, `{"error":"it does not embed"}`))
	stream := s.submit("POST", "/chats/c/connect", "model", tiny, "embedder", "ollama:vectors").body
	if got := s.session().Settings; !strings.Contains(stream, "it does not embed") || got.Model == tiny || got.Embedder != "" {
		t.Errorf("the chat has %+v after\n%s", got, stream)
	}
	if pull := s.submit("POST", "/chats/c/connect/pull", "name", "example.org/other"); len(s.ollama.Requests("/api/pull")) > 0 {
		t.Errorf("a model that was not suggested was fetched:\n%s", pull.body)
	}
}

func TestBrowserConnectsDownloadsAndSaysWhatARestartHasLost(t *testing.T) {
	t.Parallel()
	s := newUnconnected(t)
	b := s.open("/")
	b.click("#open-connect")
	b.sees("#look-for-models", "")
	if asked := s.ollama.Requests("/"); len(asked) > 0 {
		t.Errorf("before the button was pressed, Ollama had %v", asked)
	}
	b.click("#look-for-models")
	b.sees("#local-listings", "Ollama has 2 models")
	b.sees("#model-choices", "ollama:tiny · context 20,000")

	cancelled := make(chan struct{})
	s.ollama.Replace("/api/pull", func(w http.ResponseWriter, r *http.Request) {
		ollamatest.Lines(`{"digest":"a","total":2000000000,"completed":500000000}`)(w, r)
		<-r.Context().Done()
		close(cancelled)
	})
	b.click("#pull summary")
	b.click(`#pull [value="llama3.2:3b"]`)
	b.sees("#pulling", "500 MB of 2.0 GB")
	b.sees("#pulling-stop", "Cancel")
	b.click("#pulling-stop")
	select {
	case <-cancelled:
	case <-time.After(time.Minute):
		t.Fatal("Ollama is still downloading")
	}
	b.lacks("#pulling-stop")
	b.audit("connecting")
	s.ollama.Replace("/api/pull", nil)
	b.click(`#pull [value="llama3.2:3b"]`)
	b.sees("#local-listings", "Ollama has 3 models")
	b.idle()

	b.choose("#connect-embedder", "")
	b.click("#test-and-use")
	b.sees("#connected", "ollama:llama3.2:3b answered a test call")
	b.click("#start-chatting")
	b.say("hi im sam")
	b.sees("#message-2", "Hello there.")
	b.click("#toggle-recall")
	b.sees("#by-keywords", "matching keywords")
	b.idle()
	b.click("#offer-embedder")
	b.click("#test-and-use")
	b.sees("#connected", "ollama:vectors answered a test call")
	b.click("#start-chatting")
	b.lacks("#by-keywords")
	b.idle()

	s.restart()
	b.reload()
	b.sees("#model-missing", "ollama:llama3.2:3b and ollama:vectors")
	b.audit("a missing model")
	b.fill("#input", "are you there?"+kb.Enter)
	b.sees(".failure", "is not offered here")
	b.lacks("#message-4")
	b.idle()
	b.click("#connect-again")
	b.click("#look-for-models")
	b.click("#test-and-use")
	b.sees("#connected", "ollama:llama3.2:3b answered")
	b.lacks("#live .failure")
	b.fitsAPhone()
	b.click("#start-chatting")
	b.lacks("#model-missing")
}

func TestBrowserGetsARealModelsSummaryWithNoModelFlags(t *testing.T) {
	spec := os.Getenv("MEMPLAY_TEST_MODEL")
	if spec == "" {
		t.Skip("run under .ci/model-server")
	}
	s := newUnconnected(t)
	s.ollamaAt = os.Getenv("OLLAMA_HOST")
	s.restart()
	s.create(`"strategy": "summary", "summary_limit": 60, "max_reply": 20, "temperature": 0`)
	b := s.open("/chats/c")
	b.longWait = 8 * time.Minute
	b.click("#open-connect")
	b.click("#look-for-models")
	b.sees("#model-choices", spec+" · context 8,192")
	b.choose("#connect-model", spec)
	b.click("#test-and-use")
	b.click("#start-chatting")
	b.say("My cat is called Miso, and we live in Braga.")
	b.sees("#summary", "By "+spec)
	got := s.session()
	t.Logf("the summary is %q", got.Memory.Summary)
	if got.Memory.Summary == "" || !policy.SummarizesUserOnly(&got.Settings) || got.Settings.Embedder != os.Getenv("MEMPLAY_TEST_EMBEDDER") {
		t.Errorf("got %+v under %+v", got.Memory, got.Settings)
	}
}

func TestAChatsOwnModelIsSuggestedWhereverItIsListed(t *testing.T) {
	s := newUnconnected(t)
	s.create("")
	if sheet := s.submit("POST", "/chats/c/connect/local?for=embedder").body; !strings.Contains(sheet, `value="builtin" selected`) {
		t.Errorf("someone who came for an embedder is given another chat model:\n%s", sheet)
	}
	s.submit("POST", "/chats/c/connect", "model", tiny)
	s.restart()
	if sheet := s.do("GET", "/chats/c/connect", "").body; !strings.Contains(sheet, "This chat was using "+tiny) {
		t.Errorf("the sheet does not name the missing model:\n%s", sheet)
	}
	s.submit("POST", "/chats/c/connect/local")
	sheet := s.submit("POST", "/chats/c/connect/hosted", "provider", "openai", "key", memtest.Key).body
	if !strings.Contains(sheet, `value="`+tiny+`" selected`) {
		t.Errorf("a later listing took the place of the chat's own model:\n%s", sheet)
	}
}

func TestBrowserSendsAKeyToOneProviderOnly(t *testing.T) {
	t.Parallel()
	b := newUnconnected(t).open("/")
	b.click("#open-connect")
	b.fill("#key", memtest.Key+kb.Enter)
	b.sees("#hosted-listings", "OpenAI has 2 models")
	b.until(`document.querySelector("#key").value === ""`)
}
