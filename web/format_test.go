package web_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"memplay/memory/memtest/jsontest"
)

// The first release wrote this database, and gave these answers from it. Neither file is ever regenerated.
func TestADatabaseOfFormat1OpensWhole(t *testing.T) {
	database, err := os.ReadFile("testdata/format-1.db")
	must(t, err)
	recorded, err := os.ReadFile("testdata/format-1.json")
	must(t, err)
	var answers []struct{ Path, Body string }
	must(t, json.Unmarshal(recorded, &answers))

	s := newServer(t)
	s.stop()
	must(t, os.WriteFile(s.db, database, 0o600))
	s.start()
	for _, want := range answers {
		for _, difference := range jsontest.Differences([]byte(want.Body), []byte(s.do("GET", want.Path, "").body)) {
			t.Error(want.Path, difference)
		}
	}

	s.do("POST", "/api/sessions/layers/turns", `{"input": "And on we go."}`)
	s.stop()
	s.start()
	if got := s.do("GET", "/chats/layers/prompt?turn=6", "").body; !strings.Contains(got, "My name is Ines.") ||
		!strings.Contains(got, "And on we go.") {
		t.Errorf("the next turn had this prompt: %s", got)
	}
}
