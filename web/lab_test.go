package web_test

import (
	"encoding/csv"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

func TestImportAndExportThroughTheAPI(t *testing.T) {
	s := newServer(t)
	s.create(`"strategy": "entity", "k": 1`, facts...)
	s.submit("POST", "/chats/c/facts", "question", "Who?", "expect", "Ines")
	s.submit("PATCH", "/chats/c", "title", `../Größe "x"; a=b`)
	export := s.do("GET", "/api/sessions/c/export", "")
	if _, params, err := mime.ParseMediaType(export.Header.Get("Content-Disposition")); err != nil ||
		params["filename"] != "Größe-x-a-b.json" {
		t.Errorf("got %v, %v", params, err)
	}
	got, want := call[session](s, http.StatusCreated, "POST", "/api/import", export.body), s.session()
	got.ID = want.ID
	if !reflect.DeepEqual(got, want) || len(got.Probes) != 1 {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if markdown := s.do("GET", "/chats/c/export?format=markdown", "").body; !strings.Contains(markdown, "> My name is Ines.") ||
		!strings.Contains(markdown, "- Who? → Ines") {
		t.Errorf("got %s", markdown)
	}

	// The ordinary limit on a body does not hold here.
	two := strings.Repeat(" ", 5<<20) + export.body + export.body
	if a := s.do("POST", "/api/import", two); a.StatusCode != http.StatusBadRequest ||
		!strings.Contains(a.body, `"conversations":[{"number":1,`) {
		t.Errorf("got %d %s", a.StatusCode, a.body)
	}
	call[session](s, http.StatusCreated, "POST", "/api/import?conversation=2", two)
}

func TestLanesSpendOnlyWhatIsConfirmed(t *testing.T) {
	s := newServer(t)
	s.create(`"strategy": "buffer"`, facts...)
	lanes := "/chats/c/compare?q=Who&a.strategy=buffer&a.model=" + memtest.Talker + "&b.strategy=summary&b.summarizer=" + memtest.Writer
	wantText(t, s.page(lanes), "#needs-calls", "up to 5 calls", "#lane-b", "Waiting", "#a-answer", "Not asked", "#ask-lanes", "up to 1 call")
	s.submit("POST", "/chats/c/compare/run", "lanes", lanes, "confirm", "4")
	s.submit("GET", "/chats/c/facts/answers?"+strings.Split(lanes, "?")[1])
	s.do("GET", "/chats/c/tune/csv", "")
	if calls := len(s.provider.Requests()); calls > 0 {
		t.Fatalf("%d calls were made unasked", calls)
	}
	s.submit("POST", "/chats/c/compare/run", "lanes", lanes, "confirm", "5")
	wantText(t, s.page(lanes), "#detail-b", "Summary 4.")
	if a := s.submit("POST", "/chats/c/compare/run", "lanes", lanes, "q", "Who?"); !strings.Contains(a.body, "Reply 1.") ||
		len(s.provider.Requests()) != 6 ||
		len(s.session().Messages) != 10 {
		t.Errorf("after %d calls: %s", len(s.provider.Requests()), a.body)
	}
	wantText(t, s.page(strings.Replace(lanes, "Who", "Who%3F", 1)), "#a-answer", "Reply 1.")
}

func TestTheCSVHasEveryResult(t *testing.T) {
	s := newServer(t)
	s.create("", facts...)
	s.submit("PUT", "/prices", "model", "builtin", "input", "1000000", "cached", "", "output", "1000000")
	rows, err := csv.NewReader(strings.NewReader(s.do("GET", "/chats/c/tune/csv?strategies=buffer,window&ks=1,2", "").body)).ReadAll()
	if err != nil {
		t.Fatalf("got %q, %v", rows, err)
	}
	verify.Equal(t, len(rows), 4)
	verify.Equal(t, fmt.Sprint(rows[2][:4]), "[window  1 ]")
	verify.Equal(t, rows[1][6], rows[1][12])
}

func TestTheLabShowsTextAsText(t *testing.T) {
	const hostile = `"><img src=x onerror=alert(1)> (a[`
	s := newServer(t)
	s.create("", "My code is "+hostile)
	s.submit("POST", "/chats/c/facts", "question", hostile, "expect", hostile)
	s.submit("PATCH", "/chats/c/settings", "instructions", hostile)
	cell, _ := s.page("/chats/c").Find(".fact-name").Attr("value")
	for _, path := range []string{
		"",
		"/compare?q=" + url.QueryEscape(hostile),
		"/facts",
		"/facts/prompt?cell=" + cell,
		"/facts/answers",
		"/code",
		"/code?style=classic",
		"/compare/settings?lane=a",
	} {
		if a := s.submit("GET", "/chats/c"+path); a.StatusCode != http.StatusOK || strings.Contains(a.body, "<img") ||
			!strings.Contains(a.body, "&lt;img") {
			t.Errorf("%s: got %d %s", path, a.StatusCode, a.body)
		}
	}
}

func TestBadLabRequestsAreNamed(t *testing.T) {
	s := newServer(t)
	s.create("", facts...)
	for path, want := range map[string]string{
		"/compare?a.limit=-1": "Limit must be", "/tune?limits=x": "Limit must be",
		"/tune?target=200": "Target must be", "/export?format=pdf": "json or markdown",
		"/facts/selection?message=99&text=a": "message is gone", "/facts/prompt?cell=x-1": "no longer tracked",
	} {
		if a := s.do("GET", "/chats/c"+path, ""); a.StatusCode != http.StatusBadRequest || !strings.Contains(a.body, want) {
			t.Errorf("%s: got %d %s", path, a.StatusCode, a.body)
		}
	}
	s.submit("POST", "/chats/c/clear")
	for _, path := range []string{"/compare", "/tune"} {
		wantText(t, s.page("/chats/c"+path), "main", "no messages yet")
	}
}

func TestTheLabDrawsAConversationOfAnyLength(t *testing.T) {
	s := newServer(t)
	for _, turns := range []int{1, 2, 49, 61, 121} {
		file := strings.Repeat("User: My code is 4172.\nAI: Noted.\n", turns)
		path := "/chats/" + call[session](s, http.StatusCreated, "POST", "/api/import", file).ID
		s.submit("POST", path+"/facts", "question", "Who?", "expect", "Nobody")
		wantText(t, s.page(path), "#facts", "not said")
		wantText(t, s.page(path+"/compare"), "#turn-bar", fmt.Sprint("Turn ", turns), "#unsaid", "“Nobody”")
		if a := s.submit("POST", path+"/tune", "strategies", "token", "limits", "50"); !strings.Contains(a.body, "not even full history") {
			t.Errorf("%d turns: %s", turns, a.body)
		}
	}
}
