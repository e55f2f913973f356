package chat_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// fileSize closes the database.
func (r *rig) fileSize(t *testing.T) int {
	t.Helper()
	if err := r.store.Close(); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(r.path)
	if err != nil {
		t.Fatal(err)
	}
	return int(info.Size())
}

func TestTurnsTakeRoomInProportionToTheirNumber(t *testing.T) {
	for _, strategy := range []string{"buffer", "summary", "inline-summary"} {
		size := func(turns int) int {
			r := newRig(t)
			r.start(t, memtest.Settings("strategy", strategy, "summary_limit", "20000")).facts(turns)
			return r.fileSize(t)
		}
		if small, large := size(100), size(400); large > 4*small {
			t.Errorf("%s: 100 turns take %d bytes and 400 take %d", strategy, small, large)
		}
	}
}

func TestAnImportTakesAtMostTenTimesItsFile(t *testing.T) {
	transcript, _ := memtest.LongConversation(1, 300, 0)
	for _, settings := range [][]string{
		{"limit", "100", "summary_limit", "20000"},
		{"strategy", "inline-summary", "summary_limit", "20000"},
		{"strategy", "vector", "limit", "100000"},
		{"strategy", "entity", "note_limit", "500", "recall", "2000"},
	} {
		var file bytes.Buffer
		if err := (&formats.Scenario{Transcript: transcript}).WriteJSON(&file, memtest.Settings(settings...)); err != nil {
			t.Fatal(err)
		}
		r, fileSize := newRig(t), file.Len()
		scenario, err := formats.Read(&file, 0, formats.UsualLimits)
		if err != nil {
			t.Fatal(err)
		}
		c, _, err := r.Import(ctx, scenario)
		s := (&session{rig: r, t: t}).now(c, err)
		for _, turn := range []int{50, 299} {
			got, want := s.reloaded().History[turn], c.History[turn]
			if got.Prompt().Text() != want.Prompt().Text() || got.Raw != want.Raw {
				t.Errorf("%v: turn %d comes back changed", settings, turn+1)
			}
		}
		if size := r.fileSize(t); size > 10*fileSize {
			t.Errorf("%v: a file of %d bytes takes %d", settings, fileSize, size)
		}
	}
}

func TestARebuildTakesAtMostTenTimesTheText(t *testing.T) {
	r := newRig(t)
	transcript, _ := memtest.LongConversation(1, 300, 0)
	text, err := json.Marshal(transcript.Messages())
	if err != nil {
		t.Fatal(err)
	}
	c, _, err := r.Import(ctx, &formats.Scenario{Transcript: transcript})
	s := (&session{rig: r, t: t}).now(c, err)
	s.now(r.Configure(ctx, c.ID, func(settings *memory.Settings) error {
		settings.Strategy, settings.NoteLimit = "entity", 500
		return nil
	}))
	if got := s.reloaded().Memory.History("notes"); got.Digest() != s.Memory.History("notes").Digest() {
		t.Error("the notes come back changed")
	}
	if size := r.fileSize(t); size > 10*len(text) {
		t.Errorf("%d bytes of text take %d", len(text), size)
	}
}

func TestChangesAtOnceShareOneQuota(t *testing.T) {
	r := newRig(t)
	r.Service = r.For(chat.Person{ID: "ana", Quota: 1 << 20})
	var ids []string
	for range 12 {
		ids = append(ids, r.start(t, memtest.Settings("strategy", "none")).ID)
	}
	var sending sync.WaitGroup
	for _, id := range ids {
		sending.Go(func() {
			if _, err := r.SendScripted(ctx, id, memtest.Transcript(strings.Repeat("word ", 40_000), "Noted.").Messages(), chat.Quiet{}); err != nil {
				wantLimit(t, "a turn", err, "1 MB")
			}
		})
	}
	sending.Wait()
	heads, _ := r.List(ctx)
	total := 0
	for _, h := range heads {
		total += h.Size
	}
	if total > 1<<20 || total < 1<<19 {
		t.Errorf("the chats hold %d bytes", total)
	}
}

func wantLimit(t *testing.T, what string, err error, limit string) {
	t.Helper()
	if _, over := errors.AsType[memory.LimitError](err); !over || !strings.Contains(err.Error(), limit) {
		t.Errorf("%s: got %v, want the limit of %s", what, err, limit)
	}
}

func TestAQuotaRefusesWhatWouldPassItAndLeavesAWayOut(t *testing.T) {
	r := newRig(t)
	r.Service = r.For(chat.Person{ID: "ana", Quota: 1 << 20})
	long := strings.Repeat("word ", 40_000)
	s := r.start(t, onProvider("strategy", "none"))
	for range 5 {
		s.send(long)
	}

	_, err := r.Send(ctx, s.ID, "", long, chat.Quiet{})
	wantLimit(t, "a turn", err, "1 MB")
	_, err = r.Fork(ctx, s.Chat, 1)
	wantLimit(t, "a fork", err, "1 MB")
	_, _, err = r.Import(ctx, &formats.Scenario{Transcript: memtest.Transcript(long, "")})
	wantLimit(t, "an import", err, "1 MB")
	_, err = r.Track(ctx, s.ID, formats.Probe{Question: long, Expect: []string{"word"}})
	wantLimit(t, "a fact", err, "1 MB")
	if heads, _ := r.List(ctx); len(heads) != 1 || len(r.provider.Requests()) != 5 {
		t.Errorf("there are %d chats, after %d calls", len(heads), len(r.provider.Requests()))
	}

	s.now(r.Clear(ctx, s.ID)).send(long)
	for range 199 {
		r.start(t, policy.Defaults())
	}
	_, err = r.Create(ctx, "", 0, policy.Defaults())
	wantLimit(t, "another chat", err, "200 chats")
}

func TestAStoppedRebuildChangesNothing(t *testing.T) {
	r := newRig(t)
	s := r.start(t, memtest.Settings("strategy", "buffer")).facts(40)
	_, err := r.Configure(stopsAfter{ctx, new(20)}, s.ID, func(settings *memory.Settings) error {
		settings.Strategy = "summary"
		return nil
	})
	if now := s.reloaded(); err == nil || now.Revision != s.Revision {
		t.Errorf("got %v, and the strategy %s", err, now.Settings.Strategy)
	}
}
