package web_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	gocmp "github.com/google/go-cmp/cmp"

	"memplay/memory/memtest/jsontest"
)

// releasedAnswer is what a release answered for a path: a body, or for a call on the bill the texts that were sent and written.
type releasedAnswer struct {
	Path, Body string
	Texts      []string
}

// The release of each format wrote its database, and gave these answers from it. None of the files is ever regenerated.
func TestADatabaseOfEachFormatOpensWhole(t *testing.T) {
	for _, format := range []string{"format-1", "format-2", "format-3"} {
		t.Run(format, func(t *testing.T) {
			s := serverOn(t, format)
			recorded, err := os.ReadFile("testdata/" + format + ".json")
			must(t, err)
			var answers []releasedAnswer
			must(t, json.Unmarshal(recorded, &answers))
			for _, want := range answers {
				s.wantReleased(want)
			}

			s.do("POST", "/api/sessions/layers/turns", `{"input": "And on we go."}`)
			s.stop()
			s.start()
			prompt := s.do("GET", "/chats/layers/prompt?turn=6", "").body
			for _, want := range []string{"Ines", "Notes on what has come up", "And on we go."} {
				if !strings.Contains(prompt, want) {
					t.Errorf("the next prompt lacks %q: %s", want, prompt)
				}
			}
			db, err := sql.Open("sqlite", s.db)
			must(t, err)
			defer db.Close()
			var version int
			must(t, db.QueryRowContext(t.Context(), `SELECT max(version_id) FROM goose_db_version`).Scan(&version))
			if version != 4 {
				t.Errorf("got the version %d", version)
			}
		})
	}
}

func TestAnswersThatWerePaidForInAnOlderFormatAreUsedAgain(t *testing.T) {
	for _, format := range []string{"format-2", "format-3"} {
		s := serverOn(t, format)
		path := "/api/sessions/paid"
		want := call[session](s, http.StatusOK, "GET", path, "").Memory
		s.do("PATCH", path, `{"settings": {"strategy": "buffer", "entities": false}}`)
		got := call[session](s, http.StatusOK, "PATCH", path, `{"settings": {"strategy": "summary-buffer", "entities": true}}`).Memory
		if diff := gocmp.Diff(fmt.Sprint(want), fmt.Sprint(got)); diff != "" {
			t.Error(format, diff)
		}
	}
}

func serverOn(t *testing.T, format string) *server {
	database, err := os.ReadFile("testdata/" + format + ".db")
	must(t, err)
	s := newServer(t)
	s.stop()
	must(t, os.WriteFile(s.db, database, 0o600))
	s.start()
	return s
}

func (s *server) wantReleased(want releasedAnswer) {
	switch {
	case strings.HasPrefix(want.Path, "/api/"):
		for _, difference := range jsontest.Differences([]byte(want.Body), []byte(s.do("GET", want.Path, "").body)) {
			s.t.Error(want.Path, difference)
		}
	case want.Texts != nil:
		texts := s.page(want.Path).Find("pre").Map(func(_ int, pre *goquery.Selection) string { return pre.Text() })
		if diff := gocmp.Diff(strings.Fields(strings.Join(want.Texts, " ")), strings.Fields(strings.Join(texts, " "))); diff != "" {
			s.t.Error(want.Path, diff)
		}
	default:
		if diff := gocmp.Diff(want.Body, s.do("GET", want.Path, "").body); diff != "" {
			s.t.Error(want.Path, diff)
		}
	}
}
