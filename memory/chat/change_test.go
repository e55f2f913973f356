package chat_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

func TestALowerLimitActsAtOnceOnExistingMessages(t *testing.T) {
	s := newRig(t).start(t, memtest.Settings("strategy", "buffer")).facts(5)
	sent := s.Last().Prompt().Text()
	s.set("strategy", "summary-buffer").set("limit", "25")
	if m := s.Memory; m.WindowTokens() > 25 || m.PendingCount() > 0 || !strings.Contains(m.Summary.Text, "Fact 1 ") ||
		!strings.Contains(m.Summary.Text, "Fact 4 ") {
		t.Errorf("got %+v", m.State)
	}
	if got := s.reloaded().Last().Prompt().Text(); got != sent {
		t.Errorf("the last turn now shows\n%s\nbut sent\n%s", got, sent)
	}
}

func TestARealSummariserIsCalledOnlyWhenAsked(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider()).facts(5)
	calls := func(want int) {
		t.Helper()
		if got := len(r.provider.Summaries()); got != want {
			t.Fatalf("%d summary calls so far, want %d", got, want)
		}
	}
	calls(3)

	s.set("limit", "25")
	calls(3)
	if len(s.Memory.Window()) != 2 || s.Memory.PendingCount() != 2 || s.PendingCalls() != 1 {
		t.Errorf("three of the four calls are cached, but got %+v and %d calls", s.Memory.Bounds, s.PendingCalls())
	}
	s.set("summary_temperature", "0.5")
	if s.Memory.PendingCount() != 8 || s.PendingCalls() != 4 || s.Memory.Summary.Text != "" {
		t.Errorf("other parameters must miss the cache, but got %+v and %d calls", s.Memory.Bounds, s.PendingCalls())
	}

	s.catchUp()
	calls(7)
	if s.Memory.Summary.Text != "Summary 7." || s.Totals(5).Other == 0 || len(s.reloaded().Charges()) != 5+3+4 {
		t.Errorf("summary %q, totals %+v", s.Memory.Summary.Text, s.Totals(5))
	}

	s.set("summary_temperature", "").set("limit", "45")
	calls(7)
	if s.Memory.Summary.Text != "Summary 3." || s.Memory.PendingCount() != 0 {
		t.Errorf("the first settings must come back from the cache, but got %+v", s.Memory.State)
	}
}

func TestOneCallForAllThatIsPendingIsCachedToo(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider("strategy", "buffer")).facts(5).set("strategy", "summary-buffer").facts(1)
	s.set("strategy", "none").set("strategy", "summary-buffer")
	if len(r.provider.Summaries()) != 1 || s.Memory.Summary.Text != "Summary 1." || s.Memory.SummarizedCount() != 8 {
		t.Errorf("%d calls gave %+v", len(r.provider.Summaries()), s.Memory.State)
	}
}

func TestCatchingUpCanBeCancelled(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider("strategy", "buffer")).facts(5).set("strategy", "summary")
	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	_, err := r.CatchUp(stoppable, s.ID, func(_ *chat.Chat, done, _ int) {
		if done == 2 {
			stop()
		}
	})
	c := s.reloaded()
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v and %+v", err, c.Memory.State)
	}
	verify.Equal(t, len(r.provider.Summaries()), 2)
	verify.Equal(t, c.Memory.Summary.Text, "Summary 2.")
	verify.Equal(t, c.PendingCalls(), 3)
}

func TestAPreviewSpendsOnlyWhenAllowedAndOnlyOnce(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider()).facts(2)
	before := s.Memory.State
	for _, want := range []string{"", "Summary 1.", "Summary 1."} {
		if preview, err := r.Preview(ctx, s.Chat); err != nil || preview.Output != want || s.Memory.State != before {
			t.Fatalf("got %q, %v; want %q and memory unchanged", preview.Output, err, want)
		}
		previewed, _, err := r.NextSummary(ctx, s.ID)
		s.now(previewed, err)
	}
	s.facts(1)
	if !memory.UpdateBy(memory.SummaryStep, s.Last().Updates).Call.Cached || len(r.provider.Summaries()) != 1 || len(s.Charges()) != 3+1+1 {
		t.Errorf("the next turn paid again: %+v", memory.UpdateBy(memory.SummaryStep, s.Last().Updates))
	}
	if totals := s.Totals(3); totals.Memory+totals.Other != memory.UpdateBy(memory.SummaryStep, s.Last().Updates).Call.Tokens() {
		t.Errorf("the one call is not counted once: %+v", totals)
	}
}

func TestAnEditIsACheckpoint(t *testing.T) {
	const note = "The vault code is 9090."
	s := newRig(t).start(t, memtest.Settings("limit", "45")).facts(4).edit(note).facts(2)
	holds := func(s *session, when string) {
		t.Helper()
		if text := s.reloaded().Memory.Summary.Text; !strings.Contains(text, note) || strings.Contains(text, "Fact 1 ") {
			t.Errorf("%s, the summary is %q", when, text)
		}
	}
	holds(s, "two turns on")
	holds(s.set("limit", "0"), "with a lower limit")
	holds(s.set("limit", "5000"), "with a higher limit")
	if covers := s.Edit().Covers; s.Memory.WindowStart != covers || covers == 0 {
		t.Errorf("the window starts at %d, and the edit covers %d", s.Memory.WindowStart, covers)
	}
	holds(s.set("strategy", "buffer").set("strategy", "summary-buffer").set("limit", "45"), "after another strategy")
	holds(s.fork(4), "in a fork at its turn")
	if text := s.fork(3).Memory.Summary.Text; !strings.Contains(text, "Fact 1 ") {
		t.Errorf("a fork from before the edit has %q", text)
	}
	holds(s.undo().undo().undo(), "after undoing its turn")

	s.now(s.rig.DiscardEdits(ctx, s.ID))
	if text := s.Memory.Summary.Text; strings.Contains(text, note) || !strings.Contains(text, "Fact 1 ") {
		t.Errorf("after discarding it, the summary is %q", text)
	}
	s.edit(note).facts(2).now(s.rig.DiscardEdits(ctx, s.ID))
	if text := s.fork(5).set("limit", "0").set("limit", "45").Memory.Summary.Text; strings.Contains(text, note) {
		t.Errorf("a discarded edit came back in a fork: %q", text)
	}
}

