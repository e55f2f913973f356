package model_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/memtest/ollamatest"
	"memplay/memory/model"
)

func TestEachSourcesListIsRead(t *testing.T) {
	for _, tc := range []struct {
		source  string
		answers map[string]string
		want    []model.Found
	}{
		{
			"lmstudio",
			map[string]string{"/api/v0/models": `{"data":[{"id":"a","type":"llm","state":"not-loaded","max_context_length":32768},
				{"id":"b","type":"vlm","max_context_length":32768,"loaded_context_length":4096},{"id":"c","type":"embeddings"}]}`},
			[]model.Found{{Spec: "lmstudio:a", Context: 32768}, {Spec: "lmstudio:b", Context: 4096}, {Spec: "lmstudio:c", Embeds: true}},
		},
		{
			"llamacpp",
			map[string]string{
				"/v1/models": `{"data":[{"id":"a.gguf","meta":{"n_ctx_train":8192}}]}`, "/props": `{"default_generation_settings":{"n_ctx":2048}}`,
			},
			[]model.Found{{Spec: "llamacpp:a.gguf", Context: 2048}},
		},
		{
			"openai",
			map[string]string{"/v1/models": `{"data":[{"id":"whisper-1"},{"id":"text-embedding-x"},{"id":"gpt-4"},{"id":"gpt-6-luna"}]}`},
			[]model.Found{{Spec: "openai:gpt-6-luna", Context: 922000}, {Spec: "openai:text-embedding-x", Embeds: true}},
		},
		{"gemini", map[string]string{"/v1/models": `{"data":[{"id":"models/gemini-x"}]}`}, []model.Found{{Spec: "gemini:gemini-x"}}},
		{
			"anthropic",
			map[string]string{"/v1/models?limit=1000": `{"data":[{"type":"model","id":"claude-x"}]}`},
			[]model.Found{{Spec: "anthropic:claude-x"}},
		},
		{
			"openrouter",
			map[string]string{"/v1/models": `{"data":[{"id":"a/b","context_length":9000}]}`},
			[]model.Found{{Spec: "openrouter:a/b", Context: 9000}},
		},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+memtest.Key || (r.Header.Get("X-Api-Key") == memtest.Key) != (tc.source == "anthropic") {
				t.Errorf("%s was sent %v", tc.source, r.Header)
			}
			ollamatest.Lines(tc.answers[r.URL.String()])(w, r)
		}))
		source, _ := sourceNamed(catalogAt(t, server.URL), tc.source).WithKey(memtest.Key)
		found, err := source.List(t.Context())
		server.Close()
		if err != nil || !slices.Equal(found, tc.want) {
			t.Errorf("%s: got %+v, %v", tc.source, found, err)
		}
	}
}

func TestOnlyAModelThatPassesItsTestIsOffered(t *testing.T) {
	ollama := ollamatest.Start(t)
	catalog := catalogAt(t, ollama.URL)
	source := sourceNamed(catalog, "ollama")
	found, err := source.List(t.Context())
	want := []model.Found{{Spec: tiny, Context: ollamatest.Context}, {Spec: "ollama:vectors", Embeds: true, Context: ollamatest.Context}}
	if err != nil || !slices.Equal(found, want) {
		t.Fatalf("got %+v, %v", found, err)
	}
	ollama.Replace("/api/chat", memtest.Refuse(http.StatusBadRequest, `{"error":"it needs more memory"}`))
	call, err := source.Connect(t.Context(), found[0])
	if err == nil || !strings.Contains(call.Failure, "it needs more memory") || len(catalog.Priceable()) != 1 {
		t.Errorf("got %+v, and %q are offered", call, catalog.Priceable())
	}
	ollama.Replace("/api/chat", nil)
	for _, m := range slices.Concat(found, found) {
		if _, err := source.Connect(t.Context(), m); err != nil {
			t.Error(err)
		}
	}
	if got := catalog.Priceable(); !slices.Equal(got, []string{tiny, memory.Builtin, "ollama:vectors"}) {
		t.Errorf("%q are offered", got)
	}
}

func TestModelsNearTheirEndAndPromptsNearTheirContextAreWarnedOf(t *testing.T) {
	day := func(text string) time.Time {
		parsed, _ := time.Parse(time.DateOnly, text)
		return parsed
	}
	for _, tc := range []struct {
		setting, spec string
		prompt        int
		on, want      string
	}{
		{"model", "openai:gpt-4o", 100, "2026-10-01", ""},
		{"model", "openai:gpt-4o", 100, "2026-12-27", "to be withdrawn on 2027-01-14"},
		{"summarizer", "openai:gpt-4o", 100, "2027-01-14", "withdrawn since 2027-01-14"},
		{"model", "openai:gpt-4o", 100000, "2026-10-01", ""},
		{"price_as", "openai:gpt-4o", 110000, "2026-10-01", "near the 128,000"},
		{"model", "openai:unlisted", 1e7, "2026-10-01", ""},
	} {
		got := new(model.Catalog).Warnings(memtest.Settings(tc.setting, tc.spec), tc.prompt, day(tc.on))
		if text := strings.Join(got, ""); !strings.Contains(text, tc.want) || (text == "") != (tc.want == "") || len(got) > 1 {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestStructuredOutputIsAskedForUntilItIsRefused(t *testing.T) {
	p := memtest.NewProvider(t)
	hasSchema := func(r memtest.Request) bool { return strings.Contains(string(r.Body), `"json_schema"`) }
	catalog := p.Catalog(t)
	ask := func(settings ...string) {
		t.Helper()
		if _, err := modelOf(t, catalog, memtest.Talker).Reply(t.Context(), promptOf("hi", settings...), func(string) {}); err != nil {
			t.Fatal(err)
		}
	}
	ask()
	ask("agent", "true")
	ask("strategy", "inline-summary", "k", "0")
	if asked := p.Of(hasSchema); len(asked) != 2 || !strings.Contains(string(asked[0].Body), `"thought"`) ||
		!strings.Contains(string(asked[1].Body), `"answer"`) {
		t.Errorf("%d requests had a schema", len(asked))
	}
	p.Script(memtest.On(hasSchema, memtest.Refuse(http.StatusBadRequest, `{"error":{"message":"This response_format type is unavailable"}}`)))
	ask("agent", "true")
	ask("agent", "true")
	if len(p.Of(hasSchema)) != 3 || !slices.Contains(catalog.Ignored(memtest.Talker), "structured output") {
		t.Errorf("%d requests had a schema, and %q are ignored", len(p.Of(hasSchema)), catalog.Ignored(memtest.Talker))
	}
}

func TestASecondAttemptAsksForNoMoreThanTheModelCanWrite(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(memtest.Always(memtest.Stream(memtest.Finish("length"))))
	request := memtest.SummaryRequest(memtest.Settings(), "a", "b")
	_, _ = modelOf(t, catalogAt(t, p.URL, "openai:gpt-4o"), "openai:gpt-4o").Write(t.Context(), request)
	if second := string(p.Requests()[1].Body); !strings.Contains(second, `tokens": 16384`) {
		t.Errorf("the second attempt was %s", second)
	}
}
