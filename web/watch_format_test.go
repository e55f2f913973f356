package web_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"memplay/memory/chat"
)

// testdata/watched.json is a watched chat as format 3 stores it. It must never be written again.
func TestAStoredWatchedChatOpensAndGoesOn(t *testing.T) {
	t.Parallel()
	s := newDictated(t)
	data, err := os.ReadFile("testdata/watched.json")
	must(t, err)
	var record chat.Record
	must(t, json.Unmarshal(data, &record))
	record.Updated = time.Now()
	must(t, s.chats.Store().Write(t.Context(), chat.Change{Record: record}))
	s.stop()
	s.start()
	s.play("", "s:Help. | u:Thanks | a:Welcome | u:Bye | a:Goodbye")
	c := s.onlyChat()
	var prompts []string
	for _, turn := range c.History {
		for _, r := range turn.MadeRequests() {
			prompts = append(prompts, written(turn.RequestPrompt(r).Messages()))
		}
	}
	want := []string{
		"s:Help. | u:Context. I am Ines.",
		"s:Help. | " + firstTurn + " | u:Find a room.",
		"s:Help. | u:Summary: " + longSummary + " | u:Find a room. | c:1 | t:1 Room 12 is free.",
		"s:Help. | t:1 [gone] | a:Room 12. | u:Thanks",
		"s:Help. | u:Thanks | a:Welcome | u:Bye",
	}
	if got := strings.Join(prompts, "\n"); got != strings.Join(want, "\n") || billOf(c) != "reply reply summary reply replaced reply reply" {
		t.Errorf("the bill is %s, and the prompts are\n%s", billOf(c), got)
	}
}
