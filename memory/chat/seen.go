package chat

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"

	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// Aspect is a part of a chat that a page shows, and that another page may change meanwhile.
type Aspect struct {
	// name completes "… changed since this page was drawn".
	name    string
	content func(*Chat) string
}

// The aspects that a change can overwrite or remove whole.
var (
	Messages = MessagesTo(math.MaxInt)
	// Contents is all that people have put into a chat: its messages, the summaries and memories that they wrote and the facts that they track.
	Contents = Aspect{
		name: "the chat has",
		content: func(c *Chat) string {
			return fmt.Sprintf("%s %#v %#v %s", Messages.content(c), c.edits, c.Probes, afterwardsOf(c))
		},
	}
	// Whole is Contents and Settings.
	Whole   = Aspect{name: "the chat has", content: func(c *Chat) string { return Contents.content(c) + Settings.content(c) }}
	Summary = Aspect{
		name:    "the summary has",
		content: func(c *Chat) string { return fmt.Sprint(c.Memory.PendingStart, " ", c.Memory.Summary.Text) },
	}
	Settings = Aspect{name: "the chat's settings have", content: func(c *Chat) string { return fmt.Sprintf("%#v", c.Settings) }}
	Facts    = Aspect{name: "the tracked facts have", content: func(c *Chat) string { return fmt.Sprintf("%#v", c.Probes) }}
)

// MessagesTo is the aspect of the messages up to the end of a turn.
func MessagesTo(turn int) Aspect {
	return Aspect{name: "the chat has", content: func(c *Chat) string {
		var upTo conversation.Transcript
		if last := min(turn, len(c.History)); last > 0 {
			upTo = c.History[last-1].After.Transcript
		}
		return fmt.Sprintf("%x", upTo.Digest())
	}}
}

// Setting is the aspect of one setting.
func Setting(field *policy.Field) Aspect {
	return Aspect{name: "the setting “" + field.Label + "” has", content: func(c *Chat) string { return field.Get(c.Settings) }}
}

// Version is a short text that changes whenever the aspect does.
func (a Aspect) Version(c *Chat) string {
	sum := sha256.Sum256([]byte(a.content(c)))
	return hex.EncodeToString(sum[:8])
}

// StaleError refuses a change that was made on something which has changed since. Its text is fit to show.
type StaleError string

func (e StaleError) Error() string { return string(e) }

// Check returns a StaleError unless the aspect has the version that a page showed. An empty version stands for any.
func (a Aspect) Check(c *Chat, seen string) error {
	if seen != "" && seen != a.Version(c) {
		return StaleError(a.name + " changed since this page was drawn, perhaps in another tab, so nothing was done")
	}
	return nil
}

// IfStill returns a service that makes its first change only if the aspect passes Check, which it does under the chat's lock.
func (s *Service) IfStill(a Aspect, seen string) *Service {
	return s.guardedBy(func(c *Chat) error { return a.Check(c, seen) })
}

// IfStillOnceStopped is IfStill for a chat whose turn has just been stopped, which has added the reply so far.
func (s *Service) IfStillOnceStopped(a Aspect, seen string) *Service {
	return s.guardedBy(func(c *Chat) error {
		err := a.Check(c, seen)
		if err != nil && c.Last() != nil && c.Last().Stopped {
			before := c.clone()
			before.keepTurns(len(c.History) - 1)
			return a.Check(before, seen)
		}
		return err
	})
}

func (s *Service) guardedBy(check func(*Chat) error) *Service {
	guarded := *s
	guarded.precondition = func(c *Chat) error {
		err := check(c)
		if err == nil {
			guarded.precondition = nil
		}
		return err
	}
	return &guarded
}

// afterwardsOf is the same before and after a turn that adds nothing else, as IfStillOnceStopped needs.
func afterwardsOf(c *Chat) string {
	t, corrections := c.Memory.Transcript, 0
	for _, index := range t.CorrectedAt() {
		corrections += len(t[index].Corrections)
	}
	return fmt.Sprint(t.ChatNumber(), corrections)
}
