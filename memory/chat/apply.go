package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
)

// apply is the only way in which a chat's history changes, when it happens and when it is loaded.
// If known already has an exchange's messages, they are reused with their cached token counts. jsonSize is the encoded size of e.
func (c *Chat) apply(e entry, known memory.Transcript, jsonSize int) error {
	oldSummary := c.logged.Summary.Text
	err := c.applyEvent(e, known)
	c.logSize += jsonSize
	// A version of the summary is small in the log, and whole in memory.
	if c.logged.Summary.Text != oldSummary {
		c.logSize += len(c.logged.Summary.Text)
	}
	return err
}

func (c *Chat) applyEvent(e entry, known memory.Transcript) error {
	if e.Settings != nil {
		c.logged.Settings = e.Settings
	}
	if c.Watched() && e.Watched == nil {
		c.takeInRecording()
	}
	switch {
	case e.Watched != nil:
		return c.applyWatched(e.Watched)
	case e.Exchange != nil && c.logged.Settings != nil:
		return c.applyExchange(e.Exchange, known)
	case (e.Fold != nil || e.Noted != nil) && c.Last() != nil:
		fold, err := e.Fold.applyTo(c.logged)
		turn := c.Last().WithMemoryUpdate(fold, e.Noted)
		c.History[len(c.History)-1] = &turn
		c.logged = turn.After
		return err
	case e.Extra != nil && c.logged.Settings != nil:
		charge, err := e.Extra.charge(c.logged)
		c.extras = append(c.extras, charge)
		return err
	case e.Unanswered != nil && c.logged.Settings != nil:
		charges, err := e.Unanswered.charges(c.logged)
		c.extras = append(c.extras, charges...)
		return err
	case e.Abandoned != nil:
		for _, call := range e.Abandoned {
			c.extras = append(c.extras, Charge{Call: call, Occasion: Abandoned, Turn: len(c.History) + 1})
		}
	case e.Spent != nil:
		for _, spend := range e.Spent {
			c.extras = append(c.extras, Charge{Call: spend.Call, Occasion: InLab, Turn: c.logged.Transcript.Turns(), Output: spend.Output})
		}
	case e.Track != nil:
		c.Probes = slices.Concat(c.Probes, e.Track)
	case e.Untrack != nil:
		c.Probes = slices.DeleteFunc(slices.Clone(c.Probes), func(p formats.Probe) bool {
			return slices.ContainsFunc(e.Untrack, p.Equal)
		})
	case e.Edit != nil:
		c.edits = append(c.edits, *e.Edit)
	case e.DiscardEdits:
		c.edits = nil
		c.editsSince = len(c.History)
	case e.Undo && c.Last() != nil:
		c.extras = append(c.extras, turnCharges(c.Last(), Undone)...)
		// Older snapshots still read the messages beyond the cut, so the next append must copy.
		c.logged.Transcript = slices.Clip(c.Last().Before.Transcript)
		c.keepTurns(len(c.History) - 1)
		c.edits = c.editsUpTo(len(c.History))
		c.editsSince = min(c.editsSince, len(c.History))
		c.Probes = c.probesUpTo(len(c.History))
	default:
		return errors.New("it is of an unknown kind or out of order")
	}
	return nil
}

func (c *Chat) applyExchange(x *exchange, known memory.Transcript) error {
	before, beforeErr := x.Before.applyTo(c.logged)
	t := &memory.Turn{
		Before: before, Recall: x.Recall, Steps: x.Steps, Parts: x.Parts, FullHistory: x.FullHistory,
		Call: x.Call, Raw: x.Raw, MessageID: x.MessageID, Stopped: x.Stopped, NoSummary: x.NoSummary, Unanswered: x.NoReply,
	}
	atLastRequest, requestsErr := x.restoreRequests(t)
	after, afterErr := x.After.applyTo(atLastRequest)
	if x.RawIsInline {
		t.Raw = inlineOutput(x.Reply, after)
	}
	if turn := before.Transcript.Turns() + 1; known.Turns() >= turn {
		after.Transcript = known.UpTo(turn)
	} else {
		after.Transcript = before.Transcript.AppendTurn(x.messages()...)
	}
	t.After = after
	c.appendTurn(t)
	c.logged = after
	return errors.Join(beforeErr, requestsErr, afterErr)
}

func decode(ctx context.Context, r Record) (*Chat, error) {
	c := newChat(r.Head, memory.DefaultSettings())
	for i, data := range r.Log {
		var e entry
		err := json.Unmarshal(data, &e)
		if err == nil {
			err = c.apply(e, nil, len(data))
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d of chat %s cannot be read: %w", i+1, r.ID, err)
		}
	}
	now := current{Settings: memory.DefaultSettings()} // defaults for settings added since the chat was stored
	if err := json.Unmarshal(r.Current, &now); err != nil {
		return nil, fmt.Errorf("chat %s cannot be read: %w", r.ID, err)
	}
	c.Settings, c.named, c.Replayed, c.Unembedded = now.Settings, now.Named, now.Replayed, now.Unembedded
	c.Stamp, c.offline, c.LastRecall, c.answersSize = now.Stamp, now.Offline, now.LastRecall, now.AnswersSize
	c.begun = now.Begun
	if now.Watched {
		c.Recording = cmp.Or(c.Recording, &recording.Recording{})
		c.takeInRecording()
	}
	var err error
	if c.Memory, err = now.State.applyTo(c.logged); err != nil {
		return nil, fmt.Errorf("chat %s cannot be read: %w", r.ID, err)
	}
	c.Memory.Settings = memory.New(now.Settings).Settings
	if c.Watched() {
		c.completeHistory(ctx)
	}
	return c, nil
}
