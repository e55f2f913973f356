package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/model/builtin"
	"memplay/memory/policy"
)

const claude = "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0"

var sayHi = frames(textFrame("Hi"), stopFrame("end_turn"))

// offer takes its variables from the process, as the cloud libraries do.
func offer(t *testing.T, spec string, timeout time.Duration) (*model.Catalog, model.Model) {
	t.Helper()
	catalog, err := model.NewCatalog([]string{spec}, model.Config{Getenv: os.Getenv, Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	m, err := catalog.Get(spec)
	if err != nil {
		t.Fatal(err)
	}
	return catalog, m
}

func greet(t *testing.T, m model.Model, settings ...string) (memory.Completion, error) {
	return m.Reply(t.Context(), hello(memtest.Settings(settings...)), func(string) {})
}

func wantFailure(t *testing.T, err error, want string) {
	t.Helper()
	failure, _ := errors.AsType[memory.ModelError](err)
	if text := string(failure); !strings.Contains(text, want) || strings.Contains(text, "secret") || strings.Contains(text, "127.0.0.1") {
		t.Errorf("got %v, want %q and no key or address", err, want)
	}
}

func sameJSON(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func TestWhatBedrockIsSent(t *testing.T) {
	all := []string{"temperature", "0", "top_p", "0.7", "top_k", "40", "max_reply", "77", "format", "text"}
	for _, tc := range []struct {
		spec                string
		settings            []string
		has, lacks, ignored string
	}{
		{
			claude, all, `"temperature":0, "maxTokens":77 "stopSequences":["\nHuman:"] "additionalModelRequestFields":{"top_k":40}`,
			"topP", "top-p when a temperature is set",
		},
		{
			claude, []string{"top_p", "0.7", "instructions", "Rhyme"}, `"topP":0.7 "system":[{"text":"Rhyme`,
			"temperature additional", "top-p when a temperature is set",
		},
		{"bedrock:global.anthropic.claude-opus-4-7", all, "stopSequences", "temperature topP top_k", "temperature top-p top-k"},
		{"bedrock:global.anthropic.claude-haiku-5-5", all, "stopSequences", "temperature topP top_k", "temperature top-p top-k"},
		{"bedrock:amazon.nova-lite-v1:0", all, `"temperature":0, "topP":0.7 {"inferenceConfig":{"topK":40}}`, "top_k", ""},
		{"bedrock:meta.llama3-8b-instruct-v1:0", all, `"topP":0.7`, "additional stopSequences", "top-k"},
		{"bedrock:arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/a1", all, `"top_k":40`, "", ""},
	} {
		t.Run(tc.spec, func(t *testing.T) {
			s := newConverseServer(t, httptest.NewServer, sayHi)
			catalog, m := offer(t, tc.spec, time.Minute)
			if _, err := greet(t, m, tc.settings...); err != nil {
				t.Fatal(err)
			}
			sent, shown := s.received()[0], catalog.RequestBody(tc.spec, hello(memtest.Settings(tc.settings...)))
			if !sameJSON(sent.Body, shown) {
				t.Errorf("sent %s\nbut showed %s", sent.Body, shown)
			}
			signature := sent.Header.Get("Authorization")
			if sent.Path != "/model/"+strings.TrimPrefix(tc.spec, "bedrock:")+"/converse-stream" ||
				!strings.Contains(signature, awsKeyID) ||
				!strings.Contains(signature, "/eu-west-1/bedrock/") {
				t.Errorf("went to %s with %s", sent.Path, signature)
			}
			body := strings.Join(strings.Fields(string(shown)), "")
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
			if got := strings.Join(catalog.Ignored(tc.spec), " "); got != tc.ignored {
				t.Errorf("ignores %q, want %q", got, tc.ignored)
			}
		})
	}
}

func TestBedrockAcceptsThePromptOfEveryStrategy(t *testing.T) {
	s := newConverseServer(t, httptest.NewServer, sayHi)
	catalog, m := offer(t, claude, time.Minute)
	memtest.Check(t, func(t *rapid.T) {
		history := memtest.Transcript(rapid.SliceOfN(memtest.AnyText, 0, 12).Draw(t, "texts")...)
		// Rules send what their library would, even where a provider refuses it.
		ours := memtest.AnySettings.Filter(func(s memory.Settings) bool { return !policy.StrategyNamed(s.Strategy).ByRules() })
		mem := policy.New(ours.Draw(t, "settings")).Rebuild(t.Context(), memory.Roles{Writer: builtin.Model{}}, history, nil)
		prompt := mem.PromptFor(
			context.Background(),
			memtest.Offline().Roles(model.CacheOnly).Retriever,
			conversation.NewMessage(conversation.User, "And now?"),
		)
		if _, err := m.Reply(t.Context(), prompt, func(string) {}); err != nil {
			t.Fatal(err)
		}
		requests := s.received()
		if sent, shown := requests[len(requests)-1].Body, catalog.RequestBody(claude, prompt); !sameJSON(sent, shown) {
			t.Errorf("sent %s\nbut showed %s", sent, shown)
		}
	})
}

type blankRequest struct{}

func (blankRequest) Sampling() memory.Sampling { return memory.Sampling{Stop: []string{"\n", "END"}} }

func (blankRequest) Messages() []conversation.ChatMessage {
	return []conversation.ChatMessage{{Role: conversation.System, Content: " \n"}, {Role: conversation.User, Content: "hi"}}
}

func TestBedrockIsSentNothingBlank(t *testing.T) {
	catalog, _ := offer(t, claude, time.Minute)
	want := `{"messages":[{"role":"user","content":[{"text":"hi"}]}],"inferenceConfig":{"stopSequences":["END"]}}`
	if got := catalog.RequestBody(claude, blankRequest{}); !sameJSON(got, []byte(want)) {
		t.Errorf("got %s", got)
	}
}

func TestBedrockAnswersThatAreRead(t *testing.T) {
	usage := frame("event", "metadata",
		`{"usage":{"inputTokens":9,"outputTokens":2,"cacheReadInputTokens":100,"cacheWriteInputTokens":20}}`)
	reasoning := frame("event", "contentBlockDelta", `{"delta":{"reasoningContent":{"text":"hm"}}}`)
	end, flood := stopFrame("end_turn"), strings.Repeat("a", memory.MaxText)
	for name, tc := range map[string]struct {
		answer http.HandlerFunc
		want   memory.Completion
	}{
		"usage after the stop": {
			frames(textFrame("Hi"), textFrame(" there"), end, usage),
			memory.Completion{Text: "Hi there", Usage: conversation.Usage{InputTokens: 129, OutputTokens: 2, CachedTokens: 100, WrittenTokens: 20}},
		},
		"the token limit":   {frames(textFrame("Hi"), stopFrame("max_tokens")), memory.Completion{Text: "Hi", Truncated: true}},
		"a guardrail":       {frames(textFrame("Hi"), stopFrame("guardrail_intervened")), memory.Completion{Text: "Hi", Filtered: true}},
		"a content filter":  {frames(textFrame("Hi"), stopFrame("content_filtered")), memory.Completion{Text: "Hi", Filtered: true}},
		"reasoning apart":   {frames(reasoning, textFrame("Hi"), end), memory.Completion{Text: "Hi"}},
		"think tags, split": {frames(textFrame("<th"), textFrame("ink>hm</think>Hi"), end), memory.Completion{Text: "Hi"}},
		"past a stop":       {frames(textFrame("Hi\nHum"), textFrame("an: more"), stopFrame("max_tokens")), memory.Completion{Text: "Hi"}},
		"an endless reply":  {thenStall(frames(textFrame(flood))), memory.Completion{Text: flood, Truncated: true}},
	} {
		t.Run(name, func(t *testing.T) {
			newConverseServer(t, httptest.NewServer, tc.answer)
			_, m := offer(t, claude, time.Minute)
			if got, err := greet(t, m, "format", "text"); err != nil || got != tc.want {
				t.Errorf("got %+.40v, %v; want %+.40v", got, err, tc.want)
			}
		})
	}
}

func TestBedrockFailuresSayWhatToCheck(t *testing.T) {
	quoteRequest := func(w http.ResponseWriter, r *http.Request) {
		memtest.Refuse(403, `{"message":"`+r.Host+` `+awsSession+` `+awsKeyID+` arn:aws:iam::123456789012:user/sam is denied"}`)(w, r)
	}
	for name, tc := range map[string]struct {
		answer   http.HandlerFunc
		want     string
		attempts int
	}{
		"a denial": {quoteRequest, "([hidden] [hidden] [hidden] [hidden] is denied); check the AWS credentials", 1},
		"a bare model ID": {
			memtest.Refuse(400, `{"message":"on-demand throughput isn't supported"}`),
			"supported); check the model's ID (newer ones need an inference profile", 1,
		},
		"throttling": {memtest.Refuse(429, `{"message":"Too many tokens"}`), "429 Too Many Requests (Too many tokens)", 3},
		"an exception": {
			frames(textFrame("Hal"), frame("exception", "throttlingException", `{"message":"busy `+awsSession+`"}`)),
			"failed while answering: busy [hidden]", 1,
		},
		"a cut":           {frames(textFrame("Hal")), "broke off", 1},
		"an empty 200":    {frames(), "empty or unreadable", 1},
		"HTML with a 200": {memtest.Stream("<html>Please sign in to continue</html>"), "points at Bedrock's runtime API", 1},
		"a hang-up":       {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "dropped the connection", 3},
	} {
		t.Run(name, func(t *testing.T) {
			s := newConverseServer(t, httptest.NewServer, tc.answer)
			t.Setenv("AWS_MAX_ATTEMPTS", "5")
			_, m := offer(t, claude, time.Minute)
			_, err := greet(t, m)
			wantFailure(t, err, tc.want)
			if got := len(s.received()); got != tc.attempts {
				t.Errorf("made %d attempts, want %d", got, tc.attempts)
			}
		})
	}
}

func TestBedrockSetupFaultsSendNothing(t *testing.T) {
	for _, tc := range []struct{ name, value, want string }{
		{"AWS_REGION", "", "needs a region; set AWS_REGION"},
		{"AWS_ACCESS_KEY_ID", "", "no usable AWS credentials"},
		{"AWS_PROFILE", "absent", "check AWS_PROFILE"},
		{"AWS_BEARER_TOKEN_BEDROCK", awsBearer, "must be https:// for a bearer token"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newConverseServer(t, httptest.NewServer, sayHi)
			t.Setenv(tc.name, tc.value)
			_, m := offer(t, claude, time.Minute)
			_, err := greet(t, m)
			wantFailure(t, err, tc.want)
			if got := len(s.received()); got != 0 {
				t.Errorf("sent %d requests", got)
			}
		})
	}
}

func TestABearerTokenGoesOverTLSAndIsNotQuoted(t *testing.T) {
	s := newConverseServer(t, httptest.NewTLSServer, memtest.Refuse(403, `{"message":"`+awsBearer+` expired"}`))
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_BEARER_TOKEN_BEDROCK", awsBearer)
	_, m := offer(t, claude, time.Minute)
	_, err := greet(t, m)
	wantFailure(t, err, "([hidden] expired)")
	if got := s.received(); len(got) != 1 || got[0].Header.Get("Authorization") != "Bearer "+awsBearer {
		t.Errorf("got %v", got)
	}
}

func TestBedrockTimesOutOnSilenceAlone(t *testing.T) {
	const timeout = time.Second
	slow := func(w http.ResponseWriter, r *http.Request) {
		for range 12 {
			frames(textFrame("a"))(w, r)
			time.Sleep(timeout / 8)
		}
	}
	for want, answer := range map[string]http.HandlerFunc{"": frames(), "aaaaaaaaaaaa": slow} {
		newConverseServer(t, httptest.NewServer, thenStall(answer))
		_, m := offer(t, claude, timeout)
		got, err := greet(t, m)
		wantFailure(t, err, "sent nothing for 1s")
		if got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}

func TestStoppingBedrockKeepsTheTextSoFar(t *testing.T) {
	newConverseServer(t, httptest.NewServer, thenStall(frames(textFrame("Once upon"))))
	_, m := offer(t, claude, time.Minute)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if got, err := m.Reply(ctx, hello(memtest.Settings()), func(string) { stop() }); got.Text != "Once upon" ||
		!errors.Is(err, context.Canceled) {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func (blankRequest) Tools() string { return "" }
