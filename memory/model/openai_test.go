package model_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func hello(s memory.Settings) memory.Prompt {
	retriever := memtest.Offline().Roles(model.CacheOnly).Retriever
	return policy.New(s).PromptFor(context.Background(), retriever, conversation.NewMessage(conversation.User, "hello <world>"))
}

func reply(ctx context.Context, t *testing.T, catalog *model.Catalog, progress func(string)) (memory.Completion, error) {
	t.Helper()
	m, err := catalog.Get(memtest.Talker)
	if err != nil {
		t.Fatal(err)
	}
	return m.Reply(ctx, hello(memtest.Settings()), progress)
}

func TestAnswersThatAreRead(t *testing.T) {
	end := memtest.Finish("stop") + memtest.Done
	for name, tc := range map[string]struct {
		answer http.HandlerFunc
		want   memory.Completion
	}{
		"usage after the finish": {
			memtest.Stream(memtest.Delta("Hi"), memtest.Delta(" there"), memtest.Finish("stop"), memtest.Usage(9, 2), memtest.Done),
			memory.Completion{Text: "Hi there", Usage: conversation.Usage{InputTokens: 9, OutputTokens: 2}},
		},
		"usage on every chunk": {
			memtest.Stream(memtest.Usage(9, 1), memtest.Delta("Hi"), memtest.Usage(9, 2), end),
			memory.Completion{Text: "Hi", Usage: conversation.Usage{InputTokens: 9, OutputTokens: 2}},
		},
		"the token limit": {
			memtest.Stream(memtest.Delta("Hi"), memtest.Finish("length")), memory.Completion{Text: "Hi", Truncated: true},
		},
		"a flood of pings": {
			memtest.Stream(strings.Repeat(": ping\n\n", 400), memtest.Delta("Hi"), end), memory.Completion{Text: "Hi"},
		},
		"content in parts": {
			memtest.Stream(`data: {"choices":[{"delta":{"content":[{"type":"text","text":"Hi"}]}}]}`+"\n\n", end),
			memory.Completion{Text: "Hi"},
		},
		"reasoning apart": {
			memtest.Stream(`data: {"choices":[{"delta":{"content":null,"reasoning":"hm"}}]}`+"\n\n", memtest.Delta("Hi"), end),
			memory.Completion{Text: "Hi"},
		},
		"think tags, split":       {memtest.Say("<th", "ink>hm</th", "ink>", "Hi"), memory.Completion{Text: "Hi"}},
		"only a closing tag":      {memtest.Say("hm</think>\nHi"), memory.Completion{Text: "\nHi"}},
		"thoughts that never end": {memtest.Say("<think>hm"), memory.Completion{}},
		"a reply about think tags": {
			memtest.Say("Write <think>x</think>\nfirst"), memory.Completion{Text: "Write <think>x</think>\nfirst"},
		},
		"a closing tag in mid-line":   {memtest.Say("hm</think>Hi"), memory.Completion{Text: "Hi"}},
		"a reply about a closing tag": {memtest.Say("End with </think> here"), memory.Completion{Text: "End with </think> here"}},
		"Gemma's thoughts":            {memtest.Say("<thought>hm</thought>Hi"), memory.Completion{Text: "Hi"}},
		"Ministral's thoughts":        {memtest.Say("[THI", "NK]hm[/THINK]Hi"), memory.Completion{Text: "Hi"}},
		"a content filter": {
			memtest.Stream(memtest.Delta("Hi"), memtest.Finish("content_filter")), memory.Completion{Text: "Hi", Filtered: true},
		},
		"reasoning only in the total": {
			memtest.Stream(memtest.Delta("Hi"), `data: {"usage":{"prompt_tokens":9,"completion_tokens":1,"total_tokens":909}}`+"\n\n", end),
			memory.Completion{Text: "Hi", Usage: conversation.Usage{InputTokens: 9, OutputTokens: 900, ReasoningTokens: 899}},
		},
		"reasoning and both uses of the cache": {
			memtest.Stream(memtest.Delta("Hi"), `data: {"usage":{"prompt_tokens":90,"completion_tokens":8,"total_tokens":98,`+
				`"prompt_tokens_details":{"cached_tokens":60,"cache_write_tokens":20},`+
				`"completion_tokens_details":{"reasoning_tokens":7}}}`+"\n\n", end),
			memory.Completion{Text: "Hi", Usage: conversation.Usage{
				InputTokens: 90, OutputTokens: 8, CachedTokens: 60, WrittenTokens: 20, ReasoningTokens: 7,
			}},
		},
		"no streaming": {
			memtest.Stream(`{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`), memory.Completion{Text: "Hi"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := memtest.NewProvider(t)
			p.Script(memtest.Always(tc.answer))
			got, err := reply(t.Context(), t, p.Catalog(t), func(text string) {
				if name == "think tags, split" && text != "" && text != "Hi" {
					t.Errorf("streamed %q", text)
				}
			})
			if err != nil || got != tc.want {
				t.Errorf("got %+v, %v; want %+v", got, err, tc.want)
			}
		})
	}
}

