package chat_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

// throughAFile exports the session and imports it into a rig.
func (s *session) throughAFile(into *rig) *session {
	s.t.Helper()
	var file bytes.Buffer
	if err := s.rig.Export(ctx, s.Chat).WriteJSON(&file, s.Settings); err != nil {
		s.t.Fatal(err)
	}
	scenario, err := formats.Read(&file, 0, formats.UsualLimits)
	if err != nil {
		s.t.Fatal(err)
	}
	c, notices, err := into.Import(ctx, scenario)
	if notices != nil {
		s.t.Errorf("got %q", notices)
	}
	return (&session{rig: into, t: s.t}).now(c, err)
}

func (s *session) track(phrases ...string) *session {
	s.t.Helper()
	for _, phrase := range phrases {
		s.now(s.rig.Track(ctx, s.ID, formats.Probe{Question: "Which?", Expect: []string{phrase}}))
	}
	return s
}

func wantSameChat(t rapid.TB, got, want *chat.Chat) {
	t.Helper()
	describe := func(c *chat.Chat) string {
		return fmt.Sprintf("%q %+v %+v %v %q", c.Title, c.Settings, lab.ReportMemory(c.Memory), c.Probes, c.Memory.Transcript.Messages())
	}
	if describe(got) != describe(want) {
		t.Fatalf("got  %s\nwant %s", describe(got), describe(want))
	}
}

func TestAnExportImportsAgainWhole(t *testing.T) {
	r := newRig(t)
	memtest.Check(t, func(t *rapid.T) {
		s := r.start(t, memtest.AnySettings.Draw(t, "settings"))
		for _, input := range rapid.SliceOfN(memtest.AnyText, 1, 6).Draw(t, "inputs") {
			if s.send(input).Memory.Summarizes() && rapid.IntRange(0, 5).Draw(t, "edit") == 0 {
				s.edit("Mine.")
			}
		}
		imported := s.track("Sam", "Rome").throughAFile(r)
		wantSameChat(t, imported.reloaded(), s.Chat)
		wantSameChat(t, imported.send("Where is Ana?").Chat, s.send("Where is Ana?").Chat)
	})
}

func TestARealModelsMemoryTravelsWithoutNewCalls(t *testing.T) {
	s, elsewhere := newRig(t).start(t, onProvider("entities", "true")).facts(5), newRig(t)
	imported := s.throughAFile(elsewhere)
	wantSameChat(t, imported.Chat, s.Chat)
	if imported.Memory.Summary.Text != "Summary 3." || imported.PendingCalls() > 0 || len(elsewhere.provider.Requests()) > 0 {
		t.Errorf("got %q with %d calls pending", imported.Memory.Summary.Text, imported.PendingCalls())
	}
}

func TestImportSpendsNothingAndUsesOnlyOfferedModels(t *testing.T) {
	r := newRig(t)
	for _, strategy := range []string{"summary", "inline-summary"} {
		scenario, err := formats.Read(
			strings.NewReader(`{"settings": {"strategy": "`+strategy+`", "k": 1, "model": "openai:gone", "summarizer": "openai:writer"},
			"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}]}`),
			0,
			formats.UsualLimits,
		)
		if err != nil {
			t.Fatal(err)
		}
		c, notices, err := r.Import(ctx, scenario)
		if err != nil {
			t.Fatalf("%s: got %+v, %q, %v", strategy, c, notices, err)
		}
		verify.Equal(t, len(notices), 1)
		verify.Equal(t, c.Settings.Model, memory.Builtin)
		verify.Equal(t, c.Memory.PendingCount(), 4)
		verify.Equal(t, c.PendingCalls(), 2)
		if len(r.provider.Requests()) > 0 {
			t.Fatalf("%s: got %+v, %q, %v", strategy, c, notices, err)
		}
	}
}

// stopsAfter is a context that ends once it has been asked so many times.
type stopsAfter struct {
	context.Context
	left *int
}

func (s stopsAfter) Err() error {
	*s.left--
	if *s.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAStoppedImportLeavesNoChat(t *testing.T) {
	r := newRig(t)
	transcript, _ := memtest.LongConversation(1, 100, 0)
	_, _, err := r.Import(stopsAfter{ctx, new(50)}, &formats.Scenario{Transcript: transcript})
	if heads, _ := r.List(ctx); !errors.Is(err, context.Canceled) || len(heads) > 0 {
		t.Errorf("got %v and %v", err, heads)
	}
}

func TestTrackedFactsFollowTheChat(t *testing.T) {
	r := newRig(t)
	first, second := formats.Probe{Question: "First?", Evidence: []int{0}}, formats.Probe{Question: "Second?", Evidence: []int{3}}
	c, _, err := r.Import(
		ctx,
		&formats.Scenario{Transcript: memtest.Transcript("a", "b", "c", "d"), Probes: []formats.Probe{first, second}},
	)
	s := (&session{rig: r, t: t}).now(c, err).track("x", "y", "x")
	s.now(r.Untrack(ctx, s.ID, func(p formats.Probe) bool { return slices.Contains(p.Expect, "y") }))
	x := formats.Probe{Question: "Which?", Expect: []string{"x"}}
	for i, step := range [][2][]formats.Probe{
		{s.reloaded().Probes, {first, second, x}},
		{s.fork(1).reloaded().Probes, {first, x}},
		{s.undo().reloaded().Probes, {first, x}},
		{s.now(r.Clear(ctx, s.ID)).reloaded().Probes, nil},
	} {
		if !reflect.DeepEqual(step[0], step[1]) {
			t.Errorf("step %d: got %v, want %v", i, step[0], step[1])
		}
	}
}
