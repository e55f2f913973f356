package model_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
)

const embedder = "openai:minilm"

// embedTwo embeds two texts on a scripted server, and also returns the number of attempts.
func embedTwo(t *testing.T, timeout time.Duration, answer http.HandlerFunc) ([][]float32, conversation.Usage, int32, error) {
	var attempts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		attempts.Add(1)
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer key-secret" ||
			!sameJSON(body, []byte(`{"model":"minilm","input":["one","two"]}`)) {
			t.Errorf("sent %s to %s with %v", body, r.URL.Path, r.Header)
		}
		answer(w, r)
	}))
	defer server.Close()
	env := map[string]string{"OPENAI_BASE_URL": server.URL + "/v1", "OPENAI_API_KEY": "key-secret"}
	catalog, err := model.NewCatalog(
		nil,
		model.Config{Getenv: func(name string) string { return env[name] }, Timeout: timeout, Embedder: embedder},
	)
	if err != nil {
		t.Fatal(err)
	}
	vectors, usage, err := catalog.Embed(t.Context(), embedder, []string{"one", "two"})
	return vectors, usage, attempts.Load(), err
}

func TestVectorsComeInTheOrderOfTheTexts(t *testing.T) {
	answer := memtest.Stream(`{"data":[{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,2]}],"usage":{"prompt_tokens":5}}`)
	got, usage, attempts, err := embedTwo(t, time.Minute, answer)
	if err != nil {
		t.Fatalf("got %v, %+v, %v in %d attempts", got, usage, err, attempts)
	}
	verify.Equal(t, got, [][]float32{{1, 2}, {3, 4}})
	verify.Equal(t, usage, conversation.Usage{InputTokens: 5})
	verify.Equal(t, attempts, 1)
}

func TestEmbeddingFailuresSayWhatToCheck(t *testing.T) {
	const mismatch = "one vector for each text"
	after := func(second string) http.HandlerFunc {
		return memtest.Stream(`{"data":[{"index":0,"embedding":[1,2]}` + second + `]}`)
	}
	for name, tc := range map[string]struct {
		answer   http.HandlerFunc
		want     string
		attempts int32
	}{
		"too few":             {after(""), mismatch, 1},
		"an index twice":      {after(`,{"index":0,"embedding":[3,4]}`), mismatch, 1},
		"an index too high":   {after(`,{"index":2,"embedding":[3,4]}`), mismatch, 1},
		"a negative index":    {after(`,{"index":-1,"embedding":[3,4]}`), mismatch, 1},
		"two lengths":         {after(`,{"index":1,"embedding":[3]}`), mismatch, 1},
		"empty vectors":       {memtest.Stream(`{"data":[{"index":0,"embedding":[]},{"index":1,"embedding":[]}]}`), mismatch, 1},
		"a cut":               {memtest.Stream(`{"data":[{"index":0,`), "broke off", 1},
		"HTML with a 200":     {memtest.Stream("<html>"), "API that serves embeddings", 1},
		"an error with a 200": {memtest.Stream(`{"error":"no key-secret"}`), "failed while answering: no [hidden]", 1},
		"a chat model": {
			memtest.Refuse(400, `{"error":"not for key-secret"}`), "(not for [hidden]); check that it is an embedding model", 1,
		},
		"an outage": {memtest.Refuse(503, ""), "503", 3},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, attempts, err := embedTwo(t, time.Minute, tc.answer)
			wantFailure(t, err, tc.want)
			if got != nil || attempts != tc.attempts {
				t.Errorf("got %v in %d attempts, want none in %d", got, attempts, tc.attempts)
			}
		})
	}
}

func TestASilentEmbedderTimesOut(t *testing.T) {
	_, _, _, err := embedTwo(t, 200*time.Millisecond, thenStall(memtest.Stream(`{"data":`)))
	wantFailure(t, err, "sent nothing for 200ms")
}

func TestOnlyTheConfiguredEmbedderIsOffered(t *testing.T) {
	for configured, want := range map[string]string{"": "", memory.Builtin: "", embedder: embedder} {
		catalog, err := model.NewCatalog(nil, model.Config{Getenv: memtest.NewProvider(t).Getenv, Embedder: configured})
		if err != nil {
			t.Fatal(err)
		}
		if catalog.EmbedderSpec() != want || !slices.Equal(catalog.Specs(), []string{memory.Builtin}) {
			t.Errorf("%q: got %q and %v", configured, catalog.EmbedderSpec(), catalog.Specs())
		}
		_, _, err = catalog.Embed(t.Context(), "openai:other", []string{"one"})
		if _, ok := errors.AsType[memory.InputError](err); !ok {
			t.Errorf("%q: got %v", configured, err)
		}
	}
}

func TestBadEmbeddersAreRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"anthropic:a": "anthropic has no embeddings",
		"bedrock:a":   "bedrock has no embeddings",
		"vertex:a":    "vertex has no embeddings",
		"minilm":      "PROVIDER:NAME",
		"openai:a":    "set OPENAI_API_KEY",
	} {
		_, err := model.NewCatalog(nil, model.Config{Getenv: func(string) string { return "" }, Embedder: spec})
		if refused, _ := errors.AsType[memory.InputError](err); !strings.Contains(string(refused), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestATextThatIsTooLongIsHalved(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(
		memtest.On(
			func(r memtest.Request) bool { return len(r.Input[1]) > 100 },
			memtest.Refuse(500, `{"error":{"message":"input is too large to process"}}`),
		),
	)
	vectors, _, err := p.Catalog(t).Embed(t.Context(), memtest.Embedder, []string{"short", strings.Repeat("京", 100)})
	sent := p.Requests()
	if err != nil {
		t.Fatalf("got %v after %q", err, p.Embedded())
	}
	verify.Equal(t, len(vectors), 2)
	verify.Equal(t, len(sent), 3)
	verify.Equal(t, sent[2].Input, []string{"short", strings.Repeat("京", 25)})
}
