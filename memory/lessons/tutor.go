package lessons

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
)

// ErrNoLesson is for an id or a chat that belongs to none.
var ErrNoLesson = errors.New("there is no such lesson")

// Open returns the person's chat for a lesson. If there is none, or if again is set, the lesson starts from its first step.
// It starts on the built-in model and the bundled corpus, so that it costs nothing and goes as it says.
func (t Tutor) Open(ctx context.Context, id string, again bool) (*chat.Chat, error) {
	n := t.Course.Number(id)
	if n == 0 {
		return nil, ErrNoLesson
	}
	l := t.Course[n-1]
	c, err := t.Chats.Get(ctx, l.ChatID())
	switch {
	case err == nil && !again:
		return c, t.move(ctx, l, func(p *Place) { p.Hidden = false })
	case err == nil:
		err = t.Chats.Delete(ctx, c.ID)
	}
	if err != nil && !errors.Is(err, chat.ErrNotFound) {
		return nil, err
	}
	settings := memory.DefaultSettings()
	if err := cmp.Or(l.Settings.applyTo(&settings), t.move(ctx, l, func(p *Place) { *p = Place{Passed: p.Passed} })); err != nil {
		return nil, err
	}
	c, err = t.Chats.CreateOffline(ctx, l.ChatID(), fmt.Sprintf("Lesson %d: %s", n, l.Title), settings)
	if errors.Is(err, chat.ErrExists) { // another tab was quicker
		return t.Chats.Get(ctx, l.ChatID())
	}
	return c, err
}

// Stage shows a step as it runs.
type Stage interface {
	// Played has the chat after each scripted turn. It may pause, for the learner to read it.
	Played(ctx context.Context, c *chat.Chat, turn, turns int) error
	// Ask sends a live question.
	Ask(ctx context.Context, c *chat.Chat, question string) (*chat.Chat, error)
}

const errMovedOn = memory.InputError("the lesson has moved on in another tab; reload to see where it is")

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
	case g.Step != step:
		return nil, nil, errMovedOn
	}
	return g, c, nil
}

// Run carries out what is left of a step, and records how the learner's guess, which may be nil, turned out.
func (t Tutor) Run(ctx context.Context, chatID string, step int, guess *bool, stage Stage) error {
	g, before, err := t.guideAt(ctx, chatID, step)
	if err != nil || g.Outcome != nil {
		return err
	}
	c, actions := before, t.actions(g.Scene(), stage)
	if g.Done > 0 {
		before = asOf(c, g.From)
	}
	for done := g.Done; done < len(actions); done++ {
		// The action is claimed first, so that two tabs cannot both carry it out.
		claimed := false
		err = t.move(ctx, g.Lesson, func(p *Place) {
			if claimed = p.Step == step && p.Done == done; claimed {
				p.Done, p.From = done+1, len(before.History)
			}
		})
		if err != nil || !claimed {
			return cmp.Or(err, error(errMovedOn))
		}
		if c, err = actions[done].do(ctx, c); err != nil {
			return errors.Join(err, t.move(ctx, g.Lesson, func(p *Place) { p.Done = min(p.Done, done) }))
		}
		if turn := actions[done].turn; turn > 0 && done+1 < len(actions) {
			if err := stage.Played(ctx, c, turn, len(g.Scene().Script)); err != nil {
				return err
			}
		}
	}
	outcome := &Outcome{Guess: guess}
	if !g.AtChallenge() {
		at, s := moment{context.WithoutCancel(ctx), t.Chats, c, before, ""}, g.Steps[step]
		outcome.Text, outcome.OffScript = at.fill(s.Then), !at.allHold(s.Claims)
		if s.Predict.YesIf != "" {
			outcome.Answer, _ = at.holds(s.Predict.YesIf)
		}
	}
	return t.move(ctx, g.Lesson, func(p *Place) { p.Outcome = outcome })
}

// asOf is c as it was after a turn, as far as figures go.
func asOf(c *chat.Chat, turn int) *chat.Chat {
	if turn >= len(c.History) {
		return c
	}
	then := *c
	then.History, then.Memory = c.History[:turn], c.History[turn].Before
	return &then
}

type action struct {
	do   func(context.Context, *chat.Chat) (*chat.Chat, error)
	turn int // of the script, from 1, or 0
}

func (t Tutor) actions(s Scene, stage Stage) (all []action) {
	if s.Clear {
		all = append(all, action{do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) { return t.Chats.Clear(ctx, c.ID) }})
	}
	if len(s.Set) > 0 {
		all = append(all, action{do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) {
			return t.Chats.Configure(ctx, c.ID, s.Set.applyTo)
		}})
	}
	for i, x := range s.Script {
		all = append(all, action{turn: i + 1, do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) {
			return t.Chats.SendScripted(ctx, c.ID, strings.TrimSpace(x.User), strings.TrimSpace(x.AI), chat.Quiet{})
		}})
	}
	if question := strings.TrimSpace(s.Ask); question != "" {
		all = append(all, action{do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) { return stage.Ask(ctx, c, question) }})
	}
	return all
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
		return c, t.move(ctx, g.Lesson, func(p *Place) { *p = Place{Step: step + 1, Passed: p.Passed} })
	case !g.Solved():
		return nil, memory.InputError("not every goal is met yet")
	}
	outcome := &Outcome{Finished: true, Text: moment{ctx, t.Chats, c, c, ""}.fill(g.Challenge.Then)}
	return c, t.move(ctx, g.Lesson, func(p *Place) { p.Passed, p.Outcome = true, outcome })
}

// Hide folds the guide away, or brings it back. The chat goes on either way.
func (t Tutor) Hide(ctx context.Context, chatID string, step int, hidden bool) (*chat.Chat, error) {
	g, c, err := t.guideAt(ctx, chatID, step)
	if err != nil {
		return nil, err
	}
	return c, t.move(ctx, g.Lesson, func(p *Place) { p.Hidden = hidden })
}
