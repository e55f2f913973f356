package model_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func TestWhatEachProviderIsSent(t *testing.T) {
	settings := memtest.Settings("temperature", "0", "top_p", "0.5", "top_k", "40", "max_reply", "77")
	for _, tc := range []struct {
		spec, urlVar, urlPath, keyVar string
		has, lacks                    string
	}{
		{
			"openai:my-local-7b", "OPENAI_BASE_URL", "/v1/", "",
			`"temperature":0, "top_p":0.5 "top_k":40 "max_tokens":77`, "max_completion_tokens",
		},
		{"openai:o1-local-llama", "OPENAI_BASE_URL", "/v1", "", `"temperature":0, "max_tokens":77`, "max_completion_tokens"},
		{
			"openai:gpt-5-mini", "OPENAI_BASE_URL", "/v1", "OPENAI_API_KEY",
			`"max_completion_tokens":77`, `temperature top_p top_k "max_tokens"`,
		},
		{"ollama:llama3.2:3b", "OLLAMA_HOST", "", "", `"model":"llama3.2:3b" "max_tokens":77 "include_usage":true`, "top_k"},
		{"anthropic:claude", "ANTHROPIC_BASE_URL", "", "ANTHROPIC_API_KEY", `"max_tokens":77`, "top_k"},
		{"anthropic:claude-sonnet-5-5", "ANTHROPIC_BASE_URL", "", "ANTHROPIC_API_KEY", `"max_tokens":77`, "temperature top_p"},
		{"gemini:gemini-3.5-flash-lite", "GEMINI_BASE_URL", "/v1", "GOOGLE_API_KEY", `"max_tokens":77`, "temperature reasoning_effort"},
		{"gemini:flash", "GEMINI_BASE_URL", "/v1", "GOOGLE_API_KEY", `"temperature":0,`, "top_k"},
		{
			"openrouter:a/b", "OPENROUTER_BASE_URL", "/v1", "OPENROUTER_API_KEY",
			`"top_k":40 "id":"context-compression","enabled":false`, "max_completion_tokens",
		},
	} {
		t.Run(tc.spec, func(t *testing.T) {
			p := memtest.NewProvider(t)
			env := map[string]string{tc.urlVar: p.URL + tc.urlPath, tc.keyVar: memtest.Key}
			if tc.urlVar == "OLLAMA_HOST" {
				env[tc.urlVar] = strings.TrimPrefix(p.URL, "http://")
			}
			catalog, err := model.NewCatalog(
				[]string{tc.spec},
				model.Config{Getenv: func(name string) string { return env[name] }, Timeout: time.Minute},
			)
			if err != nil {
				t.Fatal(err)
			}
			m, _ := catalog.Get(tc.spec)
			if _, err := m.Reply(t.Context(), hello(settings), func(string) {}); err != nil {
				t.Fatal(err)
			}

			sent := p.Requests()[0]
			if shown := catalog.RequestBody(tc.spec, hello(settings)); !bytes.Equal(sent.Body, shown) {
				t.Errorf("sent %s\nbut showed %s", sent.Body, shown)
			}
			if hasKey := sent.Header.Get("Authorization") == "Bearer "+memtest.Key; sent.Path != "/v1/chat/completions" ||
				hasKey != (tc.keyVar != "") {
				t.Errorf("went to %s with %v", sent.Path, sent.Header)
			}
			body := strings.Join(strings.Fields(string(sent.Body)), "")
			for want := range strings.FieldsSeq(tc.has) {
				if !strings.Contains(body, want) {
					t.Errorf("%s lacks %s", body, want)
				}
			}
			for unwanted := range strings.FieldsSeq(tc.lacks) {
				if strings.Contains(body, unwanted) {
					t.Errorf("%s has %s", body, unwanted)
				}
			}
		})
	}
}

func TestOpenAIItselfGetsItsOwnFields(t *testing.T) {
	catalog, err := model.NewCatalog(
		[]string{"openai:gpt-4o"},
		model.Config{Getenv: func(name string) string { return map[string]string{"OPENAI_API_KEY": memtest.Key}[name] }},
	)
	if err != nil {
		t.Fatal(err)
	}
	body := string(catalog.RequestBody("openai:gpt-4o", hello(memtest.Settings("top_k", "40"))))
	if !strings.Contains(body, "max_completion_tokens") || strings.Contains(body, "top_k") || strings.Contains(body, "temperature") {
		t.Errorf("got %s", body)
	}
}

func TestBadSpecsAreRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"gpt-4o":        "must be builtin or PROVIDER:NAME",
		"acme:one":      "one of openai, ollama",
		"openai:":       "PROVIDER:NAME",
		"bedrock:":      "PROVIDER:NAME",
		"vertex:gemini": "set GOOGLE_CLOUD_PROJECT",
		"openai:gpt-4o": "set OPENAI_API_KEY",
		"gemini:flash":  "GEMINI_BASE_URL must be an http",
	} {
		getenv := func(name string) string { return map[string]string{"GEMINI_BASE_URL": "localhost:1"}[name] }
		if _, err := model.NewCatalog([]string{spec}, model.Config{Getenv: getenv}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestTheRequestKeepsMarkupAndBackslashesAsTyped(t *testing.T) {
	const typed = `a < b && c > d, \u003c and \\u003e`
	prompt := policy.New(policy.Defaults()).PromptFor(t.Context(), nil, conversation.NewMessage(conversation.User, typed))
	body := memtest.NewProvider(t).Catalog(t).RequestBody(memtest.Talker, prompt)
	var sent struct{ Messages []conversation.ChatMessage }
	err := json.Unmarshal(body, &sent)
	if err != nil || sent.Messages[1].Content != typed || !bytes.Contains(body, []byte("a < b && c > d")) {
		t.Errorf("got %s, %v", body, err)
	}
}

func TestOnlyMemoryCallsAskAReasoningModelForLowEffort(t *testing.T) {
	specs := map[string]bool{"openai:gpt-6-luna": true, "gemini:gemini-4-carbon": true, "openai:my-local-7b": false}
	server := memtest.NewProvider(t)
	config := model.Config{Getenv: func(name string) string { return server.Getenv(strings.Replace(name, "GEMINI", "OPENAI", 1)) }}
	catalog, err := model.NewCatalog(slices.Collect(maps.Keys(specs)), config)
	if err != nil {
		t.Fatal(err)
	}
	settings := memtest.Settings()
	asksForLow := func(spec string, r model.Request) bool {
		return bytes.Contains(catalog.RequestBody(spec, r), []byte(`"reasoning_effort": "low"`))
	}
	for spec, reasons := range specs {
		if asksForLow(spec, memtest.SummaryRequest(settings)) != reasons || asksForLow(spec, hello(settings)) {
			t.Errorf("%s is asked for the wrong effort", spec)
		}
	}
}
