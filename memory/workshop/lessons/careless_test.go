package lessons

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"testing"

	"memplay/memory/chat"
)

// playTo runs a lesson's steps before the given one, and returns the id of its chat.
func playTo(t *testing.T, tutor Tutor, l *Lesson, step int) string {
	t.Helper()
	_, err := tutor.Open(t.Context(), l.ID, true)
	must(t, err)
	for i := range step {
		must(t, tutor.Run(t.Context(), l.ChatID(), i, nil, quietStage{tutor.Chats}))
		_, err = tutor.Advance(t.Context(), l.ChatID(), i)
		must(t, err)
	}
	return l.ChatID()
}

// nearSolutions is the lesson's solution with each of the values that a learner might try for one of its numbers.
func nearSolutions(solution Changes) []Changes {
	near := []Changes{solution}
	for name, stride := range map[string]int{"k": 1, "limit": 10, "summary_limit": 2, "recall": 30} {
		value, err := strconv.Atoi(solution[name])
		for step := -5; err == nil && step <= 80; step++ {
			if other := maps.Clone(solution); value+step*stride > 0 {
				other[name] = strconv.Itoa(value + step*stride)
				near = append(near, other)
			}
		}
	}
	return near
}

func canSolve(t *testing.T, tutor Tutor, l *Lesson) bool {
	t.Helper()
	for _, phrase := range l.Challenge.Solution.Forget {
		_, err := tutor.Chats.Forget(t.Context(), l.ChatID(), phrase)
		must(t, err)
	}
	for _, changes := range nearSolutions(l.Challenge.Solution.Set) {
		_, err := tutor.Chats.Configure(t.Context(), l.ChatID(), changes.applyTo)
		must(t, err)
		for _, input := range l.Challenge.Solution.Say {
			_, err = tutor.Chats.Send(t.Context(), l.ChatID(), "", input, chat.Quiet{})
			must(t, err)
		}
		g, _, err := tutor.guideAt(t.Context(), l.ChatID(), len(l.Steps))
		must(t, err)
		if g.Solved() {
			return true
		}
		for turn := range l.Challenge.Solution.Say {
			c, _ := tutor.Chats.Get(t.Context(), l.ChatID())
			_, _, err = tutor.Chats.Undo(t.Context(), c.ID, c.Turns-turn)
			must(t, err)
		}
	}
	return false
}

func TestAChallengeCanBeMetAfterQuestionsOfOnesOwn(t *testing.T) {
	tutor := newTutor(t)
	questions := []string{
		"what did i say at the start?", "How many teams are there, and what is the tracking number?", "whats the wifi password",
		"Is the boiler fine for the winter?", "What is the wifi password?", "Which plot is mine?", "Do I need a greenhouse?", "a", "b", "c",
	}
	for _, l := range tutor.Course {
		for _, asksFirst := range []bool{true, false} {
			t.Run(fmt.Sprint(l.ID, "/", asksFirst), func(t *testing.T) {
				id := playTo(t, tutor, l, len(l.Steps))
				for _, askNow := range []bool{asksFirst, !asksFirst} {
					for i := 0; askNow && i < len(questions); i++ {
						_, err := tutor.Chats.Send(t.Context(), id, "", questions[i], chat.Quiet{})
						must(t, err)
					}
					must(t, tutor.Run(t.Context(), id, len(l.Steps), nil, quietStage{tutor.Chats}))
				}
				if !canSolve(t, tutor, l) {
					g, _, _ := tutor.guideAt(t.Context(), id, len(l.Steps))
					t.Errorf("the goals stay at %+v", g.Goals)
				}
			})
		}
	}
}

// dyingServer never gets to store its live question.
type dyingServer struct{ quietStage }

var errDied = errors.New("the server died")

func (dyingServer) Ask(context.Context, *chat.Chat, string) (*chat.Chat, error) { return nil, errDied }

func TestAQuestionThatWasCutOffIsAskedAgainBeforeAnyVerdict(t *testing.T) {
	tutor, ctx := newTutor(t), t.Context()
	id := playTo(t, tutor, tutor.Course[1], 2)
	if err := tutor.Run(ctx, id, 2, new(true), dyingServer{}); !errors.Is(err, errDied) {
		t.Fatal(err)
	}
	if g, _, _ := tutor.guideAt(ctx, id, 2); g.Done != 1 || g.Outcome != nil {
		t.Fatalf("a kill would leave the action begun, but the place is %+v", g.Place)
	}
	must(t, tutor.Run(ctx, id, 2, new(true), quietStage{tutor.Chats}))
	if g, c, _ := tutor.guideAt(ctx, id, 2); !g.Outcome.Answer || g.Outcome.OffScript || c.Turns != 9 {
		t.Errorf("got %+v after %d turns", g.Outcome, c.Turns)
	}
}

func TestProgressFollowsAnEditedLessonAndADeletedChat(t *testing.T) {
	tutor, ctx := newTutor(t), t.Context()
	l := tutor.Course[2]
	id := playTo(t, tutor, l, 2)
	place := func() Place {
		p, err := tutor.Progress(ctx)
		must(t, err)
		return p.Lessons[l.ID]
	}
	l.Steps[0].Text = "New words."
	if p := place(); p.Step != 2 || p.Outdated {
		t.Errorf("after a change of wording: %+v", p)
	}
	l.Steps = l.Steps[1:]
	if err := tutor.Run(ctx, id, 0, nil, quietStage{tutor.Chats}); !place().Outdated || !errors.Is(err, errEdited) {
		t.Errorf("after the loss of a step: %+v, %v", place(), err)
	}
	playTo(t, tutor, l, 1)
	if p := place(); p.Step != 1 || p.Outdated {
		t.Errorf("after starting again: %+v", p)
	}
	must(t, tutor.Chats.Delete(ctx, id))
	if p := place(); p.Step != 0 || !p.Deleted {
		t.Errorf("after the chat was deleted: %+v", p)
	}
}

// lateDeath stores the answer to its live question, and dies before the verdict.
type lateDeath struct{ quietStage }

func (d lateDeath) Ask(ctx context.Context, c *chat.Chat, question string) (*chat.Chat, error) {
	_, err := d.quietStage.Ask(ctx, c, question)
	return nil, cmp.Or(err, errDied)
}

func TestAVerdictIsOnTheStepsOwnQuestionThoughTheLearnerChattedOn(t *testing.T) {
	tutor, ctx := newTutor(t), t.Context()
	id, stage := playTo(t, tutor, tutor.Course[2], 1), quietStage{tutor.Chats}
	if err := tutor.Run(ctx, id, 1, nil, lateDeath{stage}); !errors.Is(err, errDied) {
		t.Fatal(err)
	}
	_, err := tutor.Chats.Send(ctx, id, "", "hello?", chat.Quiet{})
	must(t, err)
	must(t, tutor.Run(ctx, id, 1, nil, stage))
	if g, c, _ := tutor.guideAt(ctx, id, 1); !g.Outcome.Answer || g.Outcome.OffScript || c.Turns != 5 {
		t.Errorf("got %+v after %d turns", g.Outcome, c.Turns)
	}
}