// geminiLimit answers 429 as Gemini does, with details and no Retry-After.
func geminiLimit(details string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `[{"error":{"message":"slow down","details":[`+details+`]}}]`, http.StatusTooManyRequests)
	}
}

func TestFailuresSayWhatToCheck(t *testing.T) {
	for name, tc := range map[string]struct {
		answer   http.HandlerFunc
		want     string
		attempts int
	}{
		"a bad key": {
			memtest.Refuse(401, `{"error":{"message":"Incorrect key sk-test-01***"}}`), "401 Unauthorized; check OPENAI_API_KEY", 1,
		},
		"an unknown model":    {memtest.Refuse(404, `{"error":"model not found"}`), "(model not found); check the model's name", 1},
		"Gemini's array":      {memtest.Refuse(400, `[{"error":{"message":"Unknown name top_k"}}]`), "(Unknown name top_k)", 1},
		"a flat error":        {memtest.Refuse(400, `{"message":"too long for `+memtest.Key+`"}`), "(too long for [hidden])", 1},
		"a rate limit":        {memtest.Refuse(429, `{"error":{"message":"slow down"}}`), "429 Too Many Requests (slow down)", 3},
		"no credit":           {memtest.Refuse(429, `{"error":{"message":"pay","code":"insufficient_quota"}}`), "credit", 1},
		"a proxy's page":      {memtest.Refuse(502, `<html>Bad gateway</html>`), "502 Bad Gateway; check its server", 3},
		"an empty 200":        {memtest.Stream(), "empty or unreadable", 1},
		"HTML with a 200":     {memtest.Stream("<html>\nSign in\n</html>"), "empty or unreadable", 1},
		"an error with a 200": {memtest.Stream(`{"error":{"message":"overloaded"}}`), "failed while answering: overloaded", 1},
		"a clean cut":         {memtest.Stream(memtest.Delta("Hal")), "broke off", 1},
		"done with no finish": {memtest.Stream(memtest.Delta("Hal"), memtest.Done), "broke off", 1},
		"a refusal": {
			memtest.Stream(`data: {"choices":[{"delta":{"refusal":"I cannot help"}}]}`+"\n\n", memtest.Finish("stop")),
			"refused to answer: I cannot help", 1,
		},
		"a short wait of Gemini's": {geminiLimit(`{"retryDelay":"0.001s"}`), "429 Too Many Requests (slow down)", 3},
		"a long wait of Gemini's":  {geminiLimit(`{"retryDelay":"45.8s"}`), "it asks for a wait of 46s", 1},
		"a daily quota": {
			geminiLimit(`{"violations":[{"quotaId":"GenerateRequestsPerDayPerProject"}]}, {"retryDelay":"0s"}`), "quota for the day", 1,
		},
		"an error after a ping": {
			memtest.Stream(memtest.Delta("Hal"), ": ping\n\n", `data: {"error":{"message":"out of memory"}}`+"\n\n"),
			"failed while answering: out of memory", 1,
		},
		"an error with no line break": {memtest.Stream(memtest.Delta("Hal"), `data: {"error":"gone"}`), "failed while answering: gone", 1},
		"OpenRouter's error chunk": {
			memtest.Stream(`data: {"id":"1","error":{"message":"upstream"},"choices":[{"finish_reason":"error"}]}` + "\n\n"),
			"failed while answering: upstream", 1,
		},
		"a long Retry-After": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}, "429", 1},
	} {
		t.Run(name, func(t *testing.T) {
			p := memtest.NewProvider(t)
			p.Script(memtest.Always(tc.answer))
			_, err := reply(t.Context(), t, p.Catalog(t), func(string) {})
			failure, _ := errors.AsType[memory.ModelError](err)
			if !strings.Contains(string(failure), tc.want) || strings.Contains(string(failure), "sk-test") {
				t.Errorf("got %v, want %q and no key", err, tc.want)
			}
			if got := len(p.Requests()); got != tc.attempts {
				t.Errorf("made %d attempts, want %d", got, tc.attempts)
			}
		})
	}
}

