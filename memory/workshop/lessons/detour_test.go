package lessons

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
)

func TestOffTheScriptNoLessonExplainsAndEachCanGoBack(t *testing.T) {
	tutor, ctx, random := newTutor(t), t.Context(), rand.New(rand.NewPCG(1, 2))
	outcomeOf := func(l *Lesson, step int) *StepResult {
		must(t, tutor.Run(ctx, l.ChatID(), step, nil, quietStage{tutor.Chats}))
		g, _, err := tutor.guideAt(ctx, l.ChatID(), step)
		must(t, err)
		return g.Outcome
	}
	for _, l := range slices.Repeat(tutor.Course, 3) {
		for step, scripted := range l.Steps {
			id := playTo(t, tutor, l, step)
			must(t, takeDetour(ctx, tutor, id, random, scripted.Scene))
			if o := outcomeOf(l, step); o.Text != "" || o.Detours == nil || o.Observed == "" {
				t.Errorf("%s, step %d, after a detour: %+v", l.ID, step+1, o)
			}
			_, err := tutor.ReturnToScript(ctx, id, step)
			must(t, err)
			if o := outcomeOf(l, step); o.OffScript || o.Text == "" {
				t.Errorf("%s, step %d, back on the script: %+v", l.ID, step+1, o)
			}
		}
	}
}

func TestAGoalGoesByTheSettingsThatTheReplyHad(t *testing.T) {
	tutor, ctx := newTutor(t), t.Context()
	l := tutor.Course[0]
	id := playTo(t, tutor, l, len(l.Steps))
	must(t, tutor.Run(ctx, id, len(l.Steps), nil, quietStage{tutor.Chats}))
	_, err := tutor.Chats.Configure(ctx, id, Changes{"strategy": "buffer"}.applyTo)
	must(t, err)
	for _, input := range []string{"I live in Leeds.", "Where do I live?"} {
		_, err = tutor.Chats.Send(ctx, id, "", input, chat.Quiet{})
		must(t, err)
	}
	_, err = tutor.Chats.Configure(ctx, id, Changes{"strategy": "none"}.applyTo)
	must(t, err)
	if g, _, _ := tutor.guideAt(ctx, id, len(l.Steps)); g.Goals[0].Met || !g.Goals[1].Met || !g.MustAskAgain {
		t.Errorf("got %+v", g.Goals)
	}
}

// takeDetour does something that the scene will not undo.
func takeDetour(ctx context.Context, tutor Tutor, id string, random *rand.Rand, next Scene) error {
	c, err := tutor.Chats.Get(ctx, id)
	if err != nil {
		return err
	}
	_, setsStrategy := next.changes()["strategy"]
	switch kind := random.IntN(5); {
	case kind == 0 && !next.Clear:
		_, err = tutor.Chats.Send(ctx, id, "", "Pepper is a nice name for a cat.", chat.Quiet{})
	case kind == 1 && !next.Clear && c.Turns > 0:
		_, _, err = tutor.Chats.Undo(ctx, id, c.Turns)
	case kind == 2 && !next.Clear && c.Memory.Summarizes():
		_, err = tutor.Chats.EditSummary(ctx, id, "By hand.", c.Memory.PendingStart)
	case kind == 3 && !setsStrategy && c.Settings.Preset == "":
		others := slices.DeleteFunc(slices.Clone(policy.Strategies), func(s *policy.Strategy) bool { return s.Name == c.Settings.Strategy })
		_, err = tutor.Chats.Configure(ctx, id, Changes{"strategy": others[random.IntN(len(others))].Name}.applyTo)
	default:
		_, err = tutor.Chats.Configure(ctx, id, func(s *memory.Settings) error {
			s.K, s.Limit, s.SummaryLimit = s.K+1+random.IntN(5), s.Limit+1+random.IntN(200), s.SummaryLimit+1
			return nil
		})
	}
	return err
}
