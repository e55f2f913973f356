package search_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"memplay/memory/model/search"
)

func TestCorpus(t *testing.T) {
	passages := map[string]string{
		"currency Japan": "the yen", "machu picchu": "Peru is", "currency": "", "capital Atlantis": "", "": "",
	}
	for query, want := range passages {
		got, err := search.Corpus{}.Search(t.Context(), query)
		if err != nil || !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q found %q, %v", query, got, err)
		}
	}
}

// These have the fields, and the types of value, that the services' manuals give.
const (
	wholeWikipediaAnswer = `{"batchcomplete": true, "continue": {"gsroffset": 3, "continue": "gsroffset||"},
		"warnings": {"extracts": {"warnings": "A limit was lowered."}},
		"query": {"pages": [
			{"pageid": 12, "ns": 0, "title": "Yen sign", "index": 2, "extract": "A symbol."},
			{"pageid": 34, "ns": 0, "title": "Yen", "index": 1, "extract": "The yen is Japan's currency."}]}}`
	wholeSerpAnswer = `{"search_metadata": {"id": "1", "status": "Success", "total_time_taken": 1.2},
		"search_parameters": {"engine": "google", "q": "braga"}, "search_information": {"total_results": 5},
		"answer_box": {"type": "weather_result", "temperature": "14", "unit": "Celsius", "location": "Braga", "weather": "Cloudy",
			"forecast": [{"day": "Monday", "temperature": {"high": "16", "low": "9"}}]},
		"knowledge_graph": {"title": "Braga", "type": "City", "description": "A city in Portugal.", "source": {"name": "An atlas"}},
		"organic_results": [{"position": 1, "title": "Weather in Braga", "link": "https://example.org/", "snippet": "Mild and wet.",
			"snippet_highlighted_words": ["wet"], "sitelinks": {"inline": [{"title": "Today"}]}}]}`
)

func TestServices(t *testing.T) {
	const key, query = "serp-secret", "Café & co?"
	for _, tc := range []struct {
		name         string
		status       int
		body         string
		found, fails string
	}{
		{
			"wikipedia", 200,
			`{"query":{"pages":[{"index":2,"title":"B","extract":"Second."},{"index":1,"title":"A","extract":"First\nline."}]}}`,
			"A: First line.\nB: Second.", "",
		},
		{"wikipedia", 200, wholeWikipediaAnswer, "Yen: The yen is Japan's currency.\nYen sign: A symbol.", ""},
		{"serpapi", 200, wholeSerpAnswer, "Braga: Cloudy, 14 Celsius\nBraga: A city in Portugal.\nWeather in Braga: Mild and wet.", ""},
		{"wikipedia", 200, `{"batchcomplete":true}`, "", ""},
		{"wikipedia", 200, `{"error":{"code":"maxlag"}}`, "", `reported "maxlag"`},
		{"wikipedia", 429, `slow down`, "", "429 Too Many Requests"},
		{"serpapi", 200, `{"answer_box":{"answer":"Yen"},"organic_results":[{"link":"x"},{"title":"T","snippet":"S."}]}`, "Yen\nT: S.", ""},
		{"serpapi", 200, `{"answer_box":[{"result":"4"}],"knowledge_graph":{"title":"K","description":"D."}}`, "4\nK: D.", ""},
		{"serpapi", 200, `{"error":"No results.","search_metadata":{"status":"Success"}}`, "", ""},
		{"serpapi", 200, `{"error":"Bad ` + key + `"}`, "", "Bad [hidden]"},
		{"serpapi", 401, `{"error":"` + key + `"}`, "", "401 Unauthorized"},
		{"serpapi", 429, `{"error":"Your account has run out of searches."}`, "", "429 Too Many Requests: Your account has run out"},
		{"serpapi", 200, `<html>`, "", "cannot be read"},
		{"serpapi", 0, "", "", "SerpAPI cannot be reached"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			q := r.URL.Query()
			if q.Get("q")+q.Get("gsrsearch") != query || (q.Get("api_key") == key) != (tc.name == "serpapi") ||
				!strings.HasPrefix(r.UserAgent(), "memplay/") {
				t.Errorf("%s was sent %s as %s", tc.name, r.URL, r.UserAgent())
			}
			if tc.status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(tc.status)
			_, _ = io.WriteString(w, tc.body)
		}))
		searcher, err := search.New(tc.name, func(name string) string {
			return map[string]string{"WIKIPEDIA_API_URL": server.URL, "SERPAPI_URL": server.URL, "SERPAPI_API_KEY": key}[name]
		})
		if err != nil {
			t.Fatal(err)
		}
		found, err := searcher.Search(t.Context(), query)
		server.Close()
		if found != tc.found || (err != nil) != (tc.fails != "") ||
			err != nil && (!strings.Contains(err.Error(), tc.fails) || strings.Contains(err.Error(), key)) {
			t.Errorf("%s, %s: got %q, %v", tc.name, tc.body, found, err)
		}
	}
}

func TestASearchIsRepeatedOnceIfTheWaitIsShort(t *testing.T) {
	for retryAfter, want := range map[string]int32{"0": 2, "60": 1, "": 1} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
		}))
		searcher, _ := search.New("wikipedia", func(string) string { return server.URL })
		_, err := searcher.Search(t.Context(), "yen")
		server.Close()
		if err == nil || requests.Load() != want {
			t.Errorf("after a wait of %q: %d requests, %v", retryAfter, requests.Load(), err)
		}
	}
}
