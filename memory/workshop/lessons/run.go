package lessons

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
)

// Stage shows a step as it runs.
type Stage interface {
	// Played is called with the chat after each scripted turn. It may pause, for the learner to read it.
	Played(ctx context.Context, c *chat.Chat, turn, turns int) error
	// Ask sends a live question.
	Ask(ctx context.Context, c *chat.Chat, question string) (*chat.Chat, error)
}

const errCutShort = memory.InputError("the reply was stopped, so it cannot settle this step; run the step again")

// Run carries out what is left of a step, and records how the learner's guess, which may be nil, turned out.
func (t Tutor) Run(ctx context.Context, chatID string, step int, guess *bool, stage Stage) error {
	// Another tab may be in the middle of the step's live question.
	if _, err := t.Chats.GetWhenIdle(ctx, chatID); err != nil {
		return err
	}
	g, c, err := t.guideAt(ctx, chatID, step)
	if err != nil || g.Outcome != nil {
		return err
	}
	before := c
	if g.Done > 0 {
		before = asOf(c, g.From)
	}
	if c, err = t.carryOut(ctx, g, c, len(before.History), stage); err != nil {
		return err
	}
	outcome := &StepResult{Guess: guess}
	if !g.AtChallenge() {
		at := moment{ctx: context.WithoutCancel(ctx), chats: t.Chats, chat: c, before: before}
		s := g.Steps[step]
		g.explain(step, at, outcome)
		if s.Predict.YesIf != "" {
			outcome.Answer, _ = at.holds(s.Predict.YesIf)
		}
	}
	return t.move(ctx, g.Lesson, func(p *Place) {
		if p.Step == step && p.Outcome == nil { // unless another tab was quicker
			p.Outcome, p.Behind = outcome, 0
		}
	})
}

// carryOut does the step's remaining actions. turnsBefore is how many turns the chat had when the step began.
func (t Tutor) carryOut(ctx context.Context, g *Guide, c *chat.Chat, turnsBefore int, stage Stage) (_ *chat.Chat, err error) {
	scene := g.scene(g.Step)
	actions, first := t.actions(scene, stage), g.Done
	sinceStart := c.History[turnsBefore:]
	if scene.Clear {
		sinceStart = c.History
	}
	// The last action that was begun may have failed, or the server may have died during it.
	if first > 0 && first <= len(actions) {
		turn := answeredTurn(actions[:first], sinceStart)
		switch {
		case turn == nil:
			first--
			if c, err = t.undoStopped(ctx, c, actions[first].input); err != nil {
				return nil, err
			}
		case first == len(actions):
			return asOf(c, turn.Number()), nil // the learner may have chatted on since
		}
	}
	for i := first; i < len(actions); i++ {
		if i >= g.Done {
			if err := t.begin(ctx, g, i, turnsBefore); err != nil {
				return nil, err
			}
		}
		if c, err = actions[i].do(ctx, c); err != nil {
			return nil, err
		}
		if turn := actions[i].turn; turn > 0 && i+1 < len(actions) {
			if err := stage.Played(ctx, c, turn, scene.ScriptedTurns()); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// begin records that an action is under way. Of two tabs that reach it together, only one gets through.
func (t Tutor) begin(ctx context.Context, g *Guide, action, turnsBefore int) error {
	var refusal error
	err := t.move(ctx, g.Lesson, func(p *Place) {
		refusal = errMovedOn
		if p.Step == g.Step && p.Done == action {
			p.Done = action + 1
			p.From = turnsBefore
			refusal = nil
		}
	})
	return cmp.Or(err, refusal)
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
	do    func(context.Context, *chat.Chat) (*chat.Chat, error)
	turn  int    // of the script, from 1, or 0
	input string // the message that it sends, if any
}

// answeredTurn finds the turn in which the last of the actions got its whole reply. For one that sends no message,
// and so is safe to repeat, it finds none.
func answeredTurn(actions []action, turns []*memory.Turn) *memory.Turn {
	input, timesSent := actions[len(actions)-1].input, 0
	for _, a := range actions {
		if a.input == input {
			timesSent++
		}
	}
	answered := slices.DeleteFunc(slices.Clone(turns), func(t *memory.Turn) bool { return t.Input().Content != input || t.Stopped })
	if len(answered) < timesSent {
		return nil
	}
	return answered[timesSent-1]
}

// undoStopped removes a stopped attempt at the lesson's question, which would otherwise take a place in memory.
func (t Tutor) undoStopped(ctx context.Context, c *chat.Chat, question string) (*chat.Chat, error) {
	if last := c.Last(); last == nil || !last.Stopped || last.Input().Content != question {
		return c, nil
	}
	undone, _, err := t.Chats.Undo(ctx, c.ID, c.Turns)
	return undone, err
}

func (t Tutor) actions(s Scene, stage Stage) (all []action) {
	// An action that is taken up again may meet another tab's attempt at it.
	unlessChanged := func(c *chat.Chat) *chat.Service { return t.Chats.IfStill(chat.Messages, chat.Messages.Version(c)) }
	if s.Clear {
		all = append(all, action{do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) {
			return unlessChanged(c).Clear(ctx, c.ID)
		}})
	}
	if changes := s.changes(); len(changes) > 0 {
		all = append(all, action{do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) {
			return t.Chats.Configure(ctx, c.ID, changes.applyTo)
		}})
	}
	for i, turn := range s.turns() {
		all = append(all, action{turn: i + 1, input: turn[0].Content, do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) {
			return unlessChanged(c).SendScripted(ctx, c.ID, turn, chat.Quiet{})
		}})
	}
	if s.Later != 0 {
		all = append(all, action{do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) {
			return unlessChanged(c).StartLaterChat(ctx, c.ID, s.Later)
		}})
	}
	if question := strings.TrimSpace(s.Ask); question != "" {
		all = append(all, action{input: question, do: func(ctx context.Context, c *chat.Chat) (*chat.Chat, error) {
			answered, err := stage.Ask(ctx, c, question)
			if err == nil && answered.Last().Stopped {
				return nil, errCutShort
			}
			return answered, err
		}})
	}
	return all
}