func TestBadEditsAreRefused(t *testing.T) {
	r := newRig(t)
	s := r.start(t, memtest.Settings("strategy", "summary", "summary_limit", "20")).facts(2)
	if _, err := r.EditSummary(ctx, s.ID, strings.Repeat("word ", 30), 4); err == nil ||
		!strings.Contains(err.Error(), "30 tokens, over the summary cap of 20") {
		t.Errorf("a long edit: %v", err)
	}
	if _, err := r.EditSummary(ctx, s.ID, "Stale.", 2); err == nil || !strings.Contains(err.Error(), "moved on") {
		t.Errorf("an edit of an older summary: %v", err)
	}
}

func TestUndoRestoresMemoryWithoutACall(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider()).facts(4)
	before := s.Chat
	s.facts(1)
	undone := s.Chat
	s.undo()
	if s.Memory.Bounds != before.Memory.Bounds || s.Memory.Summary.Text != "Summary 2." || len(r.provider.Summaries()) != 3 {
		t.Errorf("got %+v, want %+v", s.Memory.State, before.Memory.State)
	}
	if _, _, err := r.Undo(ctx, s.ID, 5); err == nil {
		t.Error("a second click undid another turn")
	}
	s.send("Something else.")
	if undone.Last().Input().Content != "Fact 5 is worth keeping." {
		t.Error("a later turn wrote into an earlier snapshot")
	}
	if s.Totals(5).Other == 0 {
		t.Error("the undone turn left the bill")
	}
}

func TestAForkGoesItsOwnWay(t *testing.T) {
	r := newRig(t)
	source := r.start(t, onProvider()).facts(5)
	fork := source.fork(4)
	if fork.Memory.Summary.Text != "Summary 2." || len(r.provider.Summaries()) != 3 {
		t.Errorf("the fork has %+v", fork.Memory.State)
	}
	fork.send("Another path.")
	if source.Memory.Transcript[8].Content != "Fact 5 is worth keeping." {
		t.Error("the fork wrote into its source")
	}
	if err := r.Delete(ctx, source.ID); err != nil {
		t.Fatal(err)
	}
	fork.set("limit", "5000").set("limit", "45")
	if fork.Memory.PendingCount() != 0 {
		t.Error("the fork lost its cache with its source")
	}
}

func TestClearRemovesEverythingDerived(t *testing.T) {
	r := newRig(t)
	r.provider.Script(memtest.Always(memtest.Say("Same.")))
	s := r.start(t, onProvider("strategy", "summary")).facts(1).edit("By hand.")
	s.now(r.Clear(ctx, s.ID))
	c := s.reloaded()
	verify.Equal(t, len(c.Memory.Transcript), 0)
	verify.Equal(t, c.Memory.State, memory.State{})
	verify.Equal(t, len(c.Charges()), 0)
	verify.Equal(t, c.Title, "")
	verify.Equal(t, c.Settings.Strategy, "summary")
	if c.Edit() != nil {
		t.Fatalf("got %+v", c)
	}
	if memory.UpdateBy(memory.SummaryStep, s.facts(1).Last().Updates).Call.Cached {
		t.Error("the cache survived")
	}
}

func TestEarlierSettingsBringBackTheSummaryThatWasPaidFor(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider("strategy", "buffer")).facts(5).set("strategy", "summary-buffer").facts(5)
	want := s.Memory.State
	// The preview caches a first step that the chat never took.
	previewed, _, err := r.NextSummary(ctx, s.set("limit", "5000").ID)
	s.now(previewed, err)
	s.set("limit", "45")
	if s.Memory.State != want || s.fork(10).Memory.State != want || s.facts(1).undo().Memory.State != want {
		t.Errorf("got %+v, want %+v", s.Memory.State, want)
	}
}

func TestAResetForgetsAnEdit(t *testing.T) {
	s := newRig(t).start(t, memtest.Settings("strategy", "summary")).facts(4).edit("By hand.")
	if text := s.set("reset_every", "4").Memory.Summary.Text; text != "" {
		t.Errorf("on the turn of the reset: %q", text)
	}
	if text := s.set("reset_every", "3").Memory.Summary.Text; text != "User: Fact 4 is worth keeping." {
		t.Errorf("a turn after the reset: %q", text)
	}
}

func TestTheTitleFollowsTheFirstMessageUntilItIsChosen(t *testing.T) {
	r := newRig(t)
	s := r.start(t, r.Defaults()).send("My password is tulip.").undo()
	if s.Title != "" || s.send("Hello again.").Title != "Hello again." {
		t.Errorf("the title is %q", s.Title)
	}
	s.now(r.Rename(ctx, s.ID, " My\nchat ")).now(r.Clear(ctx, s.ID)).facts(1)
	if s.reloaded().Title != "My chat" {
		t.Errorf("the title is %q", s.Title)
	}
}
