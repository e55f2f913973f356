package lessons

import (
	"context"
	"errors"
	"fmt"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
)

// ErrNoLesson is returned for an id or a chat that belongs to no lesson.
var ErrNoLesson = errors.New("there is no such lesson")

// Open returns the person's chat for a lesson. If there is none, or if again is set, the lesson starts from its first step.
// It starts on the built-in model and the bundled corpus, so that it costs nothing and goes as it says.
func (t Tutor) Open(ctx context.Context, id string, again bool) (*chat.Chat, error) {
	n := t.Course.Number(id)
	if n == 0 {
		return nil, ErrNoLesson
	}
	l, settings := t.Course[n-1], policy.Defaults()
	if err := l.Settings.applyTo(&settings); err != nil {
		return nil, err
	}
	c, err := t.Chats.Get(ctx, l.ChatID())
	exists := err == nil
	switch {
	case exists && !again:
		return c, t.move(ctx, l, func(p *Place) { p.Hidden = false })
	case !exists && !errors.Is(err, chat.ErrNotFound):
		return nil, err
	}
	title := fmt.Sprintf("Lesson %d: %s", n, l.Title)
	if exists {
		c, err = t.Chats.StartAgain(ctx, c.ID, title, settings)
	} else {
		c, err = t.Chats.CreateOffline(ctx, l.ChatID(), title, settings)
	}
	switch {
	case errors.Is(err, chat.ErrExists): // another tab was quicker
		return t.Chats.Get(ctx, l.ChatID())
	case err != nil:
		return nil, err
	}
	return c, t.move(ctx, l, func(p *Place) { *p = Place{Passed: p.Passed, Script: l.scriptVersion()} })
}

const (
	errMovedOn = memory.InputError("the lesson has moved on in another tab; reload to see where it is")
	errEdited  = memory.InputError("this lesson has changed since you began it; start it again")
)

// guideAt refuses a request from a page that shows another step.
func (t Tutor) guideAt(ctx context.Context, chatID string, step int) (*Guide, *chat.Chat, error) {
	c, err := t.Chats.Get(ctx, chatID)
	if err != nil {
		return nil, nil, err
	}
	g, err := t.Guide(ctx, c)
	switch {
	case err != nil:
		return nil, nil, err
	case g == nil:
		return nil, nil, ErrNoLesson
	case g.Outdated:
		return nil, nil, errEdited
	case g.Step != step:
		return nil, nil, errMovedOn
	}
	return g, c, nil
}

// Advance goes on from a step that has run, or ends the lesson if its challenge is met.
func (t Tutor) Advance(ctx context.Context, chatID string, step int) (*chat.Chat, error) {
	g, c, err := t.guideAt(ctx, chatID, step)
	switch {
	case err != nil:
		return nil, err
	case g.Outcome == nil:
		return nil, memory.InputError("run this step first")
	case !g.AtChallenge():
		return c, t.move(ctx, g.Lesson, func(p *Place) {
			if p.Step == step && p.Outcome != nil { // unless another tab was quicker
				*p = p.next()
			}
		})
	case !g.Solved():
		return nil, memory.InputError("not every goal is met yet")
	}
	outcome := &StepResult{Finished: true, Text: moment{ctx: ctx, chats: t.Chats, chat: c, before: c}.fill(g.Challenge.Then)}
	return c, t.move(ctx, g.Lesson, func(p *Place) { p.Passed, p.Outcome = true, outcome })
}

// Reread shows a step that is so many before the one that the learner has reached, with what it came to. The chat stays as it is.
func (t Tutor) Reread(ctx context.Context, chatID string, step, behind int) (*chat.Chat, error) {
	g, c, err := t.guideAt(ctx, chatID, step)
	if err != nil {
		return nil, err
	}
	if behind < 0 || behind > step {
		return nil, memory.InputError("the lesson has no such earlier step")
	}
	return c, t.move(ctx, g.Lesson, func(p *Place) { p.Behind = min(behind, p.Step) })
}

// Hide folds the guide away, or brings it back. The chat goes on either way, whichever step the page showed.
func (t Tutor) Hide(ctx context.Context, chatID string, _ int, hidden bool) (*chat.Chat, error) {
	l := t.Course.Of(chatID)
	c, err := t.Chats.Get(ctx, chatID)
	switch {
	case err != nil:
		return nil, err
	case l == nil:
		return nil, ErrNoLesson
	}
	return c, t.move(ctx, l, func(p *Place) { p.Hidden = hidden })
}
