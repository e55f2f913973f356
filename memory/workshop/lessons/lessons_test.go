package lessons

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/storage/sqlite"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTutor(t *testing.T) Tutor {
	t.Helper()
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	must(t, err)
	t.Cleanup(func() { store.Close() })
	course, err := Ours()
	must(t, err)
	return Tutor{course, chat.NewService(chat.Config{Store: store, Models: &model.Catalog{}, Defaults: policy.Defaults()})}
}

func TestEveryLessonDoesWhatItSays(t *testing.T) {
	tutor := newTutor(t)
	must(t, Rehearse(t.Context(), tutor.Course, tutor.Chats))
	for _, l := range tutor.Course {
		predictions := 0
		for i, step := range l.Steps {
			predictions += min(1, len(step.Predict.Question))
			if len(step.Claims) == 0 {
				t.Errorf("%s: step %d claims nothing, so nothing checks its text", l.ID, i+1)
			}
		}
		if predictions == 0 || l.Minutes < 3 || l.Minutes > 5 || l.Challenge.Hint == "" {
			t.Errorf("%s has %d predictions in %d minutes, and the hint %q", l.ID, predictions, l.Minutes, l.Challenge.Hint)
		}
	}
	if len(tutor.Course) != 16 {
		t.Errorf("there are %d lessons", len(tutor.Course))
	}
}

func TestAGuessIsJudgedByWhatHappensAndLeavingTheScriptIsSaid(t *testing.T) {
	for _, leaves := range []bool{false, true} {
		tutor, ctx := newTutor(t), t.Context()
		stage := quietStage{tutor.Chats}
		c, err := tutor.Open(ctx, "no-memory", false)
		must(t, err)
		must(t, tutor.Run(ctx, c.ID, 0, nil, stage))
		must(t, tutor.Run(ctx, c.ID, 0, nil, stage)) // a second press does nothing
		_, err = tutor.Advance(ctx, c.ID, 0)
		must(t, err)
		if leaves {
			_, err = tutor.Chats.Configure(ctx, c.ID, Changes{"strategy": "buffer"}.applyTo)
			must(t, err)
		}
		must(t, tutor.Run(ctx, c.ID, 1, new(true), stage))
		g, c, err := tutor.guideAt(ctx, c.ID, 1)
		must(t, err)
		o := g.Outcome
		if !*o.Guess {
			t.Fatalf("leaving is %v: got %+v after %d turns", leaves, o, c.Turns)
		}
		verify.Equal(t, o.Answer, leaves)
		verify.Equal(t, o.OffScript, leaves)
		verify.Equal(t, c.Turns, 2)
	}
}

// walkout stops a script after its second turn.
type walkout struct{ quietStage }

func (walkout) Played(_ context.Context, _ *chat.Chat, turn, _ int) error {
	if turn == 2 {
		return context.Canceled
	}
	return nil
}

func TestAStoppedStepGoesOnWhereItWas(t *testing.T) {
	tutor, ctx := newTutor(t), t.Context()
	c, err := tutor.Open(ctx, "full-history", false)
	must(t, err)
	if err := tutor.Run(ctx, c.ID, 0, nil, walkout{}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := tutor.Advance(ctx, c.ID, 0); err == nil {
		t.Error("a step that has not run was passed")
	}
	must(t, tutor.Run(ctx, c.ID, 0, nil, quietStage{}))
	if g, c, err := tutor.guideAt(ctx, c.ID, 0); err != nil || c.Turns != 4 || g.Outcome.OffScript {
		t.Errorf("got %+v after %d turns, %v", g, c.Turns, err)
	}
}

// secondTab runs the same step while the first is pausing.
type secondTab struct {
	quietStage
	run func() error
}

func (s secondTab) Played(context.Context, *chat.Chat, int, int) error { return s.run() }

func TestTwoTabsPlayAScriptOnce(t *testing.T) {
	tutor, ctx := newTutor(t), t.Context()
	c, err := tutor.Open(ctx, "full-history", false)
	must(t, err)
	err = tutor.Run(ctx, c.ID, 0, nil, secondTab{run: func() error { return tutor.Run(ctx, c.ID, 0, nil, quietStage{}) }})
	c, _ = tutor.Chats.Get(ctx, c.ID)
	if !errors.Is(err, errMovedOn) || c.Turns != 4 {
		t.Errorf("got %v after %d turns", err, c.Turns)
	}
}