func TestARetrySucceeds(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(func(memtest.Request) http.HandlerFunc {
		if len(p.Requests()) < 3 {
			return memtest.Refuse(503, "")
		}
		return memtest.Say("Hi")
	})
	if got, err := reply(t.Context(), t, p.Catalog(t), func(string) {}); err != nil || got.Text != "Hi" {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestASilentProviderTimesOut(t *testing.T) {
	for _, before := range []string{"", "Hal"} {
		p := memtest.NewProvider(t)
		p.Script(memtest.Always(memtest.Stall(before)))
		catalog, _ := model.NewCatalog([]string{memtest.Talker}, model.Config{Getenv: p.Getenv, Timeout: 50 * time.Millisecond})
		_, err := reply(t.Context(), t, catalog, func(string) {})
		if err == nil || !strings.Contains(err.Error(), "sent nothing for 50ms") {
			t.Errorf("after %q: got %v", before, err)
		}
	}
}

func TestOnlyMoreOfTheAnswerRestartsTheClock(t *testing.T) {
	thinking := func(w http.ResponseWriter, r *http.Request) {
		memtest.Stream(memtest.Delta("<think>"))(w, r)
		memtest.Repeat(memtest.Delta("hm "))(w, r)
	}
	for name, answer := range map[string]http.HandlerFunc{
		"empty":      memtest.Repeat(memtest.Delta("")),
		"spaces":     memtest.Repeat(memtest.Delta(" ")),
		"reasoning":  memtest.Repeat(`data: {"choices":[{"delta":{"reasoning":"hm"}}]}` + "\n\n"),
		"think tags": thinking,
	} {
		p := memtest.NewProvider(t)
		p.Script(memtest.Always(answer))
		catalog, _ := model.NewCatalog([]string{memtest.Talker}, model.Config{Getenv: p.Getenv, Timeout: 100 * time.Millisecond})
		_, err := reply(t.Context(), t, catalog, func(string) {})
		if err == nil || !strings.Contains(err.Error(), "sent nothing for 100ms") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOneHugeEventIsCutToTheSizeOfAMessage(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(memtest.Always(memtest.Say("x" + strings.Repeat("é", 1<<20))))
	got, err := reply(t.Context(), t, p.Catalog(t), func(string) {})
	if err != nil || !got.Truncated || len(got.Text) != memory.MaxText-1 {
		t.Errorf("got %d bytes, truncated %v, %v", len(got.Text), got.Truncated, err)
	}
}

func TestStoppingKeepsTheTextSoFar(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(memtest.Always(memtest.Stall("Once upon")))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if got, err := reply(ctx, t, p.Catalog(t), func(string) { stop() }); got.Text != "Once upon" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestAnUnreachableServerIsNotNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	p := &memtest.Provider{URL: "http://" + listener.Addr().String()}
	_, err = reply(t.Context(), t, p.Catalog(t), func(string) {})
	if err == nil || !strings.Contains(err.Error(), "the network, and OPENAI_BASE_URL") || strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("got %v", err)
	}
}

func TestAGatewaysPathIsHiddenAndAPlaceholderKeyIsNot(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(memtest.Always(memtest.Refuse(404, `{"error":"no maximum at /account-77/v1/chat/completions"}`)))
	env := map[string]string{"OPENAI_BASE_URL": p.URL + "/account-77/v1", "OPENAI_API_KEY": "x"}
	catalog, _ := model.NewCatalog(
		[]string{memtest.Talker},
		model.Config{Getenv: func(name string) string { return env[name] }, Timeout: time.Minute},
	)
	if _, err := reply(t.Context(), t, catalog, func(string) {}); err == nil ||
		!strings.Contains(err.Error(), "(no maximum at [hidden]/chat/completions)") {
		t.Errorf("got %v", err)
	}
}

func TestABrokenChunkFailsAndKeepsWhatWasPaidFor(t *testing.T) {
	usage := `"usage":{"prompt_tokens":9,"completion_tokens":500}`
	for chunk, want := range map[string]memory.Completion{
		`{"choices":[{"delta":{"content":"b"},"finish_reason":"error"}],` + usage + `}`: {
			Text: "ab", Usage: conversation.Usage{InputTokens: 9, OutputTokens: 500},
		},
		`{"choices":[{"delta":{"content":48}}]}`:       {Text: "a"},
		`{"choices":[],"usage":{"prompt_tokens":9.5}}`: {Text: "a"},
	} {
		p := memtest.NewProvider(t)
		p.Script(memtest.Always(memtest.Stream(memtest.Delta("a"), "data: "+chunk+"\n\n", memtest.Finish("stop"), memtest.Done)))
		if got, err := reply(t.Context(), t, p.Catalog(t), func(string) {}); err == nil || got.Text != want.Text || got.Usage != want.Usage {
			t.Errorf("%s: got %+v, %v", chunk, got, err)
		}
	}
}

func TestAConversationWithToolsIsContinuedInAFormThatTheProviderTakes(t *testing.T) {
	call := func(id string) *conversation.Message {
		return conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: "find", Arguments: "{}"})
	}
	m := policy.New(memtest.Settings("strategy", "buffer", "tool_schemas", `[{"type":"function","function":{"name":"find"}}]`))
	result := conversation.NewResultMessage("a", "find", "")
	m.Transcript = m.Transcript.Append(conversation.NewMessage(conversation.User, "Go."), call("a"), result, call("b"))
	prompt := m.PromptFor(t.Context(), nil, conversation.NewMessage(conversation.User, "Well?"))
	catalog, err := model.NewCatalog([]string{"openai:x", "ollama:x"}, model.Config{Getenv: memtest.NewProvider(t).Getenv})
	if err != nil {
		t.Fatal(err)
	}
	for spec, wanted := range map[string][]string{
		"openai:x": {`"tool_choice":"none"`, `"tools":[{`, `"content":"(empty)","tool_call_id":"a"`, `"content":"[callsfind({})]"}`},
		"ollama:x": {`"content":"[result:]"`, `\"name\":\"find\"`},
	} {
		body := strings.Join(strings.Fields(string(catalog.RequestBody(spec, prompt))), "")
		for _, want := range wanted {
			if !strings.Contains(body, want) || strings.Contains(body, `"id":"b"`) {
				t.Errorf("%s: want %s in %s", spec, want, body)
			}
		}
	}
}

func TestSchemasOfEveryShapeAreSentInOpenAIs(t *testing.T) {
	const want = `"tools":[{"type":"function","function":{"name":"find","parameters":{"type":"object"}}}]`
	for _, schemas := range []string{
		`[{"type":"function","function":{"name":"find","parameters":{"type":"object"}}}]`,
		`[{"name":"find","input_schema":{"type":"object"}}]`,
		`[{"type":"web_search"},{"type":"function","name":"find","parameters":{"type":"object"}}]`,
	} {
		body := memtest.NewProvider(t).Catalog(t).RequestBody(memtest.Talker, hello(memtest.Settings("tool_schemas", schemas)))
		if got := strings.Join(strings.Fields(string(body)), ""); !strings.Contains(got, want) {
			t.Errorf("%s became %s", schemas, got)
		}
	}
}
