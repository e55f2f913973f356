package lessons

import (
	"context"
	"slices"
	"strings"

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
}

// GoalState is a goal with its figures filled in.
type GoalState struct {
	Label string
	Met   bool
}

// Guide returns nil for a chat that is no lesson's.
func (t Tutor) Guide(ctx context.Context, c *chat.Chat) (*Guide, error) {
	id, isLesson := strings.CutPrefix(c.ID, chatPrefix)
	n := t.Course.Number(id)
	if !isLesson || n == 0 {
		return nil, nil
	}
	p, err := t.Progress(ctx)
	g := &Guide{Lesson: t.Course[n-1], Place: p.in(t.Course[n-1]), Number: n}
	if n < len(t.Course) {
		g.Next = t.Course[n]
	}
	if g.AtChallenge() && g.Outcome != nil {
		for _, goal := range g.Challenge.Goals {
			at := moment{ctx, t.Chats, c, c, goal.Ask}
			g.Goals = append(g.Goals, GoalState{at.fill(goal.Label), at.allHold(goal.Checks)})
		}
	}
	return g, err
}

// AtChallenge reports whether the steps are over.
func (g *Guide) AtChallenge() bool { return g.Step == len(g.Steps) }

// Scene is the one on show.
func (g *Guide) Scene() Scene { return g.scene(g.Step) }

// Solved reports whether the chat meets every goal.
func (g *Guide) Solved() bool {
	return g.Goals != nil && !slices.ContainsFunc(g.Goals, func(goal GoalState) bool { return !goal.Met })
}
