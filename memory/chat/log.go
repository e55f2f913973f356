package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"memplay/memory"
)

// entry is one event in a chat's log. Settings may stand beside one other field.
// These JSON names, and those of the memory types inside, are the stored format.
type entry struct {
	// Settings apply to this entry and to those after it.
	Settings *memory.Settings `json:"settings,omitempty"`

	Exchange     *exchange       `json:"exchange,omitempty"`
	Fold         *memory.Summary `json:"fold,omitempty"` // the summary call of the last turn
	Extra        *extra          `json:"extra,omitempty"`
	FailedReply  *memory.Call    `json:"failed_reply,omitempty"`
	Edit         *memory.Edit    `json:"edit,omitempty"`
	DiscardEdits bool            `json:"discard_edits,omitempty"`
	Undo         bool            `json:"undo,omitempty"`
}

// exchange keeps a turn's prompt as the bounds of the messages in it, never as their text.
type exchange struct {
	Input       string       `json:"input"`
	Reply       string       `json:"reply"`
	Stopped     bool         `json:"stopped,omitempty"`
	Before      stateChange  `json:"before"`
	After       stateChange  `json:"after"`
	Parts       memory.Parts `json:"parts"`
	FullHistory int          `json:"full_history"`
	Call        memory.Call  `json:"call"`
}

// stateChange is a state, less its summary if that is the one before.
type stateChange struct {
	memory.Bounds
	Summary *memory.Summary `json:"summary,omitempty"`
}

func changeFrom(old, state memory.State) stateChange {
	if state.Summary == old.Summary {
		return stateChange{Bounds: state.Bounds}
	}
	return stateChange{state.Bounds, &state.Summary}
}

func (c stateChange) applyTo(old memory.State) memory.State {
	if c.Summary == nil {
		return memory.State{Bounds: c.Bounds, Summary: old.Summary}
	}
	return memory.State{Bounds: c.Bounds, Summary: *c.Summary}
}

// extra is a summary call that belongs to no turn.
type extra struct {
	Occasion Occasion       `json:"occasion"`
	Summary  memory.Summary `json:"summary"`
}

// current is the part of a chat that each write replaces.
type current struct {
	Settings memory.Settings `json:"settings"`
	State    memory.State    `json:"state"`
	Named    bool            `json:"named,omitempty"`
}

// under adds the settings to e if they are not the ones that the log has.
func (c *Chat) under(s *memory.Settings, e entry) entry {
	if c.logged.Settings == nil || *c.logged.Settings != *s {
		e.Settings = s
	}
	return e
}

func (c *Chat) exchangeEntry(t memory.Turn) entry {
	return c.under(t.Before.Settings, entry{Exchange: &exchange{
		Input: t.Input().Content, Reply: t.Reply().Content, Stopped: t.Stopped,
		Before: changeFrom(c.logged.State, t.Before.State), After: changeFrom(t.Before.State, t.After.State),
		Parts: t.Parts, FullHistory: t.FullHistory, Call: t.Call,
	}})
}

// apply is the only way in which a chat's history changes, when it happens and when it is loaded.
// An exchange takes its messages from known if they are there, with the counts that they hold.
func (c *Chat) apply(e entry, known memory.Transcript) error {
	if e.Settings != nil {
		c.logged.Settings = e.Settings
	}
	switch {
	case e.Exchange != nil && c.logged.Settings != nil:
		c.applyExchange(e.Exchange, known)
	case e.Fold != nil && c.Last() != nil:
		turn := *c.Last()
		turn.After, turn.Fold = turn.After.Apply(e.Fold), e.Fold
		c.History[len(c.History)-1], c.logged = &turn, turn.After
	case e.Extra != nil && c.logged.Settings != nil:
		c.extras = append(c.extras, SummaryCharge(c.logged, &e.Extra.Summary, e.Extra.Occasion))
	case e.FailedReply != nil:
		c.extras = append(c.extras, Charge{Call: *e.FailedReply, Occasion: FailedReply, Turn: len(c.History) + 1})
	case e.Edit != nil:
		c.edits = append(c.edits, *e.Edit)
	case e.DiscardEdits:
		c.edits, c.editsSince = nil, len(c.History)
	case e.Undo && c.Last() != nil:
		c.extras = append(c.extras, turnCharges(c.Last(), Undone)...)
		// Older snapshots still read the messages beyond the cut, so the next append must copy.
		c.logged.Transcript = slices.Clip(c.Last().Before.Transcript)
		c.History = c.History[:len(c.History)-1]
		c.edits, c.editsSince = c.editsUpTo(len(c.History)), min(c.editsSince, len(c.History))
	default:
		return errors.New("it is of an unknown kind or out of order")
	}
	return nil
}

func (c *Chat) applyExchange(x *exchange, known memory.Transcript) {
	before := c.logged
	before.State = x.Before.applyTo(before.State)
	after := memory.Memory{Settings: before.Settings, State: x.After.applyTo(before.State)}
	if end := len(before.Transcript) + 2; len(known) >= end {
		after.Transcript = known[:end]
	} else {
		after.Transcript = before.Transcript.Append(memory.NewMessage(memory.User, x.Input), memory.NewMessage(memory.Assistant, x.Reply))
	}
	c.History = append(c.History, &memory.Turn{Before: before, After: after, Parts: x.Parts, FullHistory: x.FullHistory, Call: x.Call, Stopped: x.Stopped})
	c.logged = after
}

func decode(r Record) (*Chat, error) {
	c := &Chat{Head: r.Head}
	for i, data := range r.Log {
		var e entry
		err := json.Unmarshal(data, &e)
		if err == nil {
			err = c.apply(e, nil)
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d of chat %s cannot be read: %w", i+1, r.ID, err)
		}
	}
	var now current
	if err := json.Unmarshal(r.Current, &now); err != nil {
		return nil, fmt.Errorf("chat %s cannot be read: %w", r.ID, err)
	}
	c.Settings, c.Memory, c.named = now.Settings, memory.New(now.Settings), now.Named
	c.Memory.Transcript, c.Memory.State = c.logged.Transcript, now.State
	return c, nil
}
