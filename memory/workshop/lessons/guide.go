package lessons

import (
	"context"
	"slices"

	"memplay/memory/chat"
)

// Guide is a lesson as it stands beside its chat.
type Guide struct {
	*Lesson
	Place
	Number int
	// Next is the lesson after this one, or nil.
	Next *Lesson
	// Goals is set once the challenge has been set up.
	Goals []GoalState
	// MustAskAgain is true if the goals go by the last reply, which had other settings than the chat has now.
	MustAskAgain bool
	// Detours say how the chat has left the script, before a step that builds on it.
	Detours []string

	now moment
}

// GoalState is a goal with its figures filled in.
type GoalState struct {
	Label string
	Met   bool
}

// Guide returns nil for a chat that is no lesson's.
func (t Tutor) Guide(ctx context.Context, c *chat.Chat) (*Guide, error) {
	l := t.Course.Of(c.ID)
	if l == nil {
		return nil, nil
	}
	place, err := t.PlaceIn(ctx, c.ID)
	n := t.Course.Number(l.ID)
	g := &Guide{Lesson: l, Place: place, Number: n, now: moment{ctx: ctx, chats: t.Chats, chat: c, before: c}}
	if n < len(t.Course) {
		g.Next = t.Course[n]
	}
	if !g.Outdated && g.Outcome == nil && g.Done == 0 && !g.scene(g.Step).Clear {
		g.Detours = l.scriptAfter(g.Step).detoursIn(c)
	}
	if g.AtChallenge() && g.Outcome != nil {
		g.MustAskAgain = g.Challenge.judgesReply() && c.Rebuilt()
		for _, goal := range g.Challenge.Goals {
			at := t.momentOfGoal(ctx, c, g.Challenge, goal)
			g.Goals = append(g.Goals, GoalState{Label: at.fill(goal.Label), Met: at.allHold(goal.Checks)})
		}
	}
	return g, err
}

// momentOfGoal is the chat as one of a challenge's goals sees it.
func (t Tutor) momentOfGoal(ctx context.Context, c *chat.Chat, challenge Challenge, goal Goal) moment {
	return moment{ctx: ctx, chats: t.Chats, chat: c, before: c, asked: goal.Ask, isOfReply: challenge.judgesReply()}
}

// AtChallenge reports whether the steps are over.
func (g *Guide) AtChallenge() bool { return g.Step == len(g.Steps) }

// Shown is the step on show, counted from 0.
func (g *Guide) Shown() int { return g.Step - g.Behind }

// Scene is the one on show.
func (g *Guide) Scene() Scene { return g.scene(g.Shown()) }

// TextHolds reports whether the text of the scene on show describes the chat.
func (g *Guide) TextHolds() bool {
	if outcome := g.ShownOutcome(); outcome != nil {
		return !outcome.OffScript
	}
	return g.Behind > 0 || g.Detours == nil
}

// ShownOutcome is what the step on show came to, or nil.
func (g *Guide) ShownOutcome() *StepResult { return g.outcomeOf(g.Shown()) }

func (g *Guide) outcomeOf(step int) *StepResult {
	for place := &g.Place; place != nil; place = place.Earlier {
		if place.Step == step {
			return place.Outcome
		}
	}
	return nil
}

// WithFigures gives each figure that a text of the lesson names the value that it has now.
func (g *Guide) WithFigures(text string) string { return g.now.fill(text) }

// Solved reports whether the chat meets every goal.
func (g *Guide) Solved() bool {
	return g.Goals != nil && !slices.ContainsFunc(g.Goals, func(goal GoalState) bool { return !goal.Met })
}
