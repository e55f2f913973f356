package lessons

import (
	"context"
	"errors"
	"fmt"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
)

// Rehearse plays each lesson on the built-in model, as a learner of its own whose chats it then deletes. It reports, by file and line,
// each claim that is not borne out, each panel that is not on show, and a challenge that needs no work or that its solution does not meet.
func Rehearse(ctx context.Context, course Course, chats *chat.Service) (mistakes error) {
	t := Tutor{Course: course, Chats: chats.For(chat.Person{ID: "rehearsal"})}
	for _, l := range course {
		c := &checker{source: l.source}
		err := t.rehearse(ctx, l, c)
		mistakes = errors.Join(mistakes, c.mistakes, err)
	}
	return errors.Join(mistakes, t.Chats.DeleteAll(ctx))
}

type quietStage struct{ chats *chat.Service }

func (quietStage) Played(context.Context, *chat.Chat, int, int) error { return nil }

func (s quietStage) Ask(ctx context.Context, c *chat.Chat, question string) (*chat.Chat, error) {
	return s.chats.Send(ctx, c.ID, "", question, chat.Quiet{})
}

func (t Tutor) rehearse(ctx context.Context, l *Lesson, check *checker) error {
	before, err := t.Open(ctx, l.ID, true)
	for i := 0; err == nil; i++ {
		if err := t.Run(ctx, before.ID, i, nil, quietStage{chats: t.Chats}); err != nil {
			return err
		}
		if i == len(l.Steps) {
			return t.solve(ctx, l, check)
		}
		var after *chat.Chat
		if after, err = t.Advance(ctx, before.ID, i); err == nil {
			path := fmt.Sprint("steps.", i)
			check.claims(path+".claims", moment{ctx: ctx, chats: t.Chats, chat: after, before: before}, l.Steps[i].Claims)
			check.onShow(path, l.Steps[i].Watch, after.Memory)
			before = after
		}
	}
	return err
}

func (t Tutor) solve(ctx context.Context, l *Lesson, check *checker) error {
	g, c, err := t.guideAt(ctx, l.ChatID(), len(l.Steps))
	if err != nil {
		return err
	}
	check.require(!g.Solved(), "challenge.goals", "the goals are met before the learner has done anything")
	check.onShow("challenge", l.Challenge.Watch, c.Memory)
	c, err = t.Chats.Configure(ctx, c.ID, l.Challenge.Solution.Set.applyTo)
	for _, phrase := range l.Challenge.Solution.Forget {
		if err == nil {
			c, err = t.Chats.Forget(ctx, c.ID, phrase)
		}
	}
	for _, input := range l.Challenge.Solution.Say {
		if err == nil {
			c, err = t.Chats.Send(ctx, c.ID, "", input, chat.Quiet{})
		}
	}
	if err != nil {
		return check.mistake("challenge.solution", err)
	}
	for _, goal := range l.Challenge.Goals {
		at := t.momentOfGoal(ctx, c, l.Challenge, goal)
		for _, text := range goal.Checks {
			holds, found := at.holds(text)
			check.require(holds, "challenge.solution", fmt.Sprintf("%q is not so after the solution; found %s", text, found))
		}
	}
	return nil
}

func (c *checker) claims(path string, at moment, texts []string) {
	for i, text := range texts {
		holds, found := at.holds(text)
		c.require(holds, fmt.Sprint(path, ".", i), fmt.Sprintf("%q is not so when the lesson is played; found %s", text, found))
	}
}

func (c *checker) onShow(path string, p Panel, m memory.Memory) {
	absent := p == "recall" && !policy.Recalls(m) || p == "notes" && !policy.TakesNotes(m) || p == "window" && policy.StrategyOf(m.Settings).Recalls() ||
		p == "summary" && !m.Summarizes() || p == "across" && !m.Transcript.HasChats() && !policy.RemembersAcrossChats(m)
	c.require(!absent, path+".watch", fmt.Sprintf("the settings at this point have no %s to watch", p))
}
