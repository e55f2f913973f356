package chat_test

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/lab"
)

// storedChat is a chat's rows, and what they meant when they were written.
type storedChat struct {
	Current json.RawMessage
	Log     []json.RawMessage
	Meaning meaning
}

type meaning struct {
	Turns  []lab.TurnJSON
	Memory lab.MemoryJSON
	Totals chat.Totals
	Bill   []string
	Probes []formats.Probe
}

func meaningOf(c *chat.Chat) meaning {
	m := meaning{Memory: lab.ReportMemory(c.Memory), Totals: c.Totals(len(c.History)), Probes: c.Probes}
	for _, turn := range c.History {
		report := lab.ReportTurn(*turn, true, nil)
		report.Requests, report.Prompt.Tools = nil, nil // the first release did not report them
		report.Prompt.Messages = nil                    // the text says the same
		m.Turns = append(m.Turns, report)
	}
	for _, charge := range c.Charges() {
		m.Bill = append(m.Bill, string(charge.Occasion)+" "+string(charge.Purpose))
	}
	return m
}

// The file holds every kind of log entry. It is never regenerated: a new format gets a new file.
func TestFormat1StillReads(t *testing.T) {
	data, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	var stored storedChat
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	r := newRig(t)
	record := chat.Record{Head: chat.Head{ID: "old", Revision: 1}, Current: stored.Current, Log: stored.Log}
	if err := r.store.Write(ctx, chat.Change{Record: record}); err != nil {
		t.Fatal(err)
	}
	s := (&session{rig: r, t: t}).now(r.Get(ctx, "old"))
	if got := meaningOf(s.Chat); !reflect.DeepEqual(got, stored.Meaning) {
		t.Errorf("got  %+v\nwant %+v", got, stored.Meaning)
	}
	if s.facts(1).Last().Number() != len(stored.Meaning.Turns)+1 {
		t.Error("the chat does not go on")
	}
}
