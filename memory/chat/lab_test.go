package chat_test

import (
	"bytes"
	"sync"
	"testing"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/experiment"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// pendingChat has six turns, and then a paid summary that none of them is in yet.
func pendingChat(t *testing.T) *session {
	s := newRig(t).start(t, memtest.Settings("strategy", "buffer", "summarizer", memtest.Writer)).facts(6)
	return s.configured("strategy", "summary")
}

func (s *session) configured(name, value string) *session {
	field := policy.FieldNamed(name)
	return s.now(s.rig.Configure(ctx, s.ID, func(settings *memory.Settings) error { return field.Set(settings, value) }))
}

// replayInLab pays for a lane with the chat's own settings.
func (s *session) replayInLab() *lab.Replay {
	e := experiment.OnChat(s.rig.Service, s.Chat, nil, nil, experiment.NewCache())
	replay, err := e.Replay(ctx, s.Settings, nil, func(memory.Turn) {})
	if err != nil {
		s.t.Error(err)
	}
	return replay
}

func (s *session) wantSameAfterExport() {
	s.t.Helper()
	var file bytes.Buffer
	if err := s.rig.Export(ctx, s.Chat).WriteJSON(&file, s.Settings); err != nil {
		s.t.Fatal(err)
	}
	scenario, err := formats.Read(&file, 0, formats.UsualLimits)
	if err != nil {
		s.t.Fatal(err)
	}
	imported, _, err := s.rig.Import(ctx, scenario)
	if err != nil {
		s.t.Fatal(err)
	}
	if got, want := imported.Memory.Preview().Text(), s.Memory.Preview().Text(); got != want {
		s.t.Errorf("the import has\n%s\nand the chat\n%s", got, want)
	}
}

func TestTheChatUsesWhatTheLabPaidForAndTwoJobsPayOnce(t *testing.T) {
	s := pendingChat(t)
	var jobs sync.WaitGroup
	for range 3 {
		jobs.Go(func() { s.replayInLab() })
	}
	jobs.Wait()
	now := s.reloaded()
	if calls := len(s.rig.provider.Summaries()); calls != 6 || now.PendingCalls() != 0 || now.Memory.Summary.Text != "Summary 6." {
		t.Errorf("after %d calls, %d are pending and the summary is %q", calls, now.PendingCalls(), now.Memory.Summary.Text)
	}
}

func TestTheChatKeepsItsOwnSummaryUntilALaneIsApplied(t *testing.T) {
	s := pendingChat(t)
	s.send("This turn folds all seven in one call.")
	own, lane := s.Memory.Summary.Text, s.replayInLab().Memory.Summary.Text
	s.now(s.rig.Get(ctx, s.ID))
	if s.Memory.Summary.Text != own || lane == own {
		t.Fatalf("the chat had %q and has %q, and the lane %q", own, s.Memory.Summary.Text, lane)
	}
	s.wantSameAfterExport()
	s.now(s.rig.Adopt(ctx, s.ID, s.Settings))
	if s.Memory.Summary.Text != lane {
		t.Errorf("the chat has %q, and the lane %q", s.Memory.Summary.Text, lane)
	}
	s.wantSameAfterExport()
}

func TestAnEditedSummaryHoldsInTheLabAndInAnExport(t *testing.T) {
	for _, summarizer := range []string{memory.Builtin, memtest.Writer} {
		s := newRig(t).start(t, memtest.Settings("limit", "70", "summarizer", summarizer)).facts(6)
		s.now(s.rig.EditSummary(ctx, s.ID, "Only this is left.", s.Memory.PendingStart)).facts(2)
		s.configured("limit", "20")
		lane := s.replayInLab().Memory.Preview().Text()
		s.now(s.rig.Adopt(ctx, s.ID, s.Settings))
		if s.Memory.Preview().Text() != lane {
			t.Errorf("the lane promised\n%s\nand the chat has\n%s", lane, s.Memory.Preview().Text())
		}
		s.wantSameAfterExport()
	}
}
