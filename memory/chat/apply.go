package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
	"memplay/memory/policy"
)

// apply is the only way in which a chat's history changes, when it happens and when it is loaded.
// If known already has an exchange's messages, they are reused with their cached token counts. jsonSize is the encoded size of e.
func (c *Chat) apply(e entry, known conversation.Transcript, jsonSize int) error {
	oldSummary := c.logged.Summary.Text
	err := c.applyEvent(e, known)
	c.logSize += jsonSize
	// A version of the summary is small in the log, and whole in memory.
	if c.logged.Summary.Text != oldSummary {
		c.logSize += len(c.logged.Summary.Text)
	}
	return err
}

func (c *Chat) applyEvent(e entry, known conversation.Transcript) error {
	if e.Settings != nil {
		c.logged.Policy = policy.For(e.Settings.Settings)
	}
	if c.Watched() && e.Watched == nil {
		c.takeInRecording()
	}
	switch {
	case e.Watched != nil:
		return c.applyWatched(e.Watched)
	case e.Exchange != nil && c.logged.Settings != nil:
		turn, err := e.Exchange.turn(c.logged, known)
		c.appendTurn(turn)
		c.logged = turn.After
		return err
	case e.Updates != nil && c.Last() != nil:
		var d decoding
		turn := c.Last().WithUpdates(d.updates(c.logged, e.Updates)...)
		c.History[len(c.History)-1], c.logged = &turn, turn.After
		return d.err
	case e.Extra != nil && c.logged.Settings != nil:
		var d decoding
		update := d.update(latestText(c.logged, e.Extra.Update.Step), e.Extra.Update)
		c.extras = append(c.extras, UpdateCharge(c.logged, update, e.Extra.Occasion))
		return d.err
	case e.Unanswered != nil && c.logged.Settings != nil:
		aside := c.logged
		aside.Transcript = slices.Clip(aside.Transcript) // the next turn takes this one's place
		turn, err := e.Unanswered.turn(aside, nil)
		c.extras = append(c.extras, turnCharges(turn, Abandoned)...)
		return err
	case e.Abandoned != nil:
		for _, call := range e.Abandoned {
			c.extras = append(c.extras, Charge{Call: call, Occasion: Abandoned, Turn: len(c.History) + 1})
		}
	case e.Spent != nil:
		for _, spend := range e.Spent {
			c.extras = append(c.extras, Charge{Call: spend.Call, Occasion: InLab, Turn: c.logged.Transcript.Turns(), Output: spend.Output})
		}
	case e.Erased != nil:
		for _, erased := range e.Erased {
			c.extras = append(c.extras, Charge{Call: erased.Call, Occasion: Erased, Turn: erased.Turn})
		}
	case e.Afterwards != nil && c.Last() != nil:
		c.logged.Transcript = c.logged.Transcript.WithAfterwards(*e.Afterwards)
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

func decode(ctx context.Context, r Record) (*Chat, error) {
	c := newChat(r.Head, policy.Defaults())
	for i, data := range r.Log {
		var e entry
		err := json.Unmarshal(data, &e)
		if err == nil {
			e.upgrade()
			err = c.apply(e, nil, len(data))
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d of chat %s cannot be read: %w", i+1, r.ID, err)
		}
	}
	var now current
	if err := json.Unmarshal(r.Current, &now); err != nil {
		return nil, fmt.Errorf("chat %s cannot be read: %w", r.ID, err)
	}
	now.upgrade()
	c.Settings, c.named, c.Unembedded = now.Settings.Settings, now.Named, now.Unembedded
	c.Stamp, c.offline, c.LastRecall, c.answersSize = now.Stamp, now.Offline, now.LastRecall, now.AnswersSize
	c.begun = now.Begun
	if now.Watched {
		c.Recording = cmp.Or(c.Recording, &recording.Recording{})
		c.takeInRecording()
	}
	var d decoding
	c.Memory, c.Lookups = d.state(c.logged, &now.State), d.updates(memory.Memory{}, now.Lookups)
	if d.err != nil {
		return nil, fmt.Errorf("chat %s cannot be read: %w", r.ID, d.err)
	}
	c.Memory.Policy = policy.For(c.Settings)
	if c.Watched() {
		c.completeHistory(ctx)
	}
	return c, nil
}
