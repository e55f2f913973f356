package model_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"memplay/memory/memtest"
)

func TestARefusedParameterIsLeftOutFromThenOn(t *testing.T) {
	const unsupportedLimit = `{"error":{"message":"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.","param":"max_tokens"}}`
	for _, tc := range []struct{ refused, body, stillSent, ignored string }{
		{`"temperature"`, `{"error":{"message":"Only the default of top_p is fine","param":"temperature"}}`, `"top_p"`, "temperature"},
		{`"top_p"`, `{"error":{"message":"temperature and top_p cannot both be specified","param":null}}`, `"temperature"`, "top-p"},
		{`"top_k"`, `[{"error":{"message":"Unknown name top_k"}}]`, `"top_p"`, "top-k"},
		{`"stop"`, `{"message":"'stop' is not supported with this model"}`, `"top_k"`, "stop sequences"},
		{`"max_tokens"`, unsupportedLimit, `"max_completion_tokens": 1024`, ""},
	} {
		t.Run(tc.refused, func(t *testing.T) {
			p := memtest.NewProvider(t)
			p.Script(func(r memtest.Request) http.HandlerFunc {
				if strings.Contains(string(r.Body), tc.refused) {
					return memtest.Refuse(http.StatusBadRequest, tc.body)
				}
				return memtest.Say("Hi", "\nHuman: more")
			})
			catalog := p.Catalog(t)
			m, _ := catalog.Get(memtest.Talker)
			prompt := hello(memtest.Settings("temperature", "0", "top_p", "0.5", "top_k", "4", "format", "text"))
			for range 2 {
				if answer, err := m.Reply(t.Context(), prompt, func(string) {}); err != nil || answer.Text != "Hi" {
					t.Fatalf("got %+v, %v", answer, err)
				}
			}
			sent, shown := p.Requests(), catalog.RequestBody(memtest.Talker, prompt)
			if len(sent) != 3 || !slices.Equal(sent[2].Body, shown) || !strings.Contains(string(shown), tc.stillSent) {
				t.Errorf("%d requests, and then %s", len(sent), shown)
			}
			if got := strings.Join(catalog.Ignored(memtest.Talker), ", "); got != tc.ignored || len(catalog.Ignored(memtest.Writer)) > 0 {
				t.Errorf("ignores %q, want %q", got, tc.ignored)
			}
		})
	}
}

func TestOtherBadRequestsChangeNothing(t *testing.T) {
	for _, message := range []string{"temperature was not even sent", "'max_tokens' or 'max_completion_tokens' is too large"} {
		p := memtest.NewProvider(t)
		p.Script(memtest.Always(memtest.Refuse(http.StatusBadRequest, `{"message":"`+message+`"}`)))
		if _, err := reply(t.Context(), t, p.Catalog(t), func(string) {}); err == nil || len(p.Requests()) != 1 {
			t.Errorf("%s: %d requests, %v", message, len(p.Requests()), err)
		}
	}
}

func TestAProviderThatRefusesEveryNameIsGivenUpOn(t *testing.T) {
	p := memtest.NewProvider(t)
	p.Script(memtest.Always(memtest.Refuse(http.StatusBadRequest, `{"message":"max_tokens and max_completion_tokens are unknown"}`)))
	if _, err := reply(t.Context(), t, p.Catalog(t), func(string) {}); err == nil || len(p.Requests()) != 2 {
		t.Errorf("%d requests, %v", len(p.Requests()), err)
	}
}

func TestAValueOutOfRangeFailsAndTurnsNothingOff(t *testing.T) {
	for _, message := range []string{
		"temperature: range: 0..1", "temperature: Input should be less than or equal to 1", "temperature must be between 0 and 1",
	} {
		p := memtest.NewProvider(t)
		p.Script(memtest.Always(memtest.Refuse(http.StatusBadRequest, `{"message":"`+message+`"}`)))
		catalog := p.Catalog(t)
		m, _ := catalog.Get(memtest.Talker)
		_, err := m.Reply(t.Context(), hello(memtest.Settings("temperature", "1.5")), func(string) {})
		if err == nil || !strings.Contains(err.Error(), message) || len(p.Requests()) != 1 || len(catalog.Ignored(memtest.Talker)) > 0 {
			t.Errorf("%s: %d requests, %v, ignoring %q", message, len(p.Requests()), err, catalog.Ignored(memtest.Talker))
		}
	}
}
