package model_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/memtest/ollamatest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

const tiny = "ollama:" + ollamatest.ChatModel

// catalogAt has every provider at one address.
func catalogAt(t *testing.T, address string, specs ...string) *model.Catalog {
	t.Helper()
	getenv := func(name string) string {
		if name == "OLLAMA_HOST" || strings.HasSuffix(name, "_BASE_URL") {
			return address + "/v1"
		}
		return ""
	}
	catalog, err := model.NewCatalog(specs, model.Config{Getenv: getenv, Timeout: 15 * time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func promptOf(text string, settings ...string) memory.Prompt {
	return policy.New(memtest.Settings(settings...)).PromptFor(context.Background(), nil, conversation.NewMessage(conversation.User, text))
}

func modelOf(t *testing.T, catalog *model.Catalog, spec string) model.Model {
	t.Helper()
	m, err := catalog.Get(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func sourceNamed(catalog *model.Catalog, name string) model.Source {
	sources := catalog.Sources()
	return sources[slices.IndexFunc(sources, func(s model.Source) bool { return s.Name() == name })]
}

func TestOllamaIsSentOnlyTheSamplingThatWasSet(t *testing.T) {
	ollama := ollamatest.Start(t)
	catalog := catalogAt(t, ollama.URL, tiny)
	prompt := promptOf("hi", "top_k", "5", "temperature", "0")
	answer, err := modelOf(t, catalog, tiny).Reply(t.Context(), prompt, func(string) {})
	want := memory.Completion{Text: "Hello there.", Usage: conversation.Usage{InputTokens: 900, OutputTokens: 5}}
	if answer != want || err != nil {
		t.Errorf("got %+v, %v", answer, err)
	}
	sent := ollama.Requests("/api/chat")[0].Body
	if !strings.Contains(sent, `"top_k": 5`) || !strings.Contains(sent, `"temperature": 0`) || strings.Contains(sent, "top_p") ||
		strings.Contains(sent, "think") || sent != string(catalog.RequestBody(tiny, prompt)) || catalog.Ignored(tiny) != nil {
		t.Errorf("it was sent %s", sent)
	}

	request := memtest.SummaryRequest(memtest.Settings(), "a", "b")
	_, err = modelOf(t, catalog, tiny).Write(t.Context(), request)
	if sent := ollama.Requests("/api/chat")[1].Body; err != nil || !strings.Contains(sent, `"think": false`) {
		t.Errorf("a summary was asked for with %s: %v", sent, err)
	}
}

func TestOllamasContextGrowsToFitThePromptAndNoFurtherThanTheModelCan(t *testing.T) {
	ollama := ollamatest.Start(t)
	catalog := catalogAt(t, ollama.URL, tiny)
	for i, step := range []struct {
		words int
		size  string
	}{{10, "4096"}, {4000, "8192"}, {10, "8192"}, {30000, "20000"}} {
		_, err := modelOf(t, catalog, tiny).Reply(t.Context(), promptOf(strings.Repeat("word ", step.words)), func(string) {})
		if sent := ollama.Requests("/api/chat")[i].Body; err != nil || !strings.Contains(sent, `"num_ctx": `+step.size+",") {
			t.Errorf("%d words: %v, and the request ends %s", step.words, err, sent[len(sent)-90:])
		}
	}
	warnings := catalog.Warnings(memtest.Settings("model", tiny), 30000, time.Now())
	verify.Equal(t, len(ollama.Requests("/api/show")), 1)
	verify.Equal(t, len(warnings), 1)
	if !strings.Contains(warnings[0], "over the 20,000") || !strings.Contains(warnings[0], "silently drops") {
		t.Fatalf("got %q", warnings)
	}
}

func TestAContextThatOllamaRefusedIsNotAskedForAgainAndTheOperatorSetsTheMost(t *testing.T) {
	ollama := ollamatest.Start(t)
	variables := map[string]string{"OLLAMA_HOST": ollama.URL, "OLLAMA_CONTEXT_LENGTH": "10000"}
	getenv := func(name string) string { return variables[name] }
	catalog, err := model.NewCatalog([]string{tiny}, model.Config{Getenv: getenv, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	ollama.Replace("/api/chat", ollamatest.Lines(`{"error":"out of memory"}`))
	for _, text := range []string{strings.Repeat("word ", 30000), "hi"} {
		_, _ = modelOf(t, catalog, tiny).Reply(t.Context(), promptOf(text), func(string) {})
	}
	sent := ollama.Requests("/api/chat")
	if !strings.Contains(sent[0].Body, `"num_ctx": 10000`) || !strings.Contains(sent[1].Body, `"num_ctx": 4096`) {
		t.Errorf("the short prompt was sent as %s", sent[1].Body)
	}
}

func TestOllamasFailuresAreExplained(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		"failed while answering: out of memory": ollamatest.Lines(`{"message":{"content":"Hi"}}`, `{"error":"out of memory"}`),
		"broke off":                             ollamatest.Lines(`{"message":{"content":"Hi"}}`),
		"unreadable":                            ollamatest.Lines(`<html>`),
	} {
		ollama := ollamatest.Start(t)
		ollama.Replace("/api/chat", answer)
		_, err := modelOf(t, catalogAt(t, ollama.URL, tiny), tiny).Reply(t.Context(), promptOf("hi"), func(string) {})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	catalog := catalogAt(t, ollamatest.Start(t).URL, "ollama:absent")
	answer, err := modelOf(t, catalog, "ollama:absent").Reply(t.Context(), promptOf("hi"), func(string) {})
	if err == nil || !strings.Contains(err.Error(), "that it is installed") || answer.Delivered {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestOllamaBehindAGatewayIsStillReached(t *testing.T) {
	ollama := ollamatest.Start(t)
	ollama.Replace("/api/show", http.NotFound)
	answer, err := modelOf(t, catalogAt(t, ollama.URL, tiny), tiny).Reply(t.Context(), promptOf("hi"), func(string) {})
	if answer.Text != "Reply 1." || err != nil || len(ollama.Requests("/v1/chat/completions")) != 1 {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestADownloadAddsUpItsFilesAndCanFailUnderA200(t *testing.T) {
	ollama := ollamatest.Start(t)
	source := sourceNamed(catalogAt(t, ollama.URL), "ollama")
	ollama.Replace("/api/pull", ollamatest.Lines(`{"status":"pulling manifest"}`, `{"digest":"a","total":100}`,
		`{"digest":"a","total":100,"completed":100}`, `{"digest":"b","total":50,"completed":20}`, `{"error":"no space left"}`))
	var seen []model.PullProgress
	err := source.Pull(t.Context(), "big", func(p model.PullProgress) { seen = append(seen, p) })
	want := []model.PullProgress{{}, {Total: 100}, {Completed: 100, Total: 100}, {Completed: 120, Total: 150}}
	if err == nil || !strings.Contains(err.Error(), "no space left") || !slices.Equal(seen, want) {
		t.Errorf("got %v, %v", seen, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	ollama.Replace("/api/pull", func(w http.ResponseWriter, r *http.Request) {
		ollamatest.Lines(`{"status":"pulling manifest"}`)(w, r)
		<-r.Context().Done()
	})
	if err := source.Pull(ctx, "big", func(model.PullProgress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestARequestThatIsSentAgainGivesOllamaItsToolsAndReadsItsCalls(t *testing.T) {
	server := ollamatest.Start(t)
	server.Replace("/api/chat", ollamatest.Lines(
		`{"message": {"content": "", "tool_calls": [{"function": {"name": "a", "arguments": {"n": 1}}}, {"function": {"name": "b"}}]}}`,
		`{"done": true, "done_reason": "stop"}`))
	const spec = "ollama:" + ollamatest.ChatModel
	catalog, err := model.NewCatalog([]string{spec}, model.Config{Getenv: func(string) string { return server.URL }, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	m := policy.New(memtest.Settings("strategy", "buffer", "model", spec, "tool_schemas", `[{"name": "a"}]`))
	m.Transcript = m.Transcript.Append(conversation.NewMessage(conversation.User, "Look."),
		conversation.NewCallMessage("", conversation.ToolCall{ID: "c", Name: "a", Arguments: `{"n":0}`}), conversation.NewResultMessage("c", "a", "none"))
	var keys keyLog
	client := model.Client{Catalog: catalog, Cache: &keys}
	answer, err := client.Resend(t.Context(), m.PromptFor(t.Context(), nil, conversation.NewMessage(conversation.User, "Again.")))
	if got := answer.ToolCalls.String(); err != nil || got != "[calls a({\"n\": 1})]\n[calls b()]" {
		t.Errorf("got %q, %v", got, err)
	}
	if want := "504c1f041094c43b6cd166f2027c2977e1d833b08233cd9f0e06a6106d1ca36b"; !slices.Equal(keys.keys, []string{want}) {
		t.Errorf("the answer is cached under %q, so those that users have paid for are lost", keys)
	}
	sent := strings.Join(strings.Fields(server.Requests("/api/chat")[0].Body), "")
	if !strings.Contains(sent, `"tools":[{"type":"function"`) || !strings.Contains(sent, `"arguments":{"n":0}`) {
		t.Errorf("it was sent %s", sent)
	}
}
